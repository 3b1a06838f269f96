// Included by every program: the options, the buffer formats, and coordinate space conversions.
// Player space is world space with the camera at the origin. Colors are linear until composite6.

#include "/lib/settings.glsl"

/*
const int colortex0Format = RGBA16F;   // scene color
const int colortex1Format = RGBA8;     // G-buffer: albedo
const int colortex2Format = RGBA16;    // G-buffer: normal in player space, and translucency
const int colortex3Format = RGBA8;     // G-buffer: block light, sky light, baked occlusion, emission
const int colortex4Format = RGBA16F;   // the lit opaque scene and its view depth in blocks, for water and crystal
const int colortex5Format = RG16F;     // half resolution: ambient occlusion and view depth
const int colortex6Format = RGBA16F;   // half resolution: clouds
const int colortex7Format = RGBA16F;   // quarter resolution: glow
const int colortex8Format = R16F;      // quarter resolution: light shafts
const int shadowcolor0Format = RG32F;  // mean depth and mean squared depth
*/

// The ids that block.properties and entity.properties assign.
const int ID_WATER = 1, ID_CRYSTAL = 2, ID_LEAVES = 3, ID_PLANT = 4, ID_PLANT_TOP = 5, ID_REED = 6, ID_LIGHTNING = 7;

const float PI = 3.14159265;
const float GAMMA = 2.2;
const vec3 UP = vec3(0.0, 1.0, 0.0);
// The radiance of a white texel at full emission.
const float EMISSION_STRENGTH = 2.2;
// The game compresses the hand's depth into a narrow range that ends at this value.
const float HAND_DEPTH = 0.56;

uniform mat4 gbufferModelView, gbufferModelViewInverse, gbufferProjection, gbufferProjectionInverse;
uniform vec3 cameraPosition;
uniform float viewWidth, viewHeight, aspectRatio, far, frameTimeCounter, rainStrength;
uniform int isEyeInWater;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float getLuminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }
vec3 toLinear(vec3 color) { return pow(color, vec3(GAMMA)); }

// Decodes LabPBR emission from the specular map's alpha, where 255 means none. Squaring keeps low values dim.
float decodeEmission(vec4 material) {
    float level = material.a * 255.0 / 254.0;
    return level > 1.002 ? 0.0 : level * level;
}

// Reconstructs the view-space position from the screen coordinate `uv` and the depth buffer value `depth`.
vec3 screenToView(vec2 uv, float depth) {
    vec3 ndc = vec3(uv, depth) * 2.0 - 1.0;
    if (depth < HAND_DEPTH) ndc.z /= MC_HAND_DEPTH;
    vec4 view = gbufferProjectionInverse * vec4(ndc, 1.0);
    return view.xyz / view.w;
}

vec2 viewToScreen(vec3 view) {
    return (gbufferProjection * vec4(view, 1.0)).xy / -view.z * 0.5 + 0.5;
}

vec3 viewToPlayer(vec3 view) { return (gbufferModelViewInverse * vec4(view, 1.0)).xyz; }

// Returns a 4x4 Bayer matrix threshold. A 4x4 blur removes the pattern.
float getDitherThreshold(vec2 pixel) {
    ivec2 p = ivec2(pixel);
    int xorBits = p.x ^ p.y;
    return (float((xorBits & 1) << 3 | (p.y & 1) << 2 | (xorBits & 2) | (p.y & 2) >> 1) + 0.5) / 16.0;
}

// Returns sample `i` of `count` from a Vogel spiral, which covers the unit disc uniformly.
vec2 getDiscSample(int i, int count) {
    const float GOLDEN_ANGLE = 2.39996323;
    float angle = float(i) * GOLDEN_ANGLE;
    return vec2(cos(angle), sin(angle)) * sqrt((float(i) + 0.5) / float(count));
}
