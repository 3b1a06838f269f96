#version 330 compatibility
// A geometry stage can pick its input vertex with any expression, in an input or in its own copy of one.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3;

void main() {
    expect(1, within(texture(colortex2, uv), vec4(uv, 0.6, 1.0), 0.01));
    expect(2, within(texture(colortex3, uv), vec4(uv, 0.4, 0.4), 0.01));
    gl_FragData[0] = verdict();
}
