#version 430 compatibility
// By default ambient occlusion darkens the colour in steps of 0.2, alpha is 1, and faces are not shaded. Checks 1 and 2
// are in the vertex stage.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(fault, fault == 0);
    expect(3, seen[0] == 1);
    expect(4, seen[1] == 1);
    gl_FragData[0] = verdict();
}
