#version 430 compatibility
#include "/check.glsl"
#include "/record.glsl"
in vec4 mc_Entity;

void main() {
    gl_Position = ftransform();
    expect(1, mc_Entity.x != 1.0);
    if (failed != 0) fault = failed;
}
