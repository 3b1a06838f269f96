#version 330 compatibility
// Raw textures of each shape have tightly packed rows, and are linear and clamped unless a .mcmeta file says otherwise.
#include "/check.glsl"
uniform sampler1D line;
uniform sampler2D odd, tiled;
uniform sampler2DRect sheet;
uniform usampler2D whole;

void main() {
    expect(1, abs(texture(line, 0.5).r - 0.5) < 0.01 && texture(line, 1.25).r == 1.0);
    expect(2, within(texelFetch(odd, ivec2(0, 1), 0), vec4(1.0, 0.8, 0.6, 1.0), 0.01));
    expect(3, texture(sheet, vec2(0.5, 1.5)).r == -3.0);
    expect(4, texelFetch(whole, ivec2(0), 0).rg == uvec2(0u, 65535u));
    expect(5, texture(tiled, vec2(1.45, 0.5)).r == -2.0);
    gl_FragData[0] = verdict();
}
