#version 430 compatibility
// Entities, items and block entities get their mapped ids, the last mention winning, in core-profile stages too
// (IrisShaders/Iris#2174).
#include "/check.glsl"
#include "/record.glsl"
uniform int heldItemId, heldItemId2, heldBlockLightValue;

void main() {
    expect(1, seen[2] == 1 && seen[1] == 0);
    expect(2, seen[5] == 1);
    expect(3, seen[8] == 1);
    expect(4, max(heldItemId, heldItemId2) == 4);
    expect(5, heldBlockLightValue >= 14);
    gl_FragData[0] = verdict();
}
