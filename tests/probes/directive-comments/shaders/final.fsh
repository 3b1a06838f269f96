#version 330 compatibility
// A block comment may start on a directive and end lines later (IrisShaders/glsl-transformer#17). Quotes and
// apostrophes in comments and dead code mean nothing.
#include "/check.glsl"
#define THREE 1 /* one,
    and then */ + 2
#if 0 /* never
#else
*/
It's "not code.
#endif
// A line comment doesn't open /* a block
const int five = 5; /* nor does // end one */ const int six = 6;

void main() {
    expect(1, THREE == 3);
    expect(2, five + six == 11);
    gl_FragData[0] = verdict();
}
