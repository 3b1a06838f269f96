#version 450 compatibility
layout(location = 3) out vec2 sent;

void main() {
    gl_Position = ftransform();
    sent = gl_MultiTexCoord0.xy;
}
