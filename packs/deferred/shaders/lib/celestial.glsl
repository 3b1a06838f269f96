// The sun, the moon, the stars and the End's nebula. Requires sky.glsl and noise.glsl.

float getDiscCoverage(vec3 direction, vec3 center, float radius) {
    return 1.0 - smoothstep(0.85 * radius, radius, distance(direction, center));
}

// Returns the star brightness in `direction`. A small fraction of the cells of a 3D grid contain a star.
float getStarBrightness(vec3 direction) {
    vec3 cell = floor(direction * 130.0);
    vec3 random = sampleNoise2D(cell.xz + cell.y * vec2(37.0, 17.0));
    return step(0.965, random.r) * random.g * random.g * getDiscCoverage(direction * 130.0, cell + 0.5, 0.42);
}

vec3 getCelestialColor(vec3 direction) {
    if (inEnd > 0.5) {
        float nebulaDensity = 0.55 * sampleNoise3D(direction * 2.5) + 0.3 * sampleNoise3D(direction * 6.0)
            + 0.15 * sampleNoise3D(direction * 17.0);
        vec3 tint = mix(vec3(0.02, 0.12, 0.2), vec3(0.3, 0.06, 0.42), smoothstep(0.4, 0.7, nebulaDensity));
        return tint * pow(nebulaDensity, 3.0) + getStarBrightness(direction);
    }
    vec3 sunDirection = getSunDirection();
    vec3 color = mix(vec3(40.0, 34.0, 24.0), vec3(20.0, 7.0, 1.5), dusk)
        * getDiscCoverage(direction, sunDirection, 0.03);
    if (night > 0.0) {
        float moonBrightness = getDiscCoverage(direction, -sunDirection, 0.035)
            * (0.4 + sampleNoise3D(direction * 70.0));
        color += night * vec3(0.8, 0.9, 1.0) * (moonBrightness + 0.6 * getStarBrightness(direction));
    }
    return color * smoothstep(-0.02, 0.06, direction.y) * (1.0 - rainStrength) * (1.0 - inNether);
}
