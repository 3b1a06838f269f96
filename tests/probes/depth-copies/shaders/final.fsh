#version 330 compatibility
// depthtex1 lacks translucents and depthtex2 the hand too, whose depth is squeezed by MC_HAND_DEPTH.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3, colortex4, depthtex0, depthtex1, depthtex2;
uniform float centerDepthSmooth;

void main() {
    float whole = texture(depthtex0, uv).r, opaque = texture(depthtex1, uv).r, world = texture(depthtex2, uv).r;
    vec4 hand = texelFetch(colortex2, ivec2(gl_FragCoord.xy), 0);
    bool water = texelFetch(colortex3, ivec2(gl_FragCoord.xy), 0).r == 1.0;
    expect(1, water ? whole <= opaque : whole == opaque);
    expect(2, hand.r == 1.0 ? abs(opaque - 0.5) <= 0.0625 && world > 0.5625 : opaque == world);
    expect(3, hand.r == 0.0 || abs(hand.g - MC_HAND_DEPTH * 4.0) < 0.01);
    expect(4, texture(colortex4, uv).r == 1.0);

    int hands = 0, waters = 0;
    for (int i = 0; i < 64 * 36; i++) {
        ivec2 pixel = ivec2(i % 64, i / 64);
        hands += int(texelFetch(colortex2, pixel, 0).r);
        waters += int(texelFetch(depthtex0, pixel, 0).r < texelFetch(depthtex1, pixel, 0).r);
    }
    expect(5, hands > 4);
    expect(6, waters > 20);

    float miss = 1.0;
    for (int i = 0; i < 4; i++) {
        miss = min(miss, abs(centerDepthSmooth - texelFetch(depthtex2, ivec2(31 + i % 2, 17 + i / 2), 0).r));
    }
    expect(7, miss < 0.0002);
    gl_FragData[0] = verdict();
}
