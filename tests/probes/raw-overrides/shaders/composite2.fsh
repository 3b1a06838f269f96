#version 330 compatibility
uniform sampler1D colortex4;
/* RENDERTARGETS: 3 */

void main() {
    gl_FragData[0] = texture(colortex4, 0.5);
}
