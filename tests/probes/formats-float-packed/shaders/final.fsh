#version 330 compatibility
// Float and packed formats can all be drawn to, even RGB9_E5, which no driver need draw to.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex0, colortex1, colortex2, colortex3, colortex4, colortex5, colortex6, colortex7;
uniform sampler2D colortex8, colortex9, colortex10, colortex11, colortex12, colortex13, colortex14, colortex15;
/*
const int colortex0Format = R16F;
const int colortex1Format = RG16F;
const int colortex2Format = RGB16F;
const int colortex3Format = RGBA16F;
const int colortex4Format = R32F;
const int colortex5Format = RG32F;
const int colortex6Format = RGB32F;
const int colortex7Format = RGBA32F;
const int colortex8Format = R3_G3_B2;
const int colortex9Format = RGBA2;
const int colortex10Format = RGBA4;
const int colortex11Format = RGB5_A1;
const int colortex12Format = RGB565;
const int colortex13Format = RGB10_A2;
const int colortex14Format = R11F_G11F_B10F;
const int colortex15Format = RGB9_E5;
*/

void main() {
    expect(1, within(texture(colortex0, uv), vec4(1000.5, 0.0, 0.0, 1.0), 0.001));
    expect(2, within(texture(colortex1, uv), vec4(1000.5, -0.25, 0.0, 1.0), 0.001));
    expect(3, within(texture(colortex2, uv), vec4(1000.5, -0.25, 2.0, 1.0), 0.001));
    expect(4, within(texture(colortex3, uv), vec4(1000.5, -0.25, 2.0, 3.0), 0.001));
    expect(5, within(texture(colortex4, uv), vec4(100000.5, 0.0, 0.0, 1.0), 0.02));
    expect(6, within(texture(colortex5, uv), vec4(100000.5, -0.25, 0.0, 1.0), 0.02));
    expect(7, within(texture(colortex6, uv), vec4(100000.5, -0.25, 2.0, 1.0), 0.02));
    expect(8, within(texture(colortex7, uv), vec4(100000.5, -0.25, 2.0, 3.0), 0.02));
    expect(9, within(texture(colortex8, uv), vec4(1.0, 0.5714, 0.3333, 1.0), 0.02));
    expect(10, within(texture(colortex9, uv), vec4(1.0, 0.0, 0.3333, 0.6667), 0.01));
    expect(11, within(texture(colortex10, uv), vec4(1.0, 0.2, 0.4, 0.6), 0.01));
    expect(12, within(texture(colortex11, uv), vec4(1.0, 0.0, 0.2258, 1.0), 0.01));
    expect(13, within(texture(colortex12, uv), vec4(1.0, 0.1111, 0.2258, 1.0), 0.01));
    expect(14, within(texture(colortex13, uv), vec4(1.0, 0.0, 0.001, 0.3333), 0.0001));
    expect(15, within(texture(colortex14, uv), vec4(8.0, 0.0, 64.0, 1.0), 0.001));
    expect(16, within(texture(colortex15, uv), vec4(8.0, 0.5, 64.0, 1.0), 0.001));
    gl_FragData[0] = verdict();
}
