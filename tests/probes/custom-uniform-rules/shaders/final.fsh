#version 330 compatibility
// Custom uniforms may refer forward, and variables are uploaded too. A faulty entry reads 0 with its dependants, and
// one cannot replace the loader's own.
#include "/check.glsl"
uniform float early, late, broken, dependant, viewWidth, column;
uniform bool level, biomes;
uniform int flags;
uniform vec2 apart;

void main() {
    expect(1, early == 17.0 && late == 8.5);
    expect(2, !level);
    expect(3, broken == 0.0 && dependant == 0.0);
    expect(4, viewWidth == 64.0);
    expect(5, column == -1.0);
    expect(6, flags == 3);
    expect(7, biomes);
    expect(8, apart == vec2(3.0, 5.0));
    gl_FragData[0] = verdict();
}
