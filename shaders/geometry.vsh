#version 330 compatibility
// The fallback for geometry that has no program in the pack. It reproduces the game's rendering.

out vec4 tint;
out vec2 uv, lightUv;
out vec3 playerPosition;

uniform mat4 gbufferModelViewInverse;

void main() {
    gl_Position = ftransform();
    tint = gl_Color;
    uv = (gl_TextureMatrix[0] * gl_MultiTexCoord0).xy;
    lightUv = (gl_TextureMatrix[1] * gl_MultiTexCoord1).xy;
    playerPosition = (gbufferModelViewInverse * gl_ModelViewMatrix * gl_Vertex).xyz;
}
