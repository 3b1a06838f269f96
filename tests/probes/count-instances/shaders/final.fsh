#version 330 compatibility
// In OptiFine, countInstances repeats a draw, with instanceId counting from 0.
#include "/check.glsl"
uniform usampler2D colortex5;
/*
const int colortex5Format = R32UI;
*/

void main() {
    expect(1, texelFetch(colortex5, ivec2(0), 0).r == 7u);
    gl_FragData[0] = verdict();
}
