#version 330 compatibility
// In Iris, a dimension with no folder uses world0.
#include "/check.glsl"

void main() {
    gl_FragData[0] = verdict();
}
