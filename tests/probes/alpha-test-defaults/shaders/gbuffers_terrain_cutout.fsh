#version 330 compatibility
uniform float alphaTestRef;
/* RENDERTARGETS: 3 */

void main() {
    gl_FragData[0] = vec4(1.0, alphaTestRef, 0.0, int(gl_FragCoord.x) % 2 == 0 ? 0.05 : 0.2);
}
