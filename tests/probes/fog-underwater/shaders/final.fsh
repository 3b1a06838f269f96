#version 430 compatibility
// Under water, the biome's fog colour is scaled until its largest channel is 1.
#include "/check.glsl"
uniform int isEyeInWater;
uniform vec3 fogColor;

void main() {
    expect(1, isEyeInWater == 1);
    expect(2, abs(max(fogColor.r, max(fogColor.g, fogColor.b)) - 1.0) < 0.0001);
    gl_FragData[0] = verdict();
}
