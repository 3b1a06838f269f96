// The vertex stage of terrain and entities.

uniform mat4 gbufferModelViewInverse;

out vec4 tint;
out vec2 uv;
out vec2 lightUv;
// `position` and `normal` are in player space: world space with the player at the origin.
out vec3 position;
out vec3 normal;

void main() {
    gl_Position = ftransform();
    tint = gl_Color;
    uv = (gl_TextureMatrix[0] * gl_MultiTexCoord0).xy;
    lightUv = (gl_TextureMatrix[1] * gl_MultiTexCoord1).xy;
    position = (gbufferModelViewInverse * (gl_ModelViewMatrix * gl_Vertex)).xyz;
    normal = mat3(gbufferModelViewInverse) * (gl_NormalMatrix * gl_Normal);
}
