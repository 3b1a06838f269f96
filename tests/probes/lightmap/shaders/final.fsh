#version 430 compatibility
// Terrain light runs from 8 to 240, its matrix maps 0 and 240 to texel centres, and the lightmap has the game's colours
// at noon. Checks 1 to 7 are in the vertex stage.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(fault, fault == 0);
    expect(8, seen[0] == 1);
    gl_FragData[0] = verdict();
}
