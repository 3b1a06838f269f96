#version 330 compatibility
// OptiFine has the standard macros, and none of Iris's.
#include "/check.glsl"
uniform int plain;

void main() {
    #if defined IS_IRIS || defined IRIS_VERSION || defined IRIS_TAG_SUPPORT
    expect(1, false);
    #endif
    #if defined IRIS_FEATURE_SSBO
    expect(2, false);
    #endif
    #if MC_VERSION < 11700 || MC_GL_VERSION < 450 || MC_RENDER_STAGE_ENTITIES <= MC_RENDER_STAGE_TERRAIN_SOLID
    expect(3, false);
    #endif
    expect(4, MC_HAND_DEPTH == 0.125);
    expect(5, plain == 1);
    gl_FragData[0] = verdict();
}
