#version 330 compatibility
// gl_Fog holds the fog uniforms, and gl_FogFragCoord and gl_FrontColor reach the fragment stage. Checks 1 to 6 are in
// the terrain program.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2;
uniform int fogMode, fogShape;

void main() {
    int fault = int(round(texture(colortex2, uv).g * 255.0));
    expect(fault, fault == 0);
    int drawn = 0;
    for (int i = 0; i < 64 * 36; i++) drawn += int(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).r == 1.0);
    expect(7, drawn > 200);
    expect(8, fogMode == 0 && fogShape == -1);
    gl_FragData[0] = verdict();
}
