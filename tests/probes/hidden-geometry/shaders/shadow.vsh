#version 430 compatibility
#include "/record.glsl"
uniform int renderStage;

void main() {
    gl_Position = ftransform();
    seen[renderStage == MC_RENDER_STAGE_TERRAIN_SOLID ? 29 : 30] = 1;
}
