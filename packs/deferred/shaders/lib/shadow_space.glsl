// Shadow map coordinates. Light space is the shadow camera's view space: x and y are perpendicular to the light.

uniform mat4 shadowModelView;

// The map's depth range in blocks, centered on the camera. The camera's depth in light space depends on the loader.
const float SHADOW_DEPTH_RANGE = 512.0;

vec3 playerToLight(vec3 position) { return (shadowModelView * vec4(position, 1.0)).xyz; }
float getShadowClipDepth(vec3 lightPosition) {
    return (shadowModelView[3].z - lightPosition.z) * 2.0 / SHADOW_DEPTH_RANGE;
}

// The non-cascaded map is warped to concentrate texels near the camera. A lower value gives a stronger warp.
const float WARP_BIAS = 0.14;

// Returns the average number of blocks per clip-space unit between the map's center and `lightPosition`.
float getWarpScale(vec2 lightPosition) { return mix(length(lightPosition), shadowDistance, WARP_BIAS); }

// The cascades are the four quadrants of the map. Each covers one depth slice of the view frustum.
const int CASCADE_COUNT = 4;

// The practical split scheme: a blend of logarithmic and uniform splits.
float getSplitDepth(int i) {
    float fraction = float(i) / float(CASCADE_COUNT);
    return mix(pow(shadowDistance, fraction), shadowDistance * fraction, 0.15);
}

// Returns the light-space center and radius of the bounding circle of slice `i`. The radius is rotation-invariant.
vec3 getCascadeBounds(int i) {
    float nearDepth = i == 0 ? 0.0 : getSplitDepth(i), farDepth = getSplitDepth(i + 1);
    vec2 tanHalfFov = 1.0 / vec2(gbufferProjection[0][0], gbufferProjection[1][1]);
    float centerDepth = min(0.5 * (nearDepth + farDepth) * (1.0 + dot(tanHalfFov, tanHalfFov)), farDepth);
    float radius = length(vec3(tanHalfFov * farDepth, farDepth - centerDepth));
    return vec3(playerToLight(viewToPlayer(vec3(0.0, 0.0, -centerDepth))).xy, radius);
}

// Converts `cascadeCoord`, from -1 to 1 within cascade `i`, to the range -1 to 1 over the whole map.
vec2 cascadeToMap(vec2 cascadeCoord, int i) { return (cascadeCoord + vec2(i & 1, i >> 1) * 2.0 - 1.0) * 0.5; }
