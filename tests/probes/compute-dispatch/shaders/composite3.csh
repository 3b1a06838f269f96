#version 430
layout(local_size_x = 8, local_size_y = 8) in;
const ivec3 workGroups = ivec3(1, 1, 1);
#include "/sizes.glsl"

void main() {
    groups[5].xyz = gl_NumWorkGroups;
}
