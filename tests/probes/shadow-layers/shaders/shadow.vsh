#version 330 compatibility
uniform int renderStage;

void main() {
    gl_Position = ftransform();
    gl_Position.z = renderStage == MC_RENDER_STAGE_TERRAIN_TRANSLUCENT ? -0.5 : 0.0;
}
