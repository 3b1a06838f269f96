#version 430 compatibility
// Core-profile programs get va* attributes, chunkOffset and named matrices, and outColorN is output N. Checks 1 to 7
// are in the vertex stage.
#include "/check.glsl"
in vec2 uv;
#include "/record.glsl"
uniform sampler2D colortex2, colortex3, colortex4;

void main() {
    expect(fault, fault == 0);
    int drawn = 0;
    for (int i = 0; i < 64 * 36; i++) drawn += int(abs(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).r - 0.2) < 0.01);
    expect(8, seen[0] == 1);
    expect(9, drawn > 200);
    expect(10, within(texture(colortex3, uv), 2.0 * texture(colortex2, uv), 0.01));
    expect(11, within(texture(colortex4, uv), vec4(uv, 0.0, 1.0), 0.01));
    gl_FragData[0] = verdict();
}
