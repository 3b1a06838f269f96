// Applies the game's light map and fog, and adds shadows.

#include "/lib/settings.glsl"
#include "/lib/shadow.glsl"

uniform sampler2D gtexture;
uniform sampler2D lightmap;
uniform mat4 gbufferModelViewInverse;
uniform vec4 entityColor;
uniform vec3 shadowLightPosition;
uniform vec3 fogColor;
uniform float fogStart;
uniform float fogEnd;
uniform float rainStrength;

in vec4 tint;
in vec2 uv;
in vec2 lightUv;
in vec3 position;
in vec3 normal;

/* RENDERTARGETS: 0 */
layout(location = 0) out vec4 color;

#ifdef SHADOWS
// shadowtex1 excludes water and glass. With this directive, sampling it returns a filtered depth comparison.
const bool shadowHardwareFiltering = true;
uniform sampler2DShadow shadowtex1;
uniform mat4 shadowModelView;
uniform mat4 shadowProjection;

vec3 playerToShadow(vec3 point) {
    return (shadowProjection * (shadowModelView * vec4(point, 1.0))).xyz;
}

// Returns 1 if the fragment is lit, and 0 if it is in shadow.
float getSunVisibility() {
    // A normal offset of a few texels prevents shadow acne.
    float warpScale = getWarpScale(playerToShadow(position));
    float texelSize = 2.0 * shadowDistance / float(shadowMapResolution) * warpScale;
    vec3 clip = playerToShadow(position + normal * texelSize * (2.0 + 10.0 * warpScale));
    float visibility = texture(shadowtex1, warpShadowClip(clip) * 0.5 + 0.5);
    return mix(visibility, 1.0, smoothstep(0.8, 1.0, length(position) / shadowDistance));
}
#endif

void main() {
    color = texture(gtexture, uv) * tint;
    if (color.a < 0.1) discard;
    color.rgb = mix(color.rgb, entityColor.rgb, entityColor.a);

    vec3 toLight = normalize(mat3(gbufferModelViewInverse) * shadowLightPosition);
    float direct = smoothstep(0.0, 0.2, dot(normal, toLight)) * (1.0 - rainStrength);
#ifdef SHADOWS
    direct *= getSunVisibility();
#endif

    // Shadows attenuate only sky light, so block light is unaffected.
    vec3 blockLight = texture(lightmap, vec2(lightUv.x, 1.0 / 32.0)).rgb;
    vec3 totalLight = texture(lightmap, lightUv).rgb;
    color.rgb *= mix(blockLight, totalLight, mix(SHADE_BRIGHTNESS, 1.0, direct));

    float fogDistance = max(length(position.xz), abs(position.y));
    color.rgb = mix(color.rgb, fogColor, smoothstep(fogStart, fogEnd, fogDistance));
}
