// The vertex stage of the geometry in the camera's view. The including file defines TERRAIN for blocks.

#include "/lib/common.glsl"
#ifdef TERRAIN
#include "/lib/wind.glsl"
#endif

out vec2 uv, lightLevels;
out vec4 tint;
out vec3 position;
flat out vec3 normal;
flat out int id;

void main() {
    position = viewToPlayer((gl_ModelViewMatrix * gl_Vertex).xyz);
    normal = mat3(gbufferModelViewInverse) * normalize(gl_NormalMatrix * gl_Normal);
    uv = (gl_TextureMatrix[0] * gl_MultiTexCoord0).xy;
    // Iris raises the light coordinate of unlit terrain from 0 to 8, so treat 8 as unlit.
    lightLevels = step(8.5, gl_MultiTexCoord1.xy) * min(gl_MultiTexCoord1.xy / 240.0, 1.0);
    tint = gl_Color;
#ifdef TERRAIN
    id = getBlockId();
    // Darken the base of a plant to approximate self-shadowing.
    if (isPlant()) tint.rgb *= mix(0.7, 1.3, saturate(getStemHeight()));
    position += getWindOffset(position);
    gl_Position = gl_ProjectionMatrix * (gbufferModelView * vec4(position, 1.0));
#else
    id = 0;
    gl_Position = ftransform();
#endif
}
