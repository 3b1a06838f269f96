#version 330 compatibility
// A raw override reaches only programs that declare its dimension, and outlasts writes to the buffer. A digit after the
// name keeps keys apart.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3, colortex4;

void main() {
    expect(1, abs(texture(colortex2, uv).r - 0.2) < 0.01);
    expect(2, abs(texture(colortex3, uv).r - 0.4) < 0.01);
    expect(3, abs(texture(colortex4, uv).r - 0.8) < 0.01);
    gl_FragData[0] = verdict();
}
