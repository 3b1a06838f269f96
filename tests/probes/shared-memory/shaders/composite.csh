#version 430
layout(local_size_x = 16, local_size_y = 16) in;
const ivec3 workGroups = ivec3(3, 2, 2);
layout(std430, binding = 0) buffer Results { uvec4 results[12]; };
#define ROWS 40
shared uint cells[ROWS][256];
shared vec3 colors[256], spare;
shared uint wrong, total;

void main() {
    uint group = gl_WorkGroupID.x + 3u * gl_WorkGroupID.y + 6u * gl_WorkGroupID.z;
    uint own = gl_LocalInvocationIndex, other = 255u - own;
    if (own == 0u) {
        wrong = 0u;
        total = 0u;
        spare = vec3(group);
    }
    for (uint row = 0u; row < ROWS; row++) cells[row][own] = group * 100000u + row * 256u + own;
    colors[own] = vec3(own, group, 1.0);
    memoryBarrierShared();
    barrier();

    for (uint row = 0u; row < ROWS; row++) {
        if (cells[row][other] != group * 100000u + row * 256u + other) atomicAdd(wrong, 1u);
    }
    if (colors[other] != vec3(other, group, 1.0) || spare != vec3(group)) atomicAdd(wrong, 1u);
    atomicAdd(total, own + group);
    groupMemoryBarrier();
    barrier();

    if (own == 255u) results[group] = uvec4(wrong, total, cells.length(), 0u);
}
