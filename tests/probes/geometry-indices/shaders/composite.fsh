#version 410 compatibility
in vec3 copied;
in vec4 kept;
/* RENDERTARGETS: 2,3 */

void main() {
    gl_FragData[0] = vec4(copied, 1.0);
    gl_FragData[1] = kept;
}
