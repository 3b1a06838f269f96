#version 400 compatibility
in float added, carried;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(1.0, added, carried, 1.0);
}
