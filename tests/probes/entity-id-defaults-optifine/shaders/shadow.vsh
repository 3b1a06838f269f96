#version 430 compatibility
#include "/record.glsl"
uniform int entityId, blockEntityId, currentRenderedItemId, renderStage;

void main() {
    gl_Position = ftransform();
    ivec3 ids = ivec3(entityId, blockEntityId, currentRenderedItemId);
    if (entityId == 6) seen[3] = 1;
}
