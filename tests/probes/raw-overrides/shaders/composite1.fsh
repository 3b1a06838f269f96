#version 330 compatibility
uniform sampler3D colortex4;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = texture(colortex4, vec3(0.5));
}
