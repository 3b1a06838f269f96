// Geometry with no texture: leashes, which are lit, and chunk borders, which are not.

#include "/lib/settings.glsl"

#ifdef VERTEX
#include "/lib/vertex.glsl"

out vec4 tint;
out vec2 lightLevels;

void main() {
    gl_Position = projectionMatrix * getViewPosition();
    tint = vaColor;
    lightLevels = getLightLevels();
}
#endif

#ifdef FRAGMENT
#include "/lib/gbuffer.glsl"

in vec4 tint;
in vec2 lightLevels;

uniform int renderStage;
uniform vec3 upPosition;

void main() {
    if (renderStage == MC_RENDER_STAGE_DEBUG) {
        writeUnlit(tint);
    } else {
        // A leash has no normals, so it is lit as if it faced up.
        writeSurface(vec4(tint.rgb, 1.0), normalize(upPosition), lightLevels, ID.lit);
    }
}
#endif
