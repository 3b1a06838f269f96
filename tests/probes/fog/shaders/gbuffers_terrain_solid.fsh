#version 120
#include "/check.glsl"
uniform float far, fogStart, fogEnd;
uniform vec3 fogColor;
uniform int fogMode;
/* RENDERTARGETS: 2 */

void main() {
    expect(1, far == 64.0 && gl_Fog.end == far && abs(gl_Fog.start - 57.6) < 0.01);
    expect(2, abs(gl_Fog.scale - 1.0 / 6.4) < 0.001);
    expect(3, fogColor.b > 0.9 && distance(gl_Fog.color.rgb, fogColor) < 0.001);
    expect(4, fogStart == gl_Fog.start && fogEnd == gl_Fog.end && fogMode == 9729 && gl_Fog.density == 0.0);
    expect(5, abs(gl_FogFragCoord - 7.0) < 0.001);
    expect(6, within(gl_Color, vec4(0.2, 0.4, 0.6, 0.8), 0.001));
    gl_FragData[0] = vec4(1.0, float(failed) / 255.0, 0.0, 1.0);
}
