#version 330 compatibility
// A geometry stage gets terrain as counter-clockwise triangles, with the loader's matrices. In the shadow pass, two
// invocations each fill half the map.
#include "/check.glsl"
in vec2 uv;
const int shadowMapResolution = 64;
const float shadowDistance = 16.0;
uniform sampler2D colortex2, shadowcolor0, shadowtex0;

void main() {
    int drawn = 0;
    for (int i = 0; i < 64 * 36; i++) drawn += int(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).r == 1.0);
    expect(1, drawn > 100);
    expect(2, abs(texture(colortex2, uv).g - texture(colortex2, uv).r) < 0.03);
    expect(3, abs(texelFetch(shadowcolor0, ivec2(16, 32), 0).r - 0.2) < 0.01);
    expect(4, abs(texelFetch(shadowcolor0, ivec2(48, 32), 0).r - 0.4) < 0.01);
    expect(5, texelFetch(shadowtex0, ivec2(48, 32), 0).r < 1.0);
    gl_FragData[0] = verdict();
}
