// Lights the G-buffer. The geometry id selects which pixels are lit.

#include "/lib/settings.glsl"

#ifdef VERTEX
in vec3 vaPosition;

out vec2 uv;

void main() {
    uv = vaPosition.xy;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
#include "/lib/distort.glsl"
#include "/lib/fog.glsl"
#include "/lib/lighting.glsl"

in vec2 uv;

uniform sampler2D colortex0;
uniform sampler2D colortex1;
uniform sampler2D colortex2;
uniform usampler2D colortex3;
uniform sampler2D depthtex0;
uniform sampler2DShadow shadowtex0;

uniform mat4 gbufferProjectionInverse;
uniform mat4 gbufferModelViewInverse;
uniform mat4 shadowModelView;
uniform mat4 shadowProjection;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

// The game compresses the hand's depth to below this value.
const float HAND_DEPTH = 0.56;

vec3 toShadowClip(vec3 position) {
    return (shadowProjection * (shadowModelView * (gbufferModelViewInverse * vec4(position, 1.0)))).xyz;
}

float getSunVisibility(vec3 position, vec3 normal) {
    // A normal offset of a few texels prevents shadow acne.
    float distortion = getDistortionFactor(toShadowClip(position).xy);
    float texelSize = 2.0 * shadowDistance / float(shadowMapResolution) * distortion * distortion / 0.15;
    vec3 shadowCoord = distortShadowClip(toShadowClip(position + normal * (0.02 + 1.5 * texelSize))) * 0.5 + 0.5;

    float visibility = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec2 offset = (vec2(corner % 2, corner / 2) - 0.5) / float(shadowMapResolution);
        visibility += 0.25 * texture(shadowtex0, shadowCoord + vec3(offset, 0.0));
    }
    return mix(visibility, 1.0, smoothstep(0.7, 0.9, length(position) / shadowDistance));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 color = texelFetch(colortex0, pixel, 0);
    uint id = texelFetch(colortex3, pixel, 0).r;

    if (id == ID.lit || id == ID.glowing) {
        vec3 normal = texelFetch(colortex1, pixel, 0).xyz;
        vec2 lightLevels = texelFetch(colortex2, pixel, 0).xy;
        float depth = texelFetch(depthtex0, pixel, 0).r;
        vec4 unprojected = gbufferProjectionInverse * vec4(vec3(uv, depth) * 2.0 - 1.0, 1.0);
        vec3 position = unprojected.xyz / unprojected.w;

        // The depth of the hand and of glowing entities does not give their position, so they receive no shadows.
        float directFactor = getDiffuseFactor(normal);
        if (depth > HAND_DEPTH) directFactor *= getSunVisibility(position, normal);

        color.rgb = computeLighting(color.rgb, normal, lightLevels, color.a, directFactor);
        color.rgb = mix(color.rgb, fogColor, getFogFactor(length(position)));
    }
    outColor = vec4(color.rgb, 1.0);
}
#endif
