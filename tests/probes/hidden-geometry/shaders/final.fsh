#version 430 compatibility
// Keys in shaders.properties leave out parts of the sky, and classes of shadow caster.
#include "/check.glsl"
#include "/record.glsl"
const int shadowMapResolution = 16;

void main() {
    expect(1, seen[MC_RENDER_STAGE_SKY] == 1);
    expect(2, seen[MC_RENDER_STAGE_MOON] == 0);
    expect(3, seen[MC_RENDER_STAGE_STARS] == 0);
    expect(4, seen[MC_RENDER_STAGE_CLOUDS] == 0);
    expect(5, seen[29] == 1 && seen[30] == 0);
    gl_FragData[0] = verdict();
}
