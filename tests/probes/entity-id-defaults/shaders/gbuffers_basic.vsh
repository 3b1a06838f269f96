#version 430 compatibility
#include "/record.glsl"
uniform int entityId, blockEntityId, currentRenderedItemId, renderStage;

void main() {
    gl_Position = ftransform();
    ivec3 ids = ivec3(entityId, blockEntityId, currentRenderedItemId);
    if (renderStage == MC_RENDER_STAGE_ENTITIES && ids == ivec3(5, 0, 0)) seen[0] = 1;
    else if (renderStage == MC_RENDER_STAGE_ENTITIES && ids == ivec3(65535, 0, 0)) seen[1] = 1;
    else if (renderStage == MC_RENDER_STAGE_ENTITIES && ids == ivec3(8, -1, -1)) seen[2] = 1;
    else if (renderStage == MC_RENDER_STAGE_BLOCK_ENTITIES && ids == ivec3(0, 9, 0)) seen[3] = 1;
    else if (renderStage == MC_RENDER_STAGE_BLOCK_ENTITIES && ids == ivec3(0, 65535, 0)) seen[4] = 1;
    else if (renderStage == MC_RENDER_STAGE_HAND_SOLID && ids == ivec3(0, 1, 11)) seen[5] = 1;
    else if (renderStage == MC_RENDER_STAGE_HAND_TRANSLUCENT && ids == ivec3(0, 1, 0)) seen[6] = 1;
    else if (ids != ivec3(0, -1, -1)) fault = 1;
}
