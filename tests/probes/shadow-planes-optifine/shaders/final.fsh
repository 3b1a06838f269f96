#version 330 compatibility
// OptiFine's shadow camera is 100 blocks from the player, with planes at 0.05 and 256 whatever the pack declares.
#include "/check.glsl"
const float shadowNearPlane = -1.0;
const float shadowFarPlane = -1.0;
const float shadowIntervalSize = 0.0;
uniform mat4 shadowModelView, shadowProjection;

void main() {
    expect(1, within(shadowModelView[3], vec4(0.0, 0.0, -100.0, 1.0), 0.0001));
    expect(2, abs((shadowProjection * vec4(0.0, 0.0, -0.05, 1.0)).z + 1.0) < 0.0001);
    expect(3, abs((shadowProjection * vec4(0.0, 0.0, -256.0, 1.0)).z - 1.0) < 0.0001);
    gl_FragData[0] = verdict();
}
