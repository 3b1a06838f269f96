#version 430 compatibility
#include "/record.glsl"
uniform mat4 gbufferModelView;
uniform vec4 lightningBoltPosition;
uniform vec3 sunPosition;
uniform int entityId, renderStage;

void main() {
    gl_Position = ftransform();
    bool isEntity = renderStage == MC_RENDER_STAGE_ENTITIES || renderStage == MC_RENDER_STAGE_BLOCK_ENTITIES;
    if (isEntity || renderStage == MC_RENDER_STAGE_PARTICLES) {
        if (gl_ModelViewMatrix != gbufferModelView) fault = 1;
        if (entityId == 1 && distance(gl_Vertex.xyz, lightningBoltPosition.xyz) < 1.0) seen[0] = 1;
    }
    // The sun's corners are 30 blocks from its centre along each of two axes.
    if (renderStage == MC_RENDER_STAGE_SUN && abs(distance(gl_Vertex.xyz, sunPosition) - 42.43) < 0.1) seen[1] = 1;
}
