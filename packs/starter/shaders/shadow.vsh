#version 330 compatibility
// Renders the shadow map, from the direction of the sun or the moon.

#include "/lib/shadow.glsl"

out vec2 uv;

void main() {
    gl_Position = vec4(warpShadowClip(ftransform().xyz), 1.0);
    uv = (gl_TextureMatrix[0] * gl_MultiTexCoord0).xy;
}
