#version 430 compatibility
#include "/record.glsl"

void main() {
    gl_Position = ftransform();
    seen[0] = 1;
}
