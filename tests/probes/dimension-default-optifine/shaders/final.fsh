#version 330 compatibility
// In OptiFine, a dimension with no folder uses the base programs.
#include "/check.glsl"

void main() {
    gl_FragData[0] = verdict();
}
