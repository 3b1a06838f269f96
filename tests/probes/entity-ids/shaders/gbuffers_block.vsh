#version 430 compatibility
#include "/record.glsl"
uniform int blockEntityId;

void main() {
    gl_Position = ftransform();
    if (blockEntityId == 5) seen[5] = 1;
}
