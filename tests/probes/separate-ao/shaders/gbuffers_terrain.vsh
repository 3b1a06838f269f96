#version 430 compatibility
#include "/check.glsl"
#include "/record.glsl"
in vec4 mc_Entity;

void main() {
    gl_Position = ftransform();
    if (mc_Entity.x == 1.0) expect(1, gl_Color.rgb == vec3(1.0));
    if (mc_Entity.x == 1.0 && abs(gl_Color.a - 0.8) < 0.01) seen[0] = 1;
    if (mc_Entity.x == 2.0 && gl_Color.g > gl_Color.b + 0.1) seen[1] = 1;
    if (failed != 0) fault = failed;
}
