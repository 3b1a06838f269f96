#version 430 compatibility
// Each group appends a digit. Shadow programs see a buffer as begin left it, opaque geometry as prepare did, and
// translucent geometry as deferred did.
#include "/check.glsl"
#include "/record.glsl"
uniform sampler2D colortex4;
const int shadowMapResolution = 64;
/*
const int colortex4Format = R32F;
*/

void main() {
    expect(1, seen[0] == 1);
    expect(2, seen[1] == 12);
    expect(3, seen[2] == 123);
    expect(4, texelFetch(colortex4, ivec2(0), 0).r == 1234.0);
    gl_FragData[0] = verdict();
}
