#version 430
layout(local_size_x = 1) in;
const ivec3 workGroups = ivec3(1, 1, 1);
#include "/log.glsl"

void main() {
    append(10);
}
