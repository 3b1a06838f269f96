#version 330 compatibility
// Unsigned integer formats keep their own channels and range, and are sampled nearest.
#include "/check.glsl"
in vec2 uv;
uniform usampler2D colortex2, colortex3, colortex4, colortex5, colortex6, colortex7, colortex8, colortex9;
uniform usampler2D colortex10, colortex11, colortex12, colortex13, colortex14;
/*
const int colortex2Format = R8UI;
const int colortex3Format = RG8UI;
const int colortex4Format = RGB8UI;
const int colortex5Format = RGBA8UI;
const int colortex6Format = R16UI;
const int colortex7Format = RG16UI;
const int colortex8Format = RGB16UI;
const int colortex9Format = RGBA16UI;
const int colortex10Format = R32UI;
const int colortex11Format = RG32UI;
const int colortex12Format = RGB32UI;
const int colortex13Format = RGBA32UI;
const int colortex14Format = RGB10_A2UI;
*/

void main() {
    expect(1, texture(colortex2, uv) == uvec4(255u, 0u, 0u, 1u));
    expect(2, texture(colortex3, uv) == uvec4(255u, 2u, 0u, 1u));
    expect(3, texture(colortex4, uv) == uvec4(255u, 2u, 3u, 1u));
    expect(4, texture(colortex5, uv) == uvec4(255u, 2u, 3u, 4u));
    expect(5, texture(colortex6, uv) == uvec4(65535u, 0u, 0u, 1u));
    expect(6, texture(colortex7, uv) == uvec4(65535u, 2u, 0u, 1u));
    expect(7, texture(colortex8, uv) == uvec4(65535u, 2u, 3u, 1u));
    expect(8, texture(colortex9, uv) == uvec4(65535u, 2u, 3u, 4u));
    expect(9, texture(colortex10, uv) == uvec4(4000000001u, 0u, 0u, 1u));
    expect(10, texture(colortex11, uv) == uvec4(4000000001u, 2u, 0u, 1u));
    expect(11, texture(colortex12, uv) == uvec4(4000000001u, 2u, 3u, 1u));
    expect(12, texture(colortex13, uv) == uvec4(4000000001u, 2u, 3u, 4u));
    expect(13, texture(colortex14, uv) == uvec4(1023u, 2u, 512u, 3u));
    gl_FragData[0] = verdict();
}
