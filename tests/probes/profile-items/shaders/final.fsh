#version 330 compatibility
// Tabs separate a profile's items (IrisShaders/Iris#2246), later items override earlier ones, and a profile can disable
// a program.
#include "/check.glsl"
in vec2 uv;
#define LEVEL 1 // [1 2 3]
//#define FANCY
#define SOFT
uniform sampler2D colortex2;

void main() {
    expect(1, LEVEL == 3);
    #ifndef FANCY
    expect(2, false);
    #endif
    #ifdef SOFT
    expect(3, false);
    #endif
    expect(4, texture(colortex2, uv).r == 0.0);
    gl_FragData[0] = verdict();
}
