#version 330 compatibility
// Projects each shadow caster into the warped map, or into one of the cascades.

#include "/lib/common.glsl"
#include "/lib/wind.glsl"
#include "/lib/shadow_space.glsl"

uniform mat4 shadowModelViewInverse;
uniform int renderStage;

out vec2 uv;
// The position within the caster's region of the map, from -1 to 1.
out vec2 regionCoord;

// Selects the cascade from the block's center, so that all its vertices agree and no geometry stage is needed.
int findFinestCascade(vec3 center) {
    vec2 lightPosition = playerToLight(center).xy;
    for (int i = 0; i < CASCADE_COUNT - 1; i++) {
        vec3 bounds = getCascadeBounds(i);
        if (distance(lightPosition, bounds.xy) < bounds.z - 1.5) return i;
    }
    return CASCADE_COUNT - 1;
}

void main() {
    bool isBlock = renderStage != MC_RENDER_STAGE_ENTITIES && renderStage != MC_RENDER_STAGE_BLOCK_ENTITIES;
    vec3 position = (shadowModelViewInverse * (gl_ModelViewMatrix * gl_Vertex)).xyz;
    vec3 lightPosition = playerToLight(isBlock ? position + getWindOffset(position) : position);
    uv = gl_MultiTexCoord0.xy;
#ifdef SHADOW_CASCADES
    // The center of an entity is not available, so all entities use the second cascade.
    int cascade = isBlock ? findFinestCascade(position + at_midBlock / 64.0) : 1;
    vec3 bounds = getCascadeBounds(cascade);
    regionCoord = (lightPosition.xy - bounds.xy) / bounds.z;
    gl_Position = vec4(cascadeToMap(regionCoord, cascade), getShadowClipDepth(lightPosition), 1.0);
#else
    regionCoord = lightPosition.xy / getWarpScale(lightPosition.xy);
    gl_Position = vec4(regionCoord, getShadowClipDepth(lightPosition), 1.0);
#endif
}
