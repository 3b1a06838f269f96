#version 330 compatibility
// dimension.properties, preprocessed, names the folder of each dimension.
#include "/check.glsl"
uniform bool hasSkylight;

void main() {
    expect(3, !hasSkylight);
    gl_FragData[0] = verdict();
}
