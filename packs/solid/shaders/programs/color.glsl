// Geometry that writes only the color buffer: the sky, eyes, glint and cracks.

#ifdef VERTEX
#include "/lib/vertex.glsl"

out vec4 tint;
out vec2 uv;
out vec3 position;

void main() {
    gl_Position = projectionMatrix * getViewPosition();
    position = getViewPosition().xyz;
    tint = vaColor;
    uv = getTextureCoordinate();
}
#endif

#ifdef FRAGMENT
in vec4 tint;
in vec2 uv;
in vec3 position;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

#ifdef SKY
uniform int renderStage;
uniform int isEyeInWater;
uniform vec3 skyColor;
uniform vec3 fogColor;
uniform vec3 upPosition;

void main() {
    if (renderStage == MC_RENDER_STAGE_STARS || renderStage == MC_RENDER_STAGE_SUNSET) {
        outColor = tint;
    } else {
        float height = isEyeInWater == 0 ? dot(normalize(position), normalize(upPosition)) : 0.0;
        outColor = vec4(mix(fogColor, skyColor, smoothstep(0.0, 0.45, height)), 1.0);
    }
}
#else
uniform sampler2D gtexture;
uniform float alphaTestRef;

void main() {
    outColor = texture(gtexture, uv) * tint;
    if (outColor.a < alphaTestRef) discard;
}
#endif
#endif
