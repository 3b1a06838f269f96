#version 330 compatibility
// `true` swaps a buffer before a group (1 to 3), or after a pass that did not write it (4). On a written buffer it
// undoes the swap (5), and a pass of computes alone ignores it (6).
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex4, colortex5, colortex6, colortex7, colortex8, colortex9;

void main() {
    expect(1, texture(colortex4, uv).r == 1.0);
    expect(2, texture(colortex5, uv).r == 1.0);
    expect(3, texture(colortex6, uv).r == 0.0);
    expect(4, texture(colortex7, uv).r == 1.0);
    expect(5, texture(colortex8, uv).r == 0.0);
    expect(6, texture(colortex9, uv).r == 1.0);
    gl_FragData[0] = verdict();
}
