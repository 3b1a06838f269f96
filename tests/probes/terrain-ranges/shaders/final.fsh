#version 430 compatibility
// Under Iris, block ids have 31 bits, and unlit terrain has a light of 8.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(1, seen[0] == 1);
    expect(2, seen[1] == 1);
    expect(3, seen[2] == 1);
    expect(4, fault == 0);
    gl_FragData[0] = verdict();
}
