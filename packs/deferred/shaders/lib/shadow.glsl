// Computes the visibility of the sun at a point. Requires sky.glsl.

#include "/lib/shadow_space.glsl"

#ifdef SHADOW_CASCADES
const bool shadowHardwareFiltering = true;
uniform sampler2DShadow shadowtex0;

// A caster is drawn only in the finest cascade that contains it, so this samples every cascade that covers `position`.
float sampleShadowMap(vec3 position, vec3 normal) {
    float occlusion = 0.0;
    for (int i = 0; i < CASCADE_COUNT; i++) {
        vec3 bounds = getCascadeBounds(i);
        float texelSize = 4.0 / float(shadowMapResolution);
        vec3 lightPosition = playerToLight(position + normal * (0.02 + 2.0 * texelSize * bounds.z));
        vec2 cascadeCoord = (lightPosition.xy - bounds.xy) / bounds.z;
        if (max(abs(cascadeCoord.x), abs(cascadeCoord.y)) > 1.0 - 2.0 * texelSize) continue;
        for (int tap = 0; tap < 4; tap++) {
            vec3 clip = vec3(cascadeToMap(cascadeCoord + getDiscSample(tap, 4) * texelSize, i),
                getShadowClipDepth(lightPosition));
            occlusion += 0.25 - 0.25 * textureLod(shadowtex0, clip * 0.5 + 0.5, 0.0);
        }
    }
    // A caster on the boundary between two cascades may have only half of its coverage in each.
    return saturate(1.0 - 2.0 * occlusion);
}
#else
uniform sampler2D shadowcolor0;

// Chebyshev's inequality bounds the fraction of the filter region that is farther from the light than `position`.
float sampleShadowMap(vec3 position, vec3 normal) {
    float warpScale = getWarpScale(playerToLight(position).xy);
    float texelSize = 2.0 * warpScale * warpScale / (WARP_BIAS * shadowDistance * float(shadowMapResolution));
    vec3 lightPosition = playerToLight(position + normal * (0.02 + 1.5 * texelSize));
    vec2 moments = textureLod(shadowcolor0, lightPosition.xy / getWarpScale(lightPosition.xy) * 0.5 + 0.5, 0.0).rg;
    float depthDelta = max(getShadowClipDepth(lightPosition) - moments.x, 0.0);
    float variance = max(moments.y - moments.x * moments.x, 2e-8);
    // The bound is loose where casters overlap. Clamping its low end reduces light bleeding.
    return smoothstep(0.25, 1.0, variance / (variance + depthDelta * depthDelta));
}
#endif

// Samples the shadow map near the camera, and fades to an estimate from `skyLight`, which is 1 only under open sky.
float getSunVisibility(vec3 position, vec3 normal, float skyLight) {
    float bakedVisibility = max(smoothstep(0.87, 0.98, skyLight), inEnd);
#ifdef SHADOWS
    float fade = smoothstep(0.8 * shadowDistance, 0.98 * shadowDistance, length(position));
    // A point with no sky light is underground, even if the shadow map has no occluder for it.
    float skyExposure = max(smoothstep(0.0, 0.15, skyLight), inEnd);
    if (fade < 1.0 && skyExposure > 0.0) {
        return mix(sampleShadowMap(position, normal) * skyExposure, bakedVisibility, fade);
    }
#endif
    return bakedVisibility;
}
