#version 430 compatibility
#include "/check.glsl"
#include "/record.glsl"
in vec4 mc_Entity;

void main() {
    gl_Position = ftransform();
    expect(1, gl_Color.a == 1.0);
    if (mc_Entity.x == 1.0) {
        expect(2, abs(gl_Color.r * 5.0 - round(gl_Color.r * 5.0)) < 0.05 && gl_Color.r == gl_Color.b);
        if (gl_Color.r < 0.9) seen[0] = 1;
        if (gl_Color.r == 1.0 && gl_Normal.y == 0.0) seen[1] = 1;
    }
    if (failed != 0) fault = failed;
}
