#version 330 compatibility
uniform int renderStage;
flat in float squeeze;
/* RENDERTARGETS: 2 */

void main() {
    if (renderStage != MC_RENDER_STAGE_HAND_SOLID) discard;
    gl_FragData[0] = vec4(1.0, squeeze * 4.0, 0.0, 1.0);
}
