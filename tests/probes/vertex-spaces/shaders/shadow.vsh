#version 430 compatibility
#include "/record.glsl"
in vec4 at_tangent;
uniform mat4 shadowModelViewInverse;
uniform int entityId, renderStage;

void main() {
    gl_Position = ftransform();
    if (renderStage != MC_RENDER_STAGE_ENTITIES) return;
    if (gl_ModelViewMatrix != mat4(1.0)) fault = 2;
    if (entityId != 2) return;
    if (length((shadowModelViewInverse * gl_Vertex).xz) > 1.0 || abs(dot(gl_Normal, at_tangent.xyz)) > 0.03) fault = 3;
    if ((mat3(shadowModelViewInverse) * gl_Normal).y > 0.99) seen[2] = 1;
}
