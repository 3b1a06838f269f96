#version 330 compatibility
// Declared shadow planes are measured from the player, and -1 puts a plane at the render distance.
#include "/check.glsl"
const float shadowNearPlane = -1.0;
const float shadowFarPlane = 80.0;
const float shadowIntervalSize = 0.0;
uniform mat4 shadowModelView, shadowProjection;

void main() {
    expect(1, within(shadowModelView[3], vec4(0.0, 0.0, 0.0, 1.0), 0.0001));
    expect(2, abs((shadowProjection * vec4(0.0, 0.0, 48.0, 1.0)).z + 1.0) < 0.0001);
    expect(3, abs((shadowProjection * vec4(0.0, 0.0, -80.0, 1.0)).z - 1.0) < 0.0001);
    gl_FragData[0] = verdict();
}
