#version 330 compatibility
// The macros that Iris defines, and some that it does not.
#include "/check.glsl"

void main() {
    #if IRIS_VERSION < 10800 || IRIS_TAG_SUPPORT != 2 || !defined IRIS_HAS_TRANSLUCENCY_SORTING
    expect(1, false);
    #endif
    #if !defined MC_NORMAL_MAP || !defined MC_SPECULAR_MAP
    expect(2, false);
    #endif
    #if defined MC_OS_LINUX + defined MC_OS_WINDOWS + defined MC_OS_MAC + defined MC_OS_OTHER != 1
    expect(3, false);
    #endif
    #if !defined MC_GL_ARB_compute_shader
    expect(4, false);
    #endif
    #if defined DISTANT_HORIZONS || defined MC_OLD_LIGHTING
    expect(5, false);
    #endif
    #if CAT_PLAINS != 5 || CAT_NETHER != 16 || PPT_SNOW != 2 || BIOME_DESERT == BIOME_CHERRY_GROVE
    expect(6, false);
    #endif
    #if MC_RENDER_STAGE_TERRAIN_CUTOUT != 10 || MC_RENDER_STAGE_HAND_TRANSLUCENT != 23
    expect(7, false);
    #endif
    expect(8, MC_RENDER_QUALITY == 1.0 && MC_SHADOW_QUALITY == 1.0);
    gl_FragData[0] = verdict();
}
