#version 430
layout(local_size_x = 1) in;
const ivec3 workGroups = ivec3(1, 1, 1);
layout(rgba16f) uniform writeonly image2D halved;
layout(r32f) uniform writeonly image1D line;
layout(r32ui) uniform uimage3D volume;
layout(r32i) uniform iimage3D wiped;

void main() {
    imageStore(halved, imageSize(halved) - 1, vec4(-3.0));
    imageStore(line, 1, vec4(8.0));
    imageAtomicAdd(volume, ivec3(3, 2, 1), 1u);
    imageAtomicAdd(wiped, ivec3(3, 2, 1), -5);
}
