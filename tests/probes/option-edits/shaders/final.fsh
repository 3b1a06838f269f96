#version 330 compatibility
// Options are edited where they stand, so a later #undef or an enclosing #if still counts. They expand in
// shaders.properties, and other macros do not.
#include "/check.glsl"
#define LEVEL 0.5 // How much [-1.5 0.5]
#define SIDE 8 //[8 16]
#define NO_OPTION 1
  //  #define FANCY // Looks better
#if 0
//#define LATER
#endif
uniform float level;
uniform int leaked;
uniform sampler2D colortex2;

void main() {
    expect(1, LEVEL == -1.5 && level == -1.5);
    #ifndef FANCY
    expect(2, false);
    #endif
    #ifdef LATER
    expect(3, false);
    #endif
    #undef FANCY
    #ifdef FANCY
    expect(4, false);
    #endif
    expect(5, leaked == 0);
    expect(6, textureSize(colortex2, 0) == ivec2(8));
    gl_FragData[0] = verdict();
}
