#version 430 compatibility
#include "/record.glsl"
uniform int entityId, blockEntityId, currentRenderedItemId, renderStage;

void main() {
    gl_Position = ftransform();
    ivec3 ids = ivec3(entityId, blockEntityId, currentRenderedItemId);
    if (ids == ivec3(7, 0, 0)) seen[7] = 1;
    if (entityId == 6) fault = 2;
}
