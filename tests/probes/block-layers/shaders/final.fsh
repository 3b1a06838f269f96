#version 430 compatibility
// layer.* moves a block out of its draw class (1) and into another.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(fault, fault == 0);
    expect(2, seen[0] == 1);
    gl_FragData[0] = verdict();
}
