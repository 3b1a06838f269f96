#version 120
uniform sampler2DShadow shadow;
/* RENDERTARGETS: 2,3 */

void main() {
    gl_FragData[0] = shadow2D(shadow, vec3(0.5, 0.5, 0.4));
    gl_FragData[1] = shadow2DLod(shadow, vec3(0.5, 0.5, 0.6), 0.0) + 0.2;
}
