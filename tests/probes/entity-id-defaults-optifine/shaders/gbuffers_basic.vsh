#version 430 compatibility
#include "/record.glsl"
uniform int entityId, blockEntityId, currentRenderedItemId, renderStage;

void main() {
    gl_Position = ftransform();
    ivec3 ids = ivec3(entityId, blockEntityId, currentRenderedItemId);
    if (renderStage == MC_RENDER_STAGE_ENTITIES && ids == ivec3(5, -1, -1)) seen[0] = 1;
    else if (renderStage == MC_RENDER_STAGE_ENTITIES && ids == ivec3(-1)) seen[1] = 1;
    else if (renderStage == MC_RENDER_STAGE_BLOCK_ENTITIES && ids == ivec3(-1, 9, -1)) seen[2] = 1;
}
