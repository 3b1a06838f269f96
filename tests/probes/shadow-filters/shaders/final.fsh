#version 330 compatibility
// Shadow maps, here striped, are linear unless a directive says nearest, and have mipmaps on request.
#include "/check.glsl"
const int shadowMapResolution = 64;
const float shadowDistance = 16.0;
const bool shadowtex0Mipmap = true;
const bool shadowtex1Nearest = true;
uniform sampler2D shadowtex0, shadowtex1;

void main() {
    vec2 stripe = vec2(32.5) / 64.0, aside = stripe + vec2(0.25 / 64.0, 0.0);
    expect(1, abs(textureLod(shadowtex0, aside, 0.0).r - 0.375) < 0.01);
    expect(2, abs(textureLod(shadowtex1, aside, 0.0).r - 0.25) < 0.01);
    expect(3, abs(textureLod(shadowtex0, stripe, 1.0).r - 0.5) < 0.01);
    gl_FragData[0] = verdict();
}
