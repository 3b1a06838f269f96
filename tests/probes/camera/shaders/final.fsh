#version 330 compatibility
// The camera uniforms, facing east and 30 degrees down at sunrise. A still camera is where it was a frame ago.
#include "/check.glsl"
uniform mat4 gbufferModelView, gbufferPreviousModelView, gbufferProjection, gbufferPreviousProjection;
uniform vec3 cameraPosition, previousCameraPosition, cameraPositionFract, upPosition, sunPosition;
uniform ivec3 cameraPositionInt;
uniform float near, far, eyeAltitude, aspectRatio;

void main() {
    mat4 rows = transpose(gbufferModelView);
    expect(1, within(rows[0], vec4(0.0, 0.0, 1.0, 0.0), 0.001) && within(rows[1], vec4(0.5, 0.866, 0.0, 0.0), 0.001));
    expect(2, distance(upPosition, vec3(0.0, 86.603, 50.0)) < 0.01);
    expect(3, distance(sunPosition, vec3(0.0, 67.464, -73.814)) < 0.01);
    expect(4, near == 0.05 && far == 128.0 && abs(aspectRatio - 16.0 / 9.0) < 0.001);
    expect(5, abs(gbufferProjection[2][2] + 1.000195) < 0.00001 && abs(gbufferProjection[3][2] + 0.10001) < 0.00001);
    expect(6, cameraPosition == vec3(-3.25, 64.5, 10.0) && eyeAltitude == 64.5);
    expect(7, cameraPositionInt == ivec3(-4, 64, 10) && cameraPositionFract == vec3(0.75, 0.5, 0.0));
    expect(8, previousCameraPosition == cameraPosition);
    expect(9, gbufferPreviousModelView == gbufferModelView && gbufferPreviousProjection == gbufferProjection);
    gl_FragData[0] = verdict();
}
