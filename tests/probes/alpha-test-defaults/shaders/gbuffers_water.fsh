#version 330 compatibility
uniform float alphaTestRef;
layout(location = 0) out vec4 color;
/* RENDERTARGETS: 5 */

void main() {
    color = vec4(1.0, alphaTestRef, 0.0, 0.05);
}
