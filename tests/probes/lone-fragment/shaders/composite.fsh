#version 120
/* RENDERTARGETS: 3 */

void main() {
    gl_FragData[0] = vec4(gl_TexCoord[0].st, 0.4, 1.0) * gl_Color;
}
