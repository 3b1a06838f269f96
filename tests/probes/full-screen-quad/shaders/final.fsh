#version 330 compatibility
// A full-screen pass draws the unit square, with neutral attributes and matrices. Checks 1 to 5 are in the vertex
// stage.
#include "/check.glsl"
in vec2 uv;
flat in int fault;

void main() {
    expect(fault, fault == 0);
    expect(6, distance(uv * vec2(64.0, 36.0), gl_FragCoord.xy) < 0.01);
    gl_FragData[0] = verdict();
}
