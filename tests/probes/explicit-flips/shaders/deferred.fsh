#version 330 compatibility
/* RENDERTARGETS: 6,7,9 */

void main() {
    gl_FragData[0] = vec4(1.0);
    gl_FragData[1] = vec4(1.0);
    gl_FragData[2] = vec4(1.0);
}
