// The atmosphere: the sky color in each direction, and distance fog.

// Custom uniforms, which shaders.properties computes once per frame.
uniform vec3 lightColor, ambientColor, zenithColor, horizonColor;
uniform float dusk, night, outdoors, inNether, inEnd;

uniform vec3 sunPosition, shadowLightPosition;

vec3 getSunDirection() { return mat3(gbufferModelViewInverse) * sunPosition * 0.01; }
// Returns the direction to the sun during the day, and to the moon at night.
vec3 getLightDirection() { return mat3(gbufferModelViewInverse) * shadowLightPosition * 0.01; }

// The Henyey-Greenstein phase function, normalized so that isotropic scattering is 1.
float evaluatePhaseFunction(float cosine, float anisotropy) {
    float denominator = 1.0 + anisotropy * anisotropy - 2.0 * anisotropy * cosine;
    return (1.0 - anisotropy * anisotropy) * inversesqrt(denominator) / denominator;
}

vec3 getSkyColor(vec3 direction) {
    float height = max(direction.y, 0.0);
    vec3 color = mix(zenithColor, horizonColor, exp(-4.5 * height));

    float sunAlignment = dot(direction, getSunDirection()) * 0.5 + 0.5;
    vec3 duskColor = mix(vec3(0.42, 0.16, 0.17), vec3(1.7, 0.5, 0.09), sunAlignment * sunAlignment);
    color = mix(color, duskColor, dusk * exp(-height * mix(7.0, 3.5, sunAlignment)));

    return color + lightColor * 0.018 * evaluatePhaseFunction(dot(direction, getLightDirection()), 0.72);
}

vec3 applyFog(vec3 color, vec3 position) {
#ifdef FOG
    float viewDistance = length(position);
    float density = FOG_DENSITY * (0.0016 + 0.007 * rainStrength + 0.008 * inNether);
    float transmittance = exp(-density * max(viewDistance - 12.0, 0.0));
    // Fade the edge of the loaded world to the sky color.
    transmittance *= 1.0 - smoothstep(0.85 * far, 1.05 * far, length(position.xz));
    vec3 inscatter = mix(vec3(0.006, 0.008, 0.014), getSkyColor(position / viewDistance), outdoors);
    return mix(inscatter, color, transmittance);
#else
    return color;
#endif
}
