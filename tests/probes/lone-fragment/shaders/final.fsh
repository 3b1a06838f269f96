#version 330 compatibility
// A fragment stage alone gets a vertex stage that passes on colour and texture coordinates. A vertex stage alone is no
// program.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3;

void main() {
    int lit = 0;
    for (int i = 0; i < 64 * 36; i++) lit += int(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).r == 1.0);
    int tinted = 0;
    for (int i = 0; i < 64 * 36; i++) tinted += int(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).g == 1.0);
    expect(1, within(texture(colortex3, uv), vec4(uv, 0.4, 1.0), 0.01));
    expect(2, lit > 50);
    expect(3, tinted > 20);
    gl_FragData[0] = verdict();
}
