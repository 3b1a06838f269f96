// Writes the material of opaque geometry to the G-buffer. deferred2 computes the lighting.
// The including file may define TERRAIN, ENTITY, UNTEXTURED or BEAM.

#include "/lib/common.glsl"

uniform sampler2D gtexture, specular;
uniform vec4 entityColor;
uniform int entityId;

in vec2 uv, lightLevels;
in vec4 tint;
flat in vec3 normal;
flat in int id;

/* RENDERTARGETS: 1,2,3 */
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normalData;
layout(location = 2) out vec4 lightData;

void main() {
    vec3 shadingNormal = normal;
    float translucency = 0.0, occlusion = 1.0;
#ifdef UNTEXTURED
    albedo = tint;
    shadingNormal = UP;
    float emission = 0.0;
#else
    albedo = texture(gtexture, uv) * tint;
    float emission = decodeEmission(texture(specular, uv));
#endif

#ifdef TERRAIN
    // With separateAo, the vertex alpha is baked occlusion and not opacity.
    occlusion = tint.a;
    albedo.a /= tint.a;
    // Brighten the outer leaves of a tree and darken the inner leaves, to show its volume.
    if (id == ID_LEAVES) translucency = 0.5, albedo.rgb *= mix(0.75, 1.35, occlusion);
    if (id == ID_REED) translucency = 0.7;
    // The normals of crossed quads would reveal their planes, so use the normal of the ground.
    if (id == ID_PLANT || id == ID_PLANT_TOP) shadingNormal = UP, translucency = 1.0;
#endif
#ifdef ENTITY
    albedo.rgb = mix(albedo.rgb, entityColor.rgb, entityColor.a);
    if (entityId == ID_LIGHTNING) albedo = vec4(0.8, 0.85, 1.0, 1.0), emission = 1.0;
#endif
#ifdef BEAM
    // The beam's translucent shell writes no depth. Discard it, and rely on the glow effect instead.
    if (albedo.a < 0.5) discard;
    emission = 0.5;
#endif
    if (albedo.a < 0.1) discard;

    normalData = vec4(shadingNormal * 0.5 + 0.5, translucency);
    lightData = vec4(lightLevels, occlusion, emission);
}
