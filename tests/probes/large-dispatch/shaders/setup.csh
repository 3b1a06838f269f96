#version 430
layout(local_size_x = 2) in;
const ivec3 workGroups = ivec3(65540, 1, 1);
layout(std430, binding = 0) buffer Tally { uint invocations, lastGroup, lastInvocation, wrongCounts; };

void main() {
    atomicAdd(invocations, 1u);
    atomicMax(lastGroup, gl_WorkGroupID.x);
    atomicMax(lastInvocation, gl_GlobalInvocationID.x);
    if (gl_NumWorkGroups != uvec3(workGroups)) atomicAdd(wrongCounts, 1u);
}
