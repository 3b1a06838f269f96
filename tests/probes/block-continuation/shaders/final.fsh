#version 430 compatibility
// A continued list in block.properties runs on through directives and comments, sees options, and survives a comment at
// its end (IrisShaders/Iris#1699, #1712).
#include "/check.glsl"
#include "/record.glsl"
#define LEAVES

void main() {
    #ifdef LEAVES
    expect(1, seen[1] == 1);
    #endif
    expect(2, seen[2] == 1);
    expect(3, seen[3] == 1);
    gl_FragData[0] = verdict();
}
