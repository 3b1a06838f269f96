#version 430 compatibility
#include "/record.glsl"
uniform sampler2D colortex4;

void main() {
    gl_Position = ftransform();
    seen[0] = int(texelFetch(colortex4, ivec2(0), 0).r);
}
