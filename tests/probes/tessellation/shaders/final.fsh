#version 330 compatibility
// Tessellation stages get terrain as triangles, pass varyings on, and here add a vertex in the middle of each.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2;

void main() {
    int drawn = 0;
    for (int i = 0; i < 64 * 36; i++) drawn += int(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).r == 1.0);
    int split = 0;
    for (int i = 0; i < 64 * 36; i++) split += int(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).g > 0.3);
    expect(1, drawn > 200);
    expect(2, split > 20);
    expect(3, abs(texture(colortex2, uv).b - 0.4 * texture(colortex2, uv).r) < 0.01);
    gl_FragData[0] = verdict();
}
