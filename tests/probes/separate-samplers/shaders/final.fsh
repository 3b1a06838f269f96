#version 330 compatibility
// One program reads a shadow map both raw and, under its HW name, compared. Casters lie at depth 0.5.
#include "/check.glsl"
const int shadowMapResolution = 64;
const float shadowDistance = 16.0;
const bool shadowHardwareFiltering = true;
uniform sampler2D shadowtex0, shadowtex1;
uniform sampler2DShadow shadowtex0HW, shadowtex1HW;

void main() {
    expect(1, abs(texture(shadowtex0, vec2(0.5)).r - 0.5) < 0.01);
    expect(2, texture(shadowtex0HW, vec3(0.5, 0.5, 0.4)) == 1.0 && texture(shadowtex0HW, vec3(0.5, 0.5, 0.6)) == 0.0);
    expect(3, abs(texture(shadowtex1, vec2(0.5)).r - 0.5) < 0.01);
    expect(4, texture(shadowtex1HW, vec3(0.5, 0.5, 0.4)) == 1.0 && texture(shadowtex1HW, vec3(0.5, 0.5, 0.6)) == 0.0);
    gl_FragData[0] = verdict();
}
