#version 450

// The scene's `attributes = [3, 3, 1]` fill these three locations.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 color;
layout(location = 2) in float size;

layout(location = 0) out vec3 vertexColor;
layout(location = 1) out float vertexSize;

void main() {
    gl_Position = vec4(position, 1.0);
    vertexColor = color;
    vertexSize = size;
}
