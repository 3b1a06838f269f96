#version 430 compatibility
#include "/record.glsl"
uniform float far, fogStart, fogEnd;
uniform int fogMode, fogShape, renderStage;

void main() {
    gl_Position = ftransform();
    float expectedStart = far - 4.0;
    if (renderStage >= MC_RENDER_STAGE_SKY && renderStage <= MC_RENDER_STAGE_VOID) expectedStart = 0.0;
    if (renderStage == MC_RENDER_STAGE_STARS) expectedStart = uintBitsToFloat(0x7F7FFFFFu);
    if (fogStart != expectedStart || gl_Fog.start != expectedStart) fault = 1;
    if (fogEnd != far || fogMode != 9729 || fogShape != 1) fault = 2;
    seen[renderStage] = 1;
}
