#version 330 compatibility
/* RENDERTARGETS: 4 */

void main() {
    gl_FragData[0] = vec4(1.0);
}
