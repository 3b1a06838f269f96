#version 330 compatibility
// The shadow pass and each shadowcomp pass append a digit to shadowcolor buffers, 0 and 1 unless listed. These flip,
// and have formats and clear colours; a flag raises their number.
#include "/check.glsl"
uniform sampler2D shadowcolor0, shadowcolor1, shadowcolor4, shadowcolor5;
const int shadowMapResolution = 32;
const float shadowDistance = 256.0;
const vec4 shadowcolor0ClearColor = vec4(7.0, 7.0, 7.0, 7.0);
/*
const int shadowcolor0Format = R32F;
const int shadowcolor1Format = R32F;
const int shadowcolor5Format = RG32F;
*/

void main() {
    const ivec2 ground = ivec2(16), beyond = ivec2(0);
    expect(1, abs(texelFetch(shadowcolor0, ground, 0).r - 135.0) < 0.01);
    expect(2, abs(texelFetch(shadowcolor1, ground, 0).r - 24.0) < 0.01);
    expect(3, abs(texelFetch(shadowcolor0, beyond, 0).r - 735.0) < 0.01);
    expect(4, abs(texelFetch(shadowcolor1, beyond, 0).r - 14.0) < 0.01);
    expect(5, texelFetch(shadowcolor5, ivec2(31, 7), 0).xy == vec2(31.5, 7.5));
    expect(6, texelFetch(shadowcolor4, ground, 0) == vec4(1.0));
    gl_FragData[0] = verdict();
}
