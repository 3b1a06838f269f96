#version 330 compatibility
// Varyings that differ in size or kind are cut, padded with zeros or converted. Those never declared, or never written,
// read zero.
#include "/check.glsl"
in vec4 padded;
in vec2 cut;
flat in int whole;
flat in ivec2 undeclared;
in vec3 unwritten;

void main() {
    expect(1, within(padded, vec4(1.0, 2.0, 3.0, 0.0), 0.001));
    expect(2, distance(cut, vec2(4.0, 5.0)) < 0.001);
    expect(3, whole == 8);
    expect(4, undeclared == ivec2(0));
    expect(5, unwritten == vec3(0.0));
    gl_FragData[0] = verdict();
}
