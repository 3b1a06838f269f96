#version 430 compatibility
// In Iris's entity, block entity and hand draws, an id is 0 if it does not apply and 65535 if it is unlisted. Other
// draws have plain uniforms. A held block has the id of its default state, and `current_player` overrides `player`.
#include "/check.glsl"
#include "/record.glsl"
uniform int entityId, blockEntityId, currentRenderedItemId;

void main() {
    expect(1, seen[0] == 1);
    expect(2, seen[1] == 1);
    expect(3, seen[2] == 1);
    expect(4, seen[3] == 1);
    expect(5, seen[4] == 1);
    expect(6, seen[5] == 1);
    expect(7, seen[6] == 1);
    expect(8, seen[7] == 1);
    expect(9, fault == 0);
    expect(10, entityId == 0 && blockEntityId == -1 && currentRenderedItemId == -1);
    gl_FragData[0] = verdict();
}
