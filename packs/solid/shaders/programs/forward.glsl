// Forward lighting for the geometry after the deferred pass: water, glass, particles, weather and clouds.

#ifdef VERTEX
#include "/lib/vertex.glsl"

out vec4 tint;
out vec2 uv;
out vec2 lightLevels;
out vec3 position;

void main() {
    gl_Position = projectionMatrix * getViewPosition();
    position = getViewPosition().xyz;
    tint = vaColor;
    uv = getTextureCoordinate();
    lightLevels = getLightLevels();
}
#endif

#ifdef FRAGMENT
#include "/lib/fog.glsl"
#include "/lib/lighting.glsl"

in vec4 tint;
in vec2 uv;
in vec2 lightLevels;
in vec3 position;

uniform sampler2D gtexture;
uniform float alphaTestRef;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

void main() {
    vec4 color = texture(gtexture, uv);
    color.rgb *= tint.rgb;
#ifndef TERRAIN
    color.a *= tint.a; // On terrain, the vertex alpha is ambient occlusion instead of opacity.
#endif
    if (color.a < alphaTestRef) discard;

#ifdef CLOUDS
    outColor = vec4(color.rgb, color.a * (1.0 - smoothstep(200.0, 450.0, length(position))));
#else
    vec3 litColor = computeLighting(color.rgb, normalize(upPosition), lightLevels, 1.0, 0.6);
    outColor = vec4(mix(litColor, fogColor, getFogFactor(length(position))), color.a);
#endif
}
#endif
