#version 330 compatibility
/* RENDERTARGETS: 0 */

void main() {
    gl_FragData[0] = vec4(1.0);
}
