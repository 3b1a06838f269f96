#version 430 compatibility
// The sky's fog runs from 0 to `far`, and stars have none. Terrain drawn by the same program keeps its own range.
#include "/check.glsl"
#include "/record.glsl"

void main() {
    expect(1, fault != 1);
    expect(2, fault != 2);
    expect(3, seen[MC_RENDER_STAGE_SKY] == 1 && seen[MC_RENDER_STAGE_STARS] == 1);
    expect(4, seen[MC_RENDER_STAGE_TERRAIN_SOLID] == 1);
    gl_FragData[0] = verdict();
}
