#version 330 compatibility
in vec2 uv;
uniform sampler2D colortex4;
/* RENDERTARGETS: 4 */

void main() {
    gl_FragData[0] = texture(colortex4, uv) * 10.0 + 1.0;
}
