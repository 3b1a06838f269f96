#version 330 compatibility
// Translucent casters, drawn at depth 0.25, are in shadowtex0 alone; the rest lie at 0.5. `shadow` is shadowtex0,
// unless `watershadow` takes its place.
#include "/check.glsl"
in vec2 uv;
#include "/least.glsl"
const int shadowMapResolution = 64;
const float shadowDistance = 64.0;
uniform sampler2D shadowtex0, shadowtex1, colortex2, colortex3;

void main() {
    expect(1, abs(least(shadowtex0) - 0.25) < 0.01);
    expect(2, abs(least(shadowtex1) - 0.5) < 0.01);
    expect(3, within(texelFetch(shadowtex1, ivec2(32), 0), vec4(0.5, 0.5, 0.5, 1.0), 0.01));
    expect(4, abs(texture(colortex2, uv).r - 0.25) < 0.01);
    expect(5, within(texture(colortex3, uv), vec4(0.25, 0.5, 0.0, 0.0), 0.01));
    gl_FragData[0] = verdict();
}
