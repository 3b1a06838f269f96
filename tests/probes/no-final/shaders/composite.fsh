#version 330 compatibility
// With no list a pass draws to colortex0 alone, and with no final pass colortex0 is the picture.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2;

void main() {
    expect(1, within(texture(colortex2, uv), vec4(0.0), 0.0));
    gl_FragData[0] = verdict();
}
