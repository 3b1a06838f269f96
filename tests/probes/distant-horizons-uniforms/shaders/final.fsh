#version 430 compatibility
// Without Distant Horizons, Iris still sets the mod's uniforms, and binds no texture to its depth samplers.
#include "/check.glsl"
uniform int dhRenderDistance;
uniform float dhNearPlane, dhFarPlane, lodRange;
uniform mat4 dhProjection, dhProjectionInverse, dhPreviousProjection, gbufferProjection, gbufferProjectionInverse;
uniform sampler2D dhDepthTex0;

void main() {
    expect(1, dhRenderDistance == 3 && dhNearPlane == 0.01 && dhFarPlane == 0.01);
    expect(2, dhProjection == gbufferProjection && dhPreviousProjection == gbufferProjection);
    expect(3, dhProjectionInverse == gbufferProjectionInverse);
    expect(4, abs(lodRange - 48.01) < 0.0001);
    expect(5, texture(dhDepthTex0, vec2(0.5, 0.99)).rgb == vec3(0.0));
    gl_FragData[0] = verdict();
}
