#version 330 compatibility
// A sampler may be named `texture` in a stage that also calls texture(), and alongside `gcolor`, its alias.
#include "/check.glsl"
uniform sampler2D colortex2;

void main() {
    int drawn = 0;
    for (int i = 0; i < 64 * 36; i++) drawn += int(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).r);
    expect(1, drawn > 200);
    gl_FragData[0] = verdict();
}
