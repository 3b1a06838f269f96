#version 450 compatibility
layout(location = 0) out vec2 place;
layout(location = 1) out vec3 color;

void main() {
    gl_Position = ftransform();
    place = gl_MultiTexCoord0.xy;
    color = vec3(0.2, 0.4, 0.6);
}
