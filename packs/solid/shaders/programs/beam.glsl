// A beacon beam: an opaque core, and a translucent shell of which only the back faces are drawn.

#include "/lib/settings.glsl"

#ifdef VERTEX
#include "/lib/vertex.glsl"

out vec4 tint;
out vec2 uv;

void main() {
    gl_Position = projectionMatrix * getViewPosition();
    tint = vaColor;
    uv = getTextureCoordinate();
}
#endif

#ifdef FRAGMENT
#include "/lib/gbuffer.glsl"

in vec4 tint;
in vec2 uv;

uniform sampler2D gtexture;

void main() {
    writeUnlit(texture(gtexture, uv) * tint);
}
#endif
