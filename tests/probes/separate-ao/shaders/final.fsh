#version 430 compatibility
// With separateAo the colour is the tint alone (1), and ambient occlusion moves to alpha.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(fault, fault == 0);
    expect(2, seen[0] == 1);
    expect(3, seen[1] == 1);
    gl_FragData[0] = verdict();
}
