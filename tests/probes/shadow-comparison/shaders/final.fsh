#version 330 compatibility
// With casters at depth 0.5, a shadow sampler compares, 1 being lit, and shadow2D fills a vec4. A plain sampler still
// reads depth.
#include "/check.glsl"
in vec2 uv;
const int shadowMapResolution = 64;
const float shadowDistance = 16.0;
const bool shadowHardwareFiltering = true;
uniform sampler2DShadow shadowtex1;
uniform sampler2D shadowtex0, colortex2, colortex3;

void main() {
    expect(1, texture(shadowtex1, vec3(0.5, 0.5, 0.4)) == 1.0);
    expect(2, texture(shadowtex1, vec3(0.5, 0.5, 0.6)) == 0.0);
    expect(3, texture(colortex2, uv) == vec4(1.0));
    expect(4, within(texture(colortex3, uv), vec4(0.2), 0.01));
    expect(5, abs(texture(shadowtex0, vec2(0.5)).r - 0.5) < 0.01);
    gl_FragData[0] = verdict();
}
