#version 330 compatibility
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(0.2);
}
