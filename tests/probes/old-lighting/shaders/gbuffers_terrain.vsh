#version 430 compatibility
#include "/check.glsl"
#include "/record.glsl"
in vec4 mc_Entity;

void main() {
    gl_Position = ftransform();
    if (mc_Entity.x == 1.0) {
        float shade = dot(abs(gl_Normal), vec3(0.6, gl_Normal.y > 0.0 ? 1.0 : 0.5, 0.8));
        expect(1, within(gl_Color, vec4(vec3(shade), 1.0), 0.01));
        if (shade < 0.7) seen[0] = 1;
    }
    if (failed != 0) fault = failed;
}
