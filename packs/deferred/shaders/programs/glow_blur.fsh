// Glow: one axis of a separable Gaussian blur. The including file defines AXIS.

#include "/lib/common.glsl"

uniform sampler2D colortex7;

in vec2 uv;

/* RENDERTARGETS: 7 */
layout(location = 0) out vec4 glow;

// The standard deviation, as a fraction of the screen height.
const float SIGMA = 0.02;

void main() {
    vec2 size = vec2(textureSize(colortex7, 0));
    float sigma = SIGMA * size.y;
    int radius = int(ceil(3.0 * sigma));
    vec4 sum = vec4(0.0);
    for (int i = -radius; i <= radius; i++) {
        vec3 color = textureLod(colortex7, uv + AXIS * float(i) / size, 0.0).rgb;
        sum += vec4(color, 1.0) * exp(-0.5 * float(i * i) / (sigma * sigma));
    }
    glow = sum / sum.a;
}
