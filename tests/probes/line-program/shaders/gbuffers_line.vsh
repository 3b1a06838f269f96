#version 430 compatibility
#include "/record.glsl"
in vec3 vaPosition, vaNormal;
uniform mat4 modelViewMatrix, projectionMatrix;
uniform int renderStage;

void main() {
    gl_Position = projectionMatrix * modelViewMatrix * vec4(vaPosition, 1.0);
    if (renderStage == MC_RENDER_STAGE_OUTLINE && abs(length(vaNormal) - 1.0) < 0.03) seen[gl_VertexID % 2] = 1;
}
