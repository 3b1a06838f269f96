#version 150
in vec3 vaPosition;
in vec2 vaUV0;
uniform mat4 modelViewMatrix, projectionMatrix;
out vec2 at;

void main() {
    gl_Position = projectionMatrix * modelViewMatrix * vec4(vaPosition, 1.0);
    at = vaUV0;
}
