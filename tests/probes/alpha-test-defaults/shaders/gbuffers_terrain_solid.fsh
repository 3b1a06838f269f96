#version 330 compatibility
uniform float alphaTestRef;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(1.0, alphaTestRef, 0.0, 0.05);
}
