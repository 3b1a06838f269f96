#version 330 compatibility
// OptiFine reads settings from KEY:value comments, and makes colortex1 RGBA32F for a pack that declares gdepth.
#include "/check.glsl"
uniform sampler2D shadow, gdepth, gaux4;
uniform mat4 shadowProjection;

void main() {
    expect(1, textureSize(shadow, 0) == ivec2(128));
    expect(2, abs(shadowProjection[0][0] - 1.0 / 40.0) < 0.0001);
    expect(3, texelFetch(gaux4, ivec2(0), 0) == vec4(-1234.5));
    expect(4, texelFetch(gdepth, ivec2(0), 0) == vec4(-1234.5));
    gl_FragData[0] = verdict();
}
