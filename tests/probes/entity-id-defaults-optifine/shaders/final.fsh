#version 430 compatibility
// Under OptiFine, an id that is unlisted or does not apply is -1, and `current_player` means nothing.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(1, seen[0] == 1);
    expect(2, seen[1] == 1);
    expect(3, seen[2] == 1);
    expect(4, seen[3] == 1);
    gl_FragData[0] = verdict();
}
