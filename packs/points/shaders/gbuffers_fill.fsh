#version 450

layout(location = 0) in vec3 color;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

void main() {
    outColor = vec4(color, 1.0);
}
