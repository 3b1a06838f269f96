#version 400 compatibility
flat in int copy;
/* RENDERTARGETS: 0 */

void main() {
    gl_FragData[0] = vec4(0.2 + 0.2 * float(copy));
}
