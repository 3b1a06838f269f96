#version 330 compatibility
flat in float facing;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(1.0, facing, 0.0, 1.0);
}
