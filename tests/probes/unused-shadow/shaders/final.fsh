#version 430 compatibility
// The shadow pass does not run unless some program uses a shadow sampler. Declaring one is not enough.
#include "/check.glsl"
#include "/record.glsl"
uniform sampler2D shadowtex0;

void main() {
    expect(1, seen[0] == 0);
    gl_FragData[0] = verdict();
}
