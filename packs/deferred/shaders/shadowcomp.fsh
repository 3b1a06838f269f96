#version 330 compatibility
// Prefilters the depth moments. Nine bilinear taps implement a 5x5 binomial kernel.

#include "/lib/common.glsl"

uniform sampler2D shadowcolor0;

in vec2 uv;

/* RENDERTARGETS: 0 */
layout(location = 0) out vec4 moments;

void main() {
    moments = vec4(0.0);
    for (int i = 0; i < 9; i++) {
        // Of the weights 1 4 6 4 1, each outer pair is one tap of weight 5 at an offset of 1.2 texels.
        vec2 tapOffset = vec2(i % 3, i / 3) - 1.0, weight = (6.0 - abs(tapOffset)) / 16.0;
        moments += weight.x * weight.y
            * textureLod(shadowcolor0, uv + 1.2 * tapOffset / float(shadowMapResolution), 0.0);
    }
}
