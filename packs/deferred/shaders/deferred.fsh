#version 330 compatibility
// Screen-space ambient occlusion at half resolution, from the nearby samples that are above the tangent plane.

#include "/lib/common.glsl"

uniform sampler2D depthtex0, colortex2;

in vec2 uv;

/* RENDERTARGETS: 5 */
layout(location = 0) out vec4 occlusion;

const int SAMPLE_COUNT = 8;

// Reconstructs the position at the center of `pixel`, where depth is sampled. An offset makes flat surfaces noisy.
vec3 getViewPosition(ivec2 pixel) {
    vec2 size = vec2(viewWidth, viewHeight);
    pixel = clamp(pixel, ivec2(0), ivec2(size) - 1);
    return screenToView((vec2(pixel) + 0.5) / size, texelFetch(depthtex0, pixel, 0).r);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) * 2;
    vec3 center = getViewPosition(pixel);
    occlusion = vec4(1.0, -center.z, 0.0, 1.0);
    float depth = texelFetch(depthtex0, pixel, 0).r;
    if (depth == 1.0 || depth < HAND_DEPTH) return;

    vec3 normal = mat3(gbufferModelView) * (texelFetch(colortex2, pixel, 0).xyz * 2.0 - 1.0);
    float pixelRadius = viewHeight * min(0.5 * SSAO_RADIUS * gbufferProjection[1][1] / -center.z, 0.15);
    float angle = 2.0 * PI * getDitherThreshold(gl_FragCoord.xy);
    mat2 kernelTransform = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * pixelRadius;

    float occlusionSum = 0.0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        vec3 offset = getViewPosition(pixel + ivec2(round(kernelTransform * getDiscSample(i, SAMPLE_COUNT)))) - center;
        float sampleDistance = length(offset) + 1e-4;
        occlusionSum += saturate(dot(offset, normal) / sampleDistance - 0.1)
            * saturate(2.0 - sampleDistance / SSAO_RADIUS);
    }
    occlusion.r = saturate(1.0 - 2.2 * occlusionSum / float(SAMPLE_COUNT));
}
