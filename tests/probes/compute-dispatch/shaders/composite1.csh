#version 430
layout(local_size_x = 8, local_size_y = 8) in;
const vec2 workGroupsRender = vec2(0.5, 0.25);
#include "/sizes.glsl"

void main() {
    groups[3].xyz = gl_NumWorkGroups;
}
