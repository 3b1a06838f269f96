#version 330 compatibility
// Deferred lighting: lights each pixel once from the G-buffer, and draws the sky where the depth is 1.

#include "/lib/common.glsl"
#include "/lib/noise.glsl"
#include "/lib/lighting.glsl"
#include "/lib/celestial.glsl"

uniform sampler2D depthtex0, colortex1, colortex2, colortex3, colortex5, colortex6;

in vec2 uv;

/* RENDERTARGETS: 0,4 */
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 litScene;

// Four bilinear taps cover the 4x4 dither pattern of a half-resolution buffer.
vec2 getTapUv(int i) { return uv + (vec2(i & 1, i >> 1) * 4.0 - 2.0) / vec2(viewWidth, viewHeight); }

// Upsamples the ambient occlusion bilaterally: a tap at a different depth is on another surface, so has a low weight.
float upsampleOcclusion(float depth) {
    vec2 sum = vec2(1e-3);
    for (int i = 0; i < 4; i++) {
        vec2 tapValue = textureLod(colortex5, getTapUv(i), 0.0).rg;
        sum += vec2(tapValue.r, 1.0) / (1.0 + 400.0 * pow(abs(tapValue.g / depth - 1.0), 2.0));
    }
    return sum.x / sum.y;
}

vec3 shadeSky(vec3 direction) {
    vec3 result = getSkyColor(direction) + getCelestialColor(direction);
#ifdef CLOUDS
    vec4 clouds = vec4(0.0);
    for (int i = 0; i < 4; i++) clouds += 0.25 * textureLod(colortex6, mix(uv, getTapUv(i), 0.75), 0.0);
    result = result * clouds.a + clouds.rgb;
#endif
    return result;
}

// Returns the caustics on the sea floor, from the lines where two scrolling noise layers are equal.
float getCaustics(vec3 position) {
    vec3 worldPosition = position + cameraPosition;
    vec2 p = (worldPosition.xz + 0.4 * worldPosition.y) * 1.3;
    float noiseDelta = sampleNoise2D(p + 0.5 * frameTimeCounter).r
        - sampleNoise2D(p.yx * 1.2 - 0.4 * frameTimeCounter).g;
    return 0.4 + 1.8 * exp(-9.0 * abs(noiseDelta));
}

vec3 shadeSurface(vec3 position, float depth) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 albedo = toLinear(texelFetch(colortex1, pixel, 0).rgb);
    vec4 normalData = texelFetch(colortex2, pixel, 0), lightData = texelFetch(colortex3, pixel, 0);
    Surface surface = Surface(position, normalize(normalData.xyz * 2.0 - 1.0), lightData.r, lightData.g, lightData.b,
        normalData.a);
#ifdef SSAO
    surface.occlusion *= mix(upsampleOcclusion(depth), 1.0, 0.5 * surface.translucency);
#endif

    // Offset the shadow lookup of foliage toward the light, to approximate subsurface scattering.
    vec3 shadowPosition = position + getLightDirection() * 0.6 * surface.translucency;
    float sunVisibility = getSunVisibility(shadowPosition, surface.normal, surface.skyLight);
    if (isEyeInWater == 1) sunVisibility *= getCaustics(position);
    vec3 result = albedo * mix(computeLighting(surface, sunVisibility), vec3(EMISSION_STRENGTH), lightData.a);

    if (rainStrength > 0.0) {
        float wetFactor = rainStrength * smoothstep(0.9, 1.0, surface.skyLight) * (1.0 - surface.translucency);
        vec3 direction = normalize(position);
        float reflectance = 0.35 * getFresnel(dot(surface.normal, -direction)) * saturate(surface.normal.y);
        result = mix(result, 0.7 * result + reflectance * getSkyColor(reflect(direction, surface.normal)), wetFactor);
    }
    return applyFog(result, position);
}

void main() {
    float depth = texelFetch(depthtex0, ivec2(gl_FragCoord.xy), 0).r;
    vec3 view = screenToView(uv, depth), position = viewToPlayer(view);
    if (depth == 1.0) color = vec4(shadeSky(normalize(position)), 1.0);
    else color = vec4(shadeSurface(position, -view.z), 1.0);
    litScene = vec4(color.rgb, -view.z);
}
