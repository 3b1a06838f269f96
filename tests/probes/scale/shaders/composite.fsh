#version 330 compatibility
in vec2 uv;
uniform float viewWidth;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(uv, viewWidth / 128.0, 1.0);
}
