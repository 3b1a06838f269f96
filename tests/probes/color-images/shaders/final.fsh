#version 330 compatibility
// colorimgN is the side of colortexN that is being read, and writing it flips nothing.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2;

void main() {
    expect(1, within(texture(colortex2, uv), vec4(ivec2(gl_FragCoord.xy) == ivec2(5, 7) ? 0.6 : 0.2), 0.01));
    gl_FragData[0] = verdict();
}
