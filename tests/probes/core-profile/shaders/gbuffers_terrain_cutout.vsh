#version 430 core
#include "/early.glsl"
#include "/check.glsl"
#include "/record.glsl"
in vec3 vaPosition, vaNormal, at_midBlock;
in vec4 vaColor;
in vec2 vaUV0, mc_midTexCoord;
in ivec2 vaUV2, mc_Entity;
uniform vec3 chunkOffset, cameraPosition;
uniform mat4 modelViewMatrix, modelViewMatrixInverse, projectionMatrix, projectionMatrixInverse, textureMatrix;
uniform mat4 gbufferModelView, gbufferProjection;
uniform mat3 normalMatrix;

void main() {
    vec4 player = vec4(vaPosition + chunkOffset, 1.0), probe = vec4(1.0, 2.0, 3.0, 1.0);
    gl_Position = projectionMatrix * modelViewMatrix * player;
    expect(1, within(gl_Position, gbufferProjection * gbufferModelView * player, 0.01));
    expect(2, within(modelViewMatrixInverse * modelViewMatrix * probe, probe, 0.001));
    expect(3, within(projectionMatrixInverse * projectionMatrix * probe, probe, 0.001));
    expect(4, distance(normalMatrix * vaNormal, mat3(gbufferModelView) * vaNormal) < 0.001);
    expect(5, vaUV2 == clamp(vaUV2, 0, 240) && vaColor.a == 1.0 && textureMatrix == mat4(1.0));
    if (mc_Entity.x == 1) {
        expect(6, distance(fract(player.xyz + cameraPosition + at_midBlock / twice(32.0)), vec3(0.5)) < 0.05);
        expect(7, abs(length(vaNormal) - 1.0) < 0.03 && vaUV0 != mc_midTexCoord);
        if (vaUV2.y == 240) seen[0] = 1;
    }
    if (failed != 0) fault = failed;
}
