#version 430
layout(local_size_x = 8, local_size_y = 8) in;
const ivec3 workGroups = ivec3(2, 3, 4);
const vec2 workGroupsRender = vec2(0.5, 0.25);
#include "/sizes.glsl"

void main() {
    groups[4].xyz = gl_NumWorkGroups;
}
