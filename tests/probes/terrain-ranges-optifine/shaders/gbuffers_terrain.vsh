#version 430 compatibility
#include "/record.glsl"
in vec4 mc_Entity;
in vec3 at_midBlock;

void main() {
    gl_Position = ftransform();
    if (mc_Entity == vec4(-5536.0, 1.0, 0.0, 1.0)) seen[0] = 1;
    if (mc_Entity == vec4(1.0, 0.0, 0.0, 1.0)) seen[1] = 1;
    if (gl_MultiTexCoord1.x == 0.0) seen[2] = 1;
    if (mc_Entity.x == 1.0 && abs(at_midBlock) != vec3(32.0)) fault = 1;
}
