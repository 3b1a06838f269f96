#version 330 compatibility
// N leaves an output unattached, spaces are optional, and the later list wins whatever its kind
// (IrisShaders/Iris#1032).
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3, colortex5, colortex6, colortex7, colortex15;

void main() {
    expect(1, within(texture(colortex2, uv), vec4(0.2), 0.01));
    expect(2, within(texture(colortex3, uv), vec4(0.6), 0.01));
    expect(3, within(texture(colortex5, uv), vec4(0.4), 0.01));
    expect(4, within(texture(colortex15, uv), vec4(0.6), 0.01));
    expect(5, within(texture(colortex6, uv), vec4(0.8), 0.01));
    expect(6, within(texture(colortex7, uv), vec4(0.0), 0.01));
    gl_FragData[0] = verdict();
}
