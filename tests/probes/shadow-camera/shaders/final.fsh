#version 330 compatibility
// The shadow camera follows the tilted sun, and snaps to a grid of shadowIntervalSize.
#include "/check.glsl"
const float sunPathRotation = -40.0;
const float shadowDistance = 32.0;
uniform mat4 shadowModelView, shadowModelViewInverse, shadowProjection, shadowProjectionInverse;

void main() {
    mat4 rows = transpose(shadowModelView);
    vec4 probe = vec4(1.0, 2.0, 3.0, 1.0);
    expect(1, within(rows[0], vec4(0.4633, -0.6789, -0.5696, -0.1334), 0.001));
    expect(2, within(rows[1], vec4(0.0, 0.6428, -0.7660, 0.4447), 0.001));
    expect(3, within(rows[2], vec4(0.8862, 0.3549, 0.2978, -2.469), 0.002));
    expect(4, within(shadowProjection * vec4(32.0, -16.0, 0.0, 1.0), vec4(1.0, -0.5, -0.218512, 1.0), 0.0001));
    expect(5, within(shadowModelViewInverse * (shadowModelView * probe), probe, 0.001));
    expect(6, within(shadowProjectionInverse * (shadowProjection * probe), probe, 0.001));
    gl_FragData[0] = verdict();
}
