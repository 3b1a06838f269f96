#version 330 compatibility

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

void main() {
    outColor = vec4(0.0); // The color mask discards this value. Only the stencil buffer is written.
}
