// The lighting model of both the deferred pass and the forward-rendered geometry.

#include "/lib/sky.glsl"
#include "/lib/shadow.glsl"

uniform int heldBlockLightValue;

const vec3 BLOCK_LIGHT_COLOR = vec3(1.0, 0.48, 0.17);
const vec3 BOUNCE_TINT = vec3(0.1, 0.095, 0.07);

struct Surface {
    vec3 position, normal;
    float blockLight, skyLight;
    // Ambient occlusion: 1 if unoccluded, and lower in a corner.
    float occlusion;
    // 1 for foliage that is lit from both sides.
    float translucency;
};

// Returns the irradiance at `surface`. `sunVisibility` is the visibility of the sun, from 0 to 1.
vec3 computeLighting(Surface surface, float sunVisibility) {
    vec3 toLight = getLightDirection();
    float nDotL = dot(surface.normal, toLight);
    float skyFactor = max(surface.skyLight * surface.skyLight, inNether + inEnd);
    vec3 direct = vec3(0.0), indirect = vec3(0.012, 0.014, 0.022);

#ifdef SUN_LIGHT
    direct = lightColor * sunVisibility * mix(max(nDotL, 0.0), 0.35 + 0.4 * abs(nDotL), surface.translucency);
#endif
#ifdef BACK_LIGHT
    // Approximates sunlight that bounces off the terrain, from the direction opposite the sun.
    indirect += lightColor * BOUNCE_TINT * skyFactor * max(-nDotL, 0.0);
#endif
#ifdef SKY_LIGHT
    // A hemisphere light from above. Only a surface that faces straight down receives none.
    indirect += ambientColor * skyFactor * (0.5 + 0.5 * surface.normal.y);
#endif

    float heldLight = (float(heldBlockLightValue) - 1.5 * length(surface.position) - 3.0) / 15.0;
    float blockLevel = max(surface.blockLight, heldLight);
    indirect += BLOCK_LIGHT_COLOR * (0.4 * blockLevel * blockLevel + 1.6 * pow(blockLevel, 6.0))
        * (1.0 - 0.7 * skyFactor * (1.0 - night));
    // The lava in the Nether lights surfaces from below.
    indirect += inNether * vec3(0.16, 0.09, 0.06) * (0.6 - 0.4 * surface.normal.y);

    return direct * mix(surface.occlusion, 1.0, 0.55) + indirect * surface.occlusion;
}

// Returns Schlick's approximation of the Fresnel reflectance, for water and other transparent materials.
float getFresnel(float cosine) { return 0.02 + 0.98 * pow(1.0 - saturate(cosine), 5.0); }
