#version 330 compatibility
// Normalized formats keep their own channels, range and precision. Missing channels read (0, 0, 1).
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex0, colortex1, colortex2, colortex3, colortex4, colortex5, colortex6, colortex7;
uniform sampler2D colortex8, colortex9, colortex10, colortex11, colortex12, colortex13, colortex14, colortex15;
/*
const int colortex0Format = R8;
const int colortex1Format = RG8;
const int colortex2Format = RGB8;
const int colortex3Format = RGBA8;
const int colortex4Format = R16;
const int colortex5Format = RG16;
const int colortex6Format = RGB16;
const int colortex7Format = RGBA16;
const int colortex8Format = R8_SNORM;
const int colortex9Format = RG8_SNORM;
const int colortex10Format = RGB8_SNORM;
const int colortex11Format = RGBA8_SNORM;
const int colortex12Format = R16_SNORM;
const int colortex13Format = RG16_SNORM;
const int colortex14Format = RGB16_SNORM;
const int colortex15Format = RGBA16_SNORM;
*/

void main() {
    expect(1, within(texture(colortex0, uv), vec4(0.30196, 0.0, 0.0, 1.0), 0.0001));
    expect(2, within(texture(colortex1, uv), vec4(0.30196, 0.0, 0.0, 1.0), 0.0001));
    expect(3, within(texture(colortex2, uv), vec4(0.30196, 0.0, 1.0, 1.0), 0.0001));
    expect(4, within(texture(colortex3, uv), vec4(0.30196, 0.0, 1.0, 0.25098), 0.0001));
    expect(5, within(texture(colortex4, uv), vec4(0.3012, 0.0, 0.0, 1.0), 0.0001));
    expect(6, within(texture(colortex5, uv), vec4(0.3012, 0.0, 0.0, 1.0), 0.0001));
    expect(7, within(texture(colortex6, uv), vec4(0.3012, 0.0, 1.0, 1.0), 0.0001));
    expect(8, within(texture(colortex7, uv), vec4(0.3012, 0.0, 1.0, 0.25), 0.0001));
    expect(9, within(texture(colortex8, uv), vec4(0.29921, 0.0, 0.0, 1.0), 0.0001));
    expect(10, within(texture(colortex9, uv), vec4(0.29921, -0.40157, 0.0, 1.0), 0.0001));
    expect(11, within(texture(colortex10, uv), vec4(0.29921, -0.40157, 1.0, 1.0), 0.0001));
    expect(12, within(texture(colortex11, uv), vec4(0.29921, -0.40157, 1.0, 0.25197), 0.0001));
    expect(13, within(texture(colortex12, uv), vec4(0.30119, 0.0, 0.0, 1.0), 0.0001));
    expect(14, within(texture(colortex13, uv), vec4(0.30119, -0.40001, 0.0, 1.0), 0.0001));
    expect(15, within(texture(colortex14, uv), vec4(0.30119, -0.40001, 1.0, 1.0), 0.0001));
    expect(16, within(texture(colortex15, uv), vec4(0.30119, -0.40001, 1.0, 0.25001), 0.0001));
    gl_FragData[0] = verdict();
}
