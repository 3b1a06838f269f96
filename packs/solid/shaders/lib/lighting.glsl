// The lighting model of both the deferred pass and the forward-rendered geometry. Directions are in view space.

uniform vec3 sunPosition;
uniform vec3 shadowLightPosition;
uniform vec3 upPosition;
uniform float rainStrength;

const float GAMMA = 2.2;

// `directFactor` is the fraction of the direct sunlight or moonlight that the surface receives.
vec3 computeLighting(vec3 albedo, vec3 normal, vec2 lightLevels, float occlusion, float directFactor) {
    vec3 up = normalize(upPosition);
    float sunHeight = dot(normalize(sunPosition), up);
    float dayFactor = smoothstep(-0.15, 0.2, sunHeight);

    vec3 sunColor = mix(vec3(0.9, 0.4, 0.15), vec3(0.95, 0.82, 0.62), smoothstep(0.05, 0.5, sunHeight));
    vec3 direct = (sunHeight > 0.0 ? sunColor : vec3(0.04, 0.06, 0.11)) * smoothstep(0.0, 0.1, abs(sunHeight));
    direct *= directFactor * smoothstep(0.2, 0.8, lightLevels.y) * (1.0 - 0.9 * rainStrength);

    vec3 skyLight = mix(vec3(0.0, 0.01, 0.04), vec3(0.26, 0.33, 0.46), dayFactor) * lightLevels.y * lightLevels.y;
    vec3 blockLight = vec3(1.2, 0.72, 0.34) * pow(lightLevels.x, 3.0) * (1.0 - 0.7 * dayFactor * lightLevels.y);
    vec3 ambient = (skyLight + 0.07) * (0.75 + 0.25 * dot(normal, up)) + blockLight;

    return albedo * pow(direct + ambient * occlusion * occlusion, vec3(1.0 / GAMMA));
}

float getDiffuseFactor(vec3 normal) {
    return max(dot(normal, normalize(shadowLightPosition)), 0.0);
}
