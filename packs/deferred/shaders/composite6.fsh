#version 330 compatibility
// Adds the glow and the light shafts, and applies tone mapping and gamma encoding.

#include "/lib/common.glsl"
#include "/lib/sky.glsl"

uniform sampler2D colortex0, colortex7, colortex8, depthtex0;
uniform float adaptation;

in vec2 uv;

/* RENDERTARGETS: 0 */
layout(location = 0) out vec4 color;

// Applies the fog of the water, lava or powder snow that the camera is in.
vec3 applySubmersionFog(vec3 light) {
    vec3 view = screenToView(uv, textureLod(depthtex0, uv, 0.0).r);
    if (isEyeInWater == 2) return mix(vec3(1.5, 0.3, 0.02), light, exp(-length(view)));
    if (isEyeInWater == 3) return mix(ambientColor, light, exp(-length(view)));
    float elevation = normalize(viewToPlayer(view)).y;
    vec3 inscatter = vec3(0.012, 0.085, 0.13) * (ambientColor + 0.4 * lightColor) * exp(1.6 * elevation);
    return mix(inscatter, light, exp(-vec3(0.11, 0.05, 0.045) * FOG_DENSITY * length(view)));
}

// An S-curve with a soft toe and a long shoulder. It applies per channel, so bright colors desaturate as on film.
vec3 applyToneMapping(vec3 light) {
    light *= EXPOSURE * adaptation;
    vec3 contrasted = pow(light, vec3(1.3));
    return min(1.04 * contrasted / (contrasted + 0.56), 1.0);
}

void main() {
    vec3 light = texelFetch(colortex0, ivec2(gl_FragCoord.xy), 0).rgb;
#ifdef FOG
    if (isEyeInWater != 0) light = applySubmersionFog(light);
#endif
#ifdef GLOW
    light += 0.6 * GLOW_STRENGTH * textureLod(colortex7, uv, 0.0).rgb;
#endif
#ifdef LIGHT_SHAFTS
    light += 0.3 * lightColor * textureLod(colortex8, uv, 0.0).r;
#endif
#ifdef TONE_MAPPING
    light = applyToneMapping(light);
#endif
    color.rgb = pow(light, vec3(1.0 / GAMMA));
    // final.fsh detects edges from this luminance.
    color.a = getLuminance(color.rgb);
}
