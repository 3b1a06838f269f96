#version 330 compatibility
/* RENDERTARGETS: 7 */
/* DRAWBUFFERS:6 */

void main() {
    gl_FragData[0] = vec4(0.8);
}
