#version 430 compatibility
// Custom images are relative, or have 1 to 3 dimensions. They start zeroed, are cleared only on request, and sample
// linear and clamped. Needs exactly 3 frames.
#include "/check.glsl"
uniform sampler2D halvedSampler;
uniform sampler1D lineSampler;
uniform usampler3D volumeSampler;
layout(r32i) uniform readonly iimage3D wiped;

void main() {
    expect(1, textureSize(halvedSampler, 0) == ivec2(32, 18));
    expect(2, texelFetch(halvedSampler, ivec2(31, 17), 0) == vec4(-3.0));
    expect(3, abs(texture(lineSampler, 0.5).r - 4.0) < 0.05 && texture(lineSampler, 1.2).r == 8.0);
    expect(4, textureSize(volumeSampler, 0) == ivec3(4, 3, 2));
    expect(5, texture(volumeSampler, vec3(0.9)).r == 3u && texture(volumeSampler, vec3(0.1)).r == 0u);
    expect(6, imageLoad(wiped, ivec3(3, 2, 1)).r == -5);
    gl_FragData[0] = verdict();
}
