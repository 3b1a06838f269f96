#version 430 compatibility
// The sky has no texture, light or normals, and reads neutral values for them. Checks 1 to 6 are in the vertex stage.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(fault, fault == 0);
    expect(7, seen[0] == 1);
    gl_FragData[0] = verdict();
}
