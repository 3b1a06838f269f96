#version 330 compatibility
// The folder for unlisted dimensions: wrong for a listed one.
#include "/check.glsl"

void main() {
    expect(2, false);
    gl_FragData[0] = verdict();
}
