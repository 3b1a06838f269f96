#version 330 compatibility
in vec2 uv;
uniform sampler2D colortex4;
/* RENDERTARGETS: 4,5 */

void main() {
    gl_FragData[0] = vec4(0.4);
    gl_FragData[1] = texture(colortex4, uv);
}
