#version 330 compatibility
// Forward-renders translucent blocks after deferred lighting. Water and crystal sample a copy of the lit scene.

#include "/lib/common.glsl"
#include "/lib/noise.glsl"
#include "/lib/lighting.glsl"

// gaux1 is colortex4.
uniform sampler2D gtexture, specular, gaux1;

in vec2 uv, lightLevels;
in vec4 tint;
in vec3 position;
flat in vec3 normal;
flat in int id;

/* RENDERTARGETS: 0 */
layout(location = 0) out vec4 color;

const float WATER_IOR = 1.33, CRYSTAL_IOR = 1.5;
// The absorption coefficients per block of water. Red is absorbed most.
const vec3 ABSORPTION = vec3(0.42, 0.16, 0.11);
const vec3 DEEP_WATER_COLOR = vec3(0.002, 0.028, 0.075);

vec3 getWaveNormal() {
    vec2 p = position.xz + cameraPosition.xz;
    float t = frameTimeCounter;
    vec2 slope = sampleNoise2D(p * vec2(0.9, 1.6) + t * vec2(0.3, 0.5)).rg
        + sampleNoise2D(mat2(2.4, 1.4, -2.2, 4.0) * p - t * 0.8).rg - 1.0;
    // Flatten distant waves, which are smaller than a pixel and would alias.
    slope *= WAVE_HEIGHT * (0.07 + 0.12 * rainStrength) / (1.0 + 0.07 * length(position));
    return normalize(normal + vec3(slope.x, 0.0, slope.y) * abs(normal.y));
}

vec4 sampleLitScene(vec2 screenUv) { return textureLod(gaux1, screenUv, 0.0); }

// Samples the lit scene at `view` + `offset`. Returns `unrefracted` if that sample is in front of the surface.
vec4 sampleRefraction(vec3 view, vec3 offset, vec4 unrefracted) {
    vec4 sceneSample = sampleLitScene(viewToScreen(view + mat3(gbufferModelView) * offset));
    return sceneSample.a > -view.z ? sceneSample : unrefracted;
}

// Screen-space reflection: marches the ray in increasing steps, and refines a hit by binary search.
vec3 traceReflection(vec3 view, vec3 direction) {
    vec3 sky = getSkyColor(direction) * lightLevels.y * lightLevels.y;
    vec3 ray = mat3(gbufferModelView) * direction;
    if (ray.z > 0.0) return sky;

    float missDistance = 0.0, rayDistance = 0.3, hitDistance = -1.0;
    vec2 screenUv;
    vec4 sceneSample;
    for (int i = 0, refinementCount = 0; i < 28 && refinementCount < 5; i++) {
        vec3 point = view + ray * rayDistance;
        screenUv = viewToScreen(point);
        if (screenUv != clamp(screenUv, 0.0, 1.0)) return sky;
        sceneSample = sampleLitScene(screenUv);
        float depthDelta = -point.z - sceneSample.a;
        if (depthDelta > 0.0 && sceneSample.a > -view.z && depthDelta < 1.0 + 2.0 * (rayDistance - missDistance)) {
            hitDistance = rayDistance;
        } else {
            missDistance = rayDistance;
        }
        if (hitDistance < 0.0) rayDistance = rayDistance * 1.3 + 0.3;
        else rayDistance = 0.5 * (missDistance + hitDistance), refinementCount++;
    }
    // A ray without a hit ends on the sky and its clouds, unless nearer geometry covers them.
    if (sceneSample.a < -view.z) return sky;
    vec2 margin = min(screenUv, 1.0 - screenUv);
    return mix(sky, sceneSample.rgb, saturate(margin.x * 40.0) * saturate(margin.y * 10.0));
}

// Returns the sun's specular highlight, with the GGX distribution.
vec3 getSpecularHighlight(vec3 direction, vec3 surfaceNormal) {
    const float ROUGHNESS = 0.003;
    vec3 halfway = normalize(getLightDirection() - direction);
    float nDotH = saturate(dot(surfaceNormal, halfway));
    float denominator = nDotH * nDotH * (ROUGHNESS - 1.0) + 1.0;
    return lightColor * getFresnel(dot(halfway, -direction)) * ROUGHNESS / (4.0 * denominator * denominator)
        * (1.0 - rainStrength);
}

vec3 shadeWater(vec3 view, vec3 direction, vec3 light, float sunVisibility) {
    vec3 waveNormal = getWaveNormal();
    vec4 background = sampleLitScene(gl_FragCoord.xy / vec2(viewWidth, viewHeight));
    // The length of the view ray per unit of view depth.
    float lengthPerDepth = length(view) / -view.z;

#ifdef WATER_REFRACTION
    // Use only the deflection that the waves add. The full refraction would sample outside the screen.
    vec3 deflection = refract(direction, waveNormal, 1.0 / WATER_IOR) - refract(direction, normal, 1.0 / WATER_IOR);
    background = sampleRefraction(view, deflection * 4.0 * min((background.a + view.z) * lengthPerDepth, 2.0),
        background);
#endif
    vec3 result = background.rgb;
    if (isEyeInWater == 1) {
        return mix(result, DEEP_WATER_COLOR * light * 3.0, getFresnel(2.0 * dot(waveNormal, -direction) - 0.5));
    }

#ifdef WATER_DEPTH_COLOR
    float thickness = max(background.a + view.z, 0.0) * lengthPerDepth;
    result = mix(DEEP_WATER_COLOR * light, result, exp(-ABSORPTION * thickness));
#endif
#ifdef WATER_REFLECTION
    result = mix(result, traceReflection(view, reflect(direction, waveNormal)),
        0.1 + 0.9 * getFresnel(dot(waveNormal, -direction)));
#endif
#ifdef WATER_GLINT
    result += getSpecularHighlight(direction, waveNormal) * sunVisibility;
#endif
    return result;
}

vec3 shadeCrystal(vec3 view, vec3 direction, vec3 albedo, vec3 light) {
    vec4 background = sampleLitScene(gl_FragCoord.xy / vec2(viewWidth, viewHeight));
#ifdef CRYSTAL_REFRACTION
    // Assume that the ray travels one block inside the crystal.
    background = sampleRefraction(view, refract(direction, normal, 1.0 / CRYSTAL_IOR), background);
#endif
    return albedo * mix(background.rgb, light, 0.2);
}

void main() {
    vec4 texel = texture(gtexture, uv);
    float emission = decodeEmission(texture(specular, uv));
    vec3 view = (gbufferModelView * vec4(position, 1.0)).xyz, direction = normalize(position);
    float sunVisibility = getSunVisibility(position, normal, lightLevels.y);
    vec3 light = computeLighting(Surface(position, normal, lightLevels.x, lightLevels.y, 1.0, 0.0), sunVisibility);

    if (id == ID_WATER) {
        color = vec4(shadeWater(view, direction, light, sunVisibility), 1.0);
    } else {
        vec3 albedo = toLinear(texel.rgb * tint.rgb);
        color = id == ID_CRYSTAL ? vec4(shadeCrystal(view, direction, albedo, light), 1.0)
            : vec4(albedo * light, texel.a);
        color.rgb += albedo * EMISSION_STRENGTH * emission;
        color.rgb += getSkyColor(reflect(direction, normal)) * lightLevels.y * getFresnel(dot(normal, -direction));
    }
    color.rgb = applyFog(color.rgb, position);
}
