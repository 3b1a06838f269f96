#version 330 compatibility
uniform float alphaTestRef;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(1.0, alphaTestRef, 0.0, gl_FragCoord.x / 64.0);
    if (gl_FragCoord.y < 4.0) return;
    gl_FragData[0].b = 1.0;
}
