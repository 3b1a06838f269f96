#version 430 compatibility
#include "/record.glsl"
uniform int renderStage;

void main() {
    gl_Position = ftransform();
    seen[renderStage] = 1;
}
