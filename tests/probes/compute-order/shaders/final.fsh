#version 430 compatibility
// Computes run in the frame's order, by letter, before their pass's draw; letters stop at a gap. Check N is step N.
// Needs exactly 3 frames.
#include "/check.glsl"
#include "/log.glsl"
uniform sampler2D shadowtex0;
const int shadowMapResolution = 16;

void main() {
    for (int i = 0; i < 3 * 13; i++) expect(i % 13 + 1, steps[i] == i % 13 + 1);
    expect(14, count == 3 * 13);
    expect(15, textureSize(shadowtex0, 0) == ivec2(16));
    gl_FragData[0] = verdict();
}
