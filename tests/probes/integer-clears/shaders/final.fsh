#version 330 compatibility
// An integer buffer is cleared to the bits of its float clear colour.
#include "/check.glsl"
in vec2 uv;
uniform usampler2D colortex2, colortex4;
uniform isampler2D colortex3;
/*
const int colortex2Format = RG32UI;
const int colortex3Format = R32I;
const int colortex4Format = RGBA8UI;
*/
const vec4 colortex2ClearColor = vec4(1.0, 0.5, 0.0, 0.0);
const vec4 colortex3ClearColor = vec4(-2.0, 0.0, 0.0, 0.0);

void main() {
    expect(1, texture(colortex2, uv).rg == floatBitsToUint(vec2(1.0, 0.5)));
    expect(2, texture(colortex3, uv).r == floatBitsToInt(-2.0));
    expect(3, texture(colortex4, uv) == uvec4(0u));
    gl_FragData[0] = verdict();
}
