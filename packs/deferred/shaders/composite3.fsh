#version 330 compatibility
// Light shafts: writes a mask of the visible sky at quarter resolution.

#include "/lib/common.glsl"

uniform sampler2D depthtex1, colortex6;

in vec2 uv;

/* RENDERTARGETS: 8 */
layout(location = 0) out vec4 mask;

void main() {
    float skyCoverage = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 tapUv = uv + (vec2(i & 1, i >> 1) * 3.0 - 1.5) / vec2(viewWidth, viewHeight);
        skyCoverage += 0.25 * step(1.0, textureLod(depthtex1, tapUv, 0.0).r);
    }
#ifdef CLOUDS
    skyCoverage *= textureLod(colortex6, uv, 0.0).a;
#endif
    mask = vec4(skyCoverage);
}
