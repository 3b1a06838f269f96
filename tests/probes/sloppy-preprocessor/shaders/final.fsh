#version 330 compatibility
// Preprocessor faults that Iris lets pass: floats in #if lose their fraction, missing operands are 0, stray words and
// directives are skipped, and macros may be redefined.
#include "/check.glsl"
#define EMPTY
#define TWICE 1
#define TWICE 2
#define FIRST(x, ...) x
#pragma nothing known
#no_such_directive
#line 900
#include "/lib/value.glsl"

void main() {
    #if 0.5 > 0 || 1.5 != 1
    expect(1, false);
    #endif
    #if 1 / 0
    expect(2, false);
    #endif
    #if EMPTY
    expect(3, false);
    #endif
    #if __VERSION__ || defined GL_ARB_compute_shader
    expect(4, false);
    #endif
    #if (TWICE == 2 ? 0 : 1)
    expect(5, false);
    #endif
    #ifdef EMPTY && NEVER_DEFINED
    expect(6, FIRST(fromFile, 1, 2) == 3);
    #else stray words
    expect(7, false);
    #endif EMPTY
    gl_FragData[0] = verdict();
}
