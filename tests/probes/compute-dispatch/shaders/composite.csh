#version 430
layout(local_size_x = 8, local_size_y = 8) in;
#include "/sizes.glsl"

void main() {
    groups[2].xyz = gl_NumWorkGroups;
}
