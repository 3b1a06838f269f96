#version 430 compatibility
#include "/record.glsl"
in vec4 mc_Entity;

void main() {
    gl_Position = ftransform();
    if (mc_Entity.x >= -1.0 && mc_Entity.x < 30.0) seen[int(mc_Entity.x) + 1] = 1;
}
