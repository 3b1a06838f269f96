// Renders the shadow map.

#ifdef VERTEX
#include "/lib/vertex.glsl"
#include "/lib/distort.glsl"

out vec2 uv;

void main() {
    gl_Position = vec4(distortShadowClip((projectionMatrix * getViewPosition()).xyz), 1.0);
    uv = getTextureCoordinate();
}
#endif

#ifdef FRAGMENT
in vec2 uv;

uniform sampler2D gtexture;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

void main() {
    outColor = texture(gtexture, uv);
    if (outColor.a < 0.1) discard;
}
#endif
