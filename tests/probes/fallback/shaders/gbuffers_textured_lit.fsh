#version 330 compatibility
uniform int renderStage;
/* RENDERTARGETS: 2 */

void main() {
    gl_FragData[0] = vec4(0.9, 0.9, 0.9, float(128 + renderStage) / 255.0);
}
