#version 330 compatibility
// Light shafts: blurs the mask along the line from each pixel to the sun.

#include "/lib/common.glsl"
#include "/lib/sky.glsl"

uniform sampler2D colortex8;

in vec2 uv;

/* RENDERTARGETS: 8 */
layout(location = 0) out vec4 shafts;

const int SAMPLE_COUNT = 48;

void main() {
    shafts = vec4(0.0);
    vec3 toLight = shadowLightPosition * 0.01;
    // The mask covers only the screen, so fade the shafts out as the sun moves off screen.
    float screenFade = smoothstep(0.2, 0.6, -toLight.z);
    if (screenFade == 0.0) return;

    vec2 sunUv = viewToScreen(toLight);
    float skyCoverage = 0.0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        skyCoverage += textureLod(colortex8, mix(uv, sunUv, (float(i) + 0.5) / float(SAMPLE_COUNT)), 0.0).r;
    }
    float angle = distance(normalize(screenToView(uv, 1.0)), toLight);
    shafts = vec4(screenFade * exp(-2.5 * angle) * skyCoverage / float(SAMPLE_COUNT));
}
