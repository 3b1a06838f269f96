#version 430 compatibility
// With no block.properties, blocks have their numbers from before 1.13. mc_Entity.y marks fluids (2).
#include "/check.glsl"
#include "/record.glsl"
bool met(int id) {
    return seen[id - 1] == 1;
}

void main() {
    expect(fault, fault == 0);
    expect(3, met(2));
    expect(4, met(9));
    expect(5, met(18));
    expect(6, met(31));
    gl_FragData[0] = verdict();
}
