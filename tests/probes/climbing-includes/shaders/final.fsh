#version 330 compatibility
// An include may climb out of `shaders` and back in, as in OptiFine. A `..` too many is ignored, as in Iris.
#include "/check.glsl"
#include "/../shaders/back.glsl"
#include "../clamped.glsl"

void main() {
    expect(1, back == 1 && clamped == 2);
    gl_FragData[0] = verdict();
}
