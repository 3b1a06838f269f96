#version 330 compatibility
// Wrong for the Nether under this loader.
#include "/check.glsl"

void main() {
    expect(1, false);
    gl_FragData[0] = verdict();
}
