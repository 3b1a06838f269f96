#version 330 compatibility
// Depth of field: focuses on the center of the screen, and blurs other depths with a disc kernel.

#include "/lib/common.glsl"

uniform sampler2D colortex0, depthtex0;
uniform float centerDepthSmooth;

in vec2 uv;

/* RENDERTARGETS: 0 */
layout(location = 0) out vec4 color;

const int SAMPLE_COUNT = 32;
// The maximum blur radius, as a fraction of the screen height.
const float MAX_BLUR_RADIUS = 0.008 * APERTURE;

// Returns the signed circle of confusion of a thin lens. It is negative in front of the focal plane.
float getCircleOfConfusion(vec2 screenUv) {
    float depth = textureLod(depthtex0, screenUv, 0.0).r;
    if (depth < HAND_DEPTH) return 0.0;
    float defocus = 1.0 / screenToView(screenUv, depth).z - 1.0 / screenToView(screenUv, centerDepthSmooth).z;
    return MAX_BLUR_RADIUS * clamp(8.0 * defocus, -1.0, 1.0);
}

void main() {
    float centerRadius = getCircleOfConfusion(uv);
    vec4 sum = vec4(textureLod(colortex0, uv, 0.0).rgb, 1.0);
#ifdef DEPTH_OF_FIELD
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        vec2 offset = getDiscSample(i, SAMPLE_COUNT) * abs(centerRadius);
        vec2 tapUv = uv + offset / vec2(aspectRatio, 1.0);
        // Reject sharp foreground samples, which would bleed into the blurred background.
        float tapRadius = getCircleOfConfusion(tapUv);
        if (tapRadius >= centerRadius || abs(tapRadius) >= length(offset)) {
            sum += vec4(textureLod(colortex0, tapUv, 0.0).rgb, 1.0);
        }
    }
#endif
    color = sum / sum.a;
}
