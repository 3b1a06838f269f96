#version 430 compatibility
// A compute may ask for more than 32 KiB of shared memory. Each work group has its own, with barriers and atomics.
#include "/check.glsl"
layout(std430, binding = 0) buffer Results { uvec4 results[12]; };

void main() {
    for (uint group = 0u; group < 12u; group++) {
        expect(1, results[group].x == 0u);
        expect(2, results[group].y == 255u * 128u + 256u * group);
        expect(3, results[group].z == 40u);
    }
    gl_FragData[0] = verdict();
}
