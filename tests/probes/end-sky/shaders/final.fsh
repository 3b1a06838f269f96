#version 430 compatibility
// `sky = false` does not hide the End's sky.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(1, seen[0] == 1);
    gl_FragData[0] = verdict();
}
