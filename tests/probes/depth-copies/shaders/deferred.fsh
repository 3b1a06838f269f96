#version 330 compatibility
in vec2 uv;
uniform sampler2D depthtex0, depthtex1;
/* RENDERTARGETS: 4 */

void main() {
    gl_FragData[0] = vec4(texture(depthtex0, uv).r == texture(depthtex1, uv).r);
}
