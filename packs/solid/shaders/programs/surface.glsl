// Textured surfaces that the deferred pass lights: terrain, block entities, the hand and entities.

#include "/lib/settings.glsl"

#ifdef VERTEX
#include "/lib/vertex.glsl"

out vec4 tint;
out vec2 uv;
out vec2 lightLevels;
out vec3 normal;

void main() {
    gl_Position = projectionMatrix * getViewPosition();
    tint = vaColor;
    uv = getTextureCoordinate();
    lightLevels = getLightLevels();
    normal = normalMatrix * vaNormal;
}
#endif

#ifdef FRAGMENT
#include "/lib/gbuffer.glsl"

in vec4 tint;
in vec2 uv;
in vec2 lightLevels;
in vec3 normal;

uniform sampler2D gtexture;
uniform float alphaTestRef;
uniform vec4 entityColor;
uniform int entityId;

const int LIGHTNING = 1; // From entity.properties.

void main() {
    vec4 texel = texture(gtexture, uv);
    if (texel.a < alphaTestRef) discard;

    vec4 color = vec4(texel.rgb * tint.rgb, 1.0);
    uint id = ID.lit;

#ifdef TERRAIN
    color.a = tint.a; // Ambient occlusion, which only terrain has.
#endif

#ifdef ENTITY
    color.rgb = mix(color.rgb, entityColor.rgb, entityColor.a);
#ifdef GLOWING
    // Depth 0 always passes the depth test, so back faces must be discarded explicitly.
    if (!gl_FrontFacing) discard;
    gl_FragDepth = 0.0;
    id = ID.glowing;
#else
    // A blended pixel has the colors of two surfaces but only one normal, so the deferred pass cannot light it.
    color.a = texel.a * tint.a;
    if (tint.a < 0.99) id = ID.translucentEntity;
    // The game blends lightning additively. This pack uses alpha blending, so it needs a brighter color.
    if (entityId == LIGHTNING) color.rgb *= 2.5;
#endif
#endif

    writeSurface(color, normalize(normal), lightLevels, id);
}
#endif
