#version 330 compatibility
// Clouds at half resolution, ray-marched through one layer of noise. Alpha is the transmittance.

#include "/lib/common.glsl"
#include "/lib/noise.glsl"
#include "/lib/sky.glsl"

uniform sampler2D depthtex0;

in vec2 uv;

/* RENDERTARGETS: 6 */
layout(location = 0) out vec4 clouds;

// The altitude above the camera and the thickness of the layer, in blocks.
const float CLOUD_ALTITUDE = 260.0, CLOUD_THICKNESS = 140.0;
// The initial offset of the noise, in blocks.
const vec2 NOISE_OFFSET = vec2(2000.0, 2500.0);
const int STEP_COUNT = 36;

// Returns the low-frequency cloud shape, which is positive inside a cloud. Clouds have a flat base and a narrow top.
float getCloudShape(vec3 position) {
    float height = (position.y - CLOUD_ALTITUDE) / CLOUD_THICKNESS;
    float coverage = 0.65 * sampleNoise2D(position.xz / 230.0).r + 0.35 * sampleNoise2D(position.xz / 95.0).g;
    return coverage + CLOUD_COVER + 0.35 * rainStrength - 1.0 - 0.3 * height * height - 1.5 * max(0.1 - height, 0.0);
}

// Returns the cloud density: the low-frequency shape, eroded by high-frequency noise.
float getCloudDensity(vec3 position) {
    float cloudShape = getCloudShape(position);
    if (cloudShape <= 0.0) return 0.0;
    return saturate(18.0 * (cloudShape - 0.15 * sampleNoise3D(position / 34.0)
        - 0.08 * sampleNoise3D(position / 11.0)));
}

// Returns whether any nearby pixel is sky. The margin is needed because deferred2 blurs this pass's output.
bool isNearSky() {
    vec2 margin = 5.0 / vec2(viewWidth, viewHeight);
    float depth = 0.0;
    for (int i = 0; i < 9; i++) {
        depth = max(depth, textureLod(depthtex0, uv + (vec2(i % 3, i / 3) - 1.0) * margin, 0.0).r);
    }
    return depth == 1.0;
}

void main() {
    clouds = vec4(0.0, 0.0, 0.0, 1.0);
    vec3 direction = normalize(mat3(gbufferModelViewInverse) * screenToView(uv, 1.0));
    if (direction.y < 0.03 || inNether + inEnd > 0.5 || !isNearSky()) return;

    vec3 toLight = getLightDirection();
    vec3 sunlight = (lightColor + dusk * vec3(1.1, 0.35, 0.2))
        * (0.55 + 0.1 * evaluatePhaseFunction(dot(direction, toLight), 0.6));
    vec3 rayStep = direction / direction.y * CLOUD_THICKNESS / float(STEP_COUNT);
    vec3 position = direction / direction.y * CLOUD_ALTITUDE + rayStep * getDitherThreshold(gl_FragCoord.xy);
    position.xz += cameraPosition.xz + vec2(2.0 * frameTimeCounter, 0.0) + NOISE_OFFSET;

    for (int i = 0; i < STEP_COUNT && clouds.a > 0.02; i++, position += rayStep) {
        float density = getCloudDensity(position);
        if (density <= 0.0) continue;
        float opticalDepth = getCloudDensity(position + toLight * 14.0)
            + 6.0 * max(getCloudShape(position + toLight * 50.0) - 0.08, 0.0);
        vec3 light = sunlight * exp(-1.3 * opticalDepth) + ambientColor * (0.55 + 0.6 * float(i) / float(STEP_COUNT));
        float opacity = 1.0 - exp(-0.06 * density * length(rayStep));
        clouds.rgb += light * opacity * clouds.a;
        clouds.a *= 1.0 - opacity;
    }
    // Fade distant clouds out toward the horizon.
    clouds = mix(vec4(0.0, 0.0, 0.0, 1.0), clouds, smoothstep(0.03, 0.24, direction.y));
}
