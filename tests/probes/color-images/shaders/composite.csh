#version 430
layout(local_size_x = 1) in;
const ivec3 workGroups = ivec3(1, 1, 1);
layout(rgba8) uniform image2D colorimg2;

void main() {
    imageStore(colorimg2, ivec2(5, 7), imageLoad(colorimg2, ivec2(5, 7)) + 0.4);
}
