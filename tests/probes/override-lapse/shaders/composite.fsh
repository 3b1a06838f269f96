#version 330 compatibility
in vec2 uv;
uniform sampler2D gaux1;
/* RENDERTARGETS: 7 */

void main() {
    gl_FragData[0] = texture(gaux1, uv);
}
