#version 430
layout(local_size_x = 8, local_size_y = 8) in;
#include "/sizes.glsl"

void main() {
    groups[0].xyz = gl_NumWorkGroups;
    indirect.xyz = uvec3(3u, 2u, 5u);
}
