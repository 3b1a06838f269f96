#version 330 compatibility
// program.*.enabled is a condition on switches, true if unknown or malformed. Its name includes the folder.
#include "/check.glsl"
in vec2 uv;
#define ON
//#define OFF
uniform sampler2D colortex2, colortex3, colortex4, colortex5, colortex6;

void main() {
    expect(1, texture(colortex2, uv).r == 1.0);
    expect(2, texture(colortex3, uv).r == 0.0);
    expect(3, texture(colortex4, uv).r == 1.0);
    expect(4, texture(colortex5, uv).r == 1.0);
    expect(5, texture(colortex6, uv).r == 1.0);
    #ifndef ON
    expect(6, false);
    #endif
    #ifdef OFF
    expect(7, false);
    #endif
    gl_FragData[0] = verdict();
}
