#version 330 compatibility
// Const directives are literals at the start of a live line, in the fragment stage of an enabled program. Macros
// expand, and the last one read wins.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3, colortex4, colortex5, colortex6, colortex7, colortex8, noisetex;

void main() {
    expect(1, within(texture(colortex2, uv), vec4(0.4), 0.01));
    expect(2, within(texture(colortex3, uv), vec4(0.0), 0.01));
    expect(3, within(texture(colortex4, uv), vec4(0.0), 0.01));
    expect(4, within(texture(colortex5, uv), vec4(0.0), 0.01));
    expect(5, within(texture(colortex6, uv), vec4(1.0, 0.0, 1.0, 0.0), 0.01));
    expect(6, within(texture(colortex7, uv), vec4(0.0), 0.01));
    expect(7, within(texture(colortex8, uv), vec4(0.0), 0.01));
    expect(8, textureSize(noisetex, 0) == ivec2(256));
    gl_FragData[0] = verdict();
}
