#version 330 compatibility
// GLSL sees a macro for each supported optional flag alone; shaders.properties sees every supported flag.
#include "/check.glsl"
uniform int supported;

void main() {
    #if !defined IRIS_FEATURE_CUSTOM_IMAGES
    expect(1, false);
    #endif
    #if defined IRIS_FEATURE_NO_SUCH_FEATURE
    expect(2, false);
    #endif
    #if defined IRIS_FEATURE_SSBO || defined IRIS_FEATURE_COMPUTE_SHADERS
    expect(3, false);
    #endif
    expect(4, supported == 1);
    gl_FragData[0] = verdict();
}
