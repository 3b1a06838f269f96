#version 330 compatibility
// Glow: downsamples the G-buffer's emission to quarter resolution. composite1 and composite2 blur it.

#include "/lib/common.glsl"

uniform sampler2D colortex1, colortex3;

in vec2 uv;

/* RENDERTARGETS: 7 */
layout(location = 0) out vec4 glow;

void main() {
    glow = vec4(0.0, 0.0, 0.0, 1.0);
    for (int i = 0; i < 4; i++) {
        vec2 tapUv = uv + (vec2(i & 1, i >> 1) * 2.0 - 1.0) / vec2(viewWidth, viewHeight);
        float emission = textureLod(colortex3, tapUv, 0.0).a;
        if (emission > 0.0) {
            glow.rgb += 0.25 * EMISSION_STRENGTH * emission * toLinear(textureLod(colortex1, tapUv, 0.0).rgb);
        }
    }
}
