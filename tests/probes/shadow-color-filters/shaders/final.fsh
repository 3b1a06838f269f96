#version 430 compatibility
// Under Iris too, shadowcolor buffers have mipmaps and nearest filtering on request. Here they are striped.
#include "/check.glsl"
const int shadowMapResolution = 64;
const float shadowDistance = 16.0;
const bool shadowcolor0Mipmap = true;
const bool shadowColor1MinMagNearest = true;
uniform sampler2D shadowcolor0, shadowcolor1;
const vec2 stripe = vec2(32.5) / 64.0, offCenter = vec2(32.75, 32.5) / 64.0;

void main() {
    expect(1, abs(textureLod(shadowcolor0, offCenter, 0.0).r - 0.3) < 0.01);
    expect(2, abs(textureLod(shadowcolor0, stripe, 1.0).r - 0.4) < 0.01);
    expect(3, abs(textureLod(shadowcolor1, offCenter, 0.0).r - 0.2) < 0.01);
    gl_FragData[0] = verdict();
}
