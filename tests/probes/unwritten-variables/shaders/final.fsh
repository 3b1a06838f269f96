#version 330 compatibility
// Variables that are read before they are written hold zero, as on the drivers that packs are written on.
#include "/check.glsl"
uniform float viewWidth;
struct Glow { vec3 color; float levels[2]; };
struct Surface { Glow glow; float depth; } surface;
float total;

void main() {
    Surface local;
    vec2 sum;
    sum += viewWidth;
    total += viewWidth;
    surface.glow.color += viewWidth;
    local.glow.levels[1] += viewWidth;
    expect(1, sum == vec2(64.0) && total == 64.0);
    expect(2, surface.glow.color == vec3(64.0));
    expect(3, local.glow.levels[1] == 64.0);
    gl_FragData[0] = verdict();
}
