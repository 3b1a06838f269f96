#version 330 compatibility
// Signed integer formats keep their own channels and range, and are sampled nearest.
#include "/check.glsl"
in vec2 uv;
uniform isampler2D colortex2, colortex3, colortex4, colortex5, colortex6, colortex7, colortex8, colortex9;
uniform isampler2D colortex10, colortex11, colortex12, colortex13;
/*
const int colortex2Format = R8I;
const int colortex3Format = RG8I;
const int colortex4Format = RGB8I;
const int colortex5Format = RGBA8I;
const int colortex6Format = R16I;
const int colortex7Format = RG16I;
const int colortex8Format = RGB16I;
const int colortex9Format = RGBA16I;
const int colortex10Format = R32I;
const int colortex11Format = RG32I;
const int colortex12Format = RGB32I;
const int colortex13Format = RGBA32I;
*/

void main() {
    expect(1, texture(colortex2, uv) == ivec4(-128, 0, 0, 1));
    expect(2, texture(colortex3, uv) == ivec4(-128, 127, 0, 1));
    expect(3, texture(colortex4, uv) == ivec4(-128, 127, 3, 1));
    expect(4, texture(colortex5, uv) == ivec4(-128, 127, 3, 4));
    expect(5, texture(colortex6, uv) == ivec4(-32768, 0, 0, 1));
    expect(6, texture(colortex7, uv) == ivec4(-32768, 32767, 0, 1));
    expect(7, texture(colortex8, uv) == ivec4(-32768, 32767, 3, 1));
    expect(8, texture(colortex9, uv) == ivec4(-32768, 32767, 3, 4));
    expect(9, texture(colortex10, uv) == ivec4(-2000000001, 0, 0, 1));
    expect(10, texture(colortex11, uv) == ivec4(-2000000001, 2000000001, 0, 1));
    expect(11, texture(colortex12, uv) == ivec4(-2000000001, 2000000001, 3, 1));
    expect(12, texture(colortex13, uv) == ivec4(-2000000001, 2000000001, 3, 4));
    gl_FragData[0] = verdict();
}
