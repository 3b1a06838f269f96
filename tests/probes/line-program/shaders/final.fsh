#version 430 compatibility
// A pack's own gbuffers_line gets core names even if it says compatibility, with the line's direction as its normal.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(1, seen[0] == 1 && seen[1] == 1);
    gl_FragData[0] = verdict();
}
