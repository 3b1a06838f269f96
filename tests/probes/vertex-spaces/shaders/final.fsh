#version 430 compatibility
// The game transforms vertices on the CPU: to player space for entities and particles, and to view space for the sun
// and in the shadow pass.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(1, fault != 1);
    expect(2, fault != 2);
    expect(3, fault != 3);
    expect(4, seen[0] == 1);
    expect(5, seen[1] == 1);
    expect(6, seen[2] == 1);
    gl_FragData[0] = verdict();
}
