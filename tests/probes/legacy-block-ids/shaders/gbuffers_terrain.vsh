#version 430 compatibility
#include "/check.glsl"
#include "/record.glsl"
in vec4 mc_Entity;

void main() {
    gl_Position = ftransform();
    expect(1, mc_Entity.zw == vec2(0.0, 1.0));
    expect(2, (mc_Entity.y == 1.0) == (mc_Entity.x == 9.0 || mc_Entity.x == 11.0));
    if (mc_Entity.x >= 1.0 && mc_Entity.x < 32.0) seen[int(mc_Entity.x) - 1] = 1;
    if (failed != 0) fault = failed;
}
