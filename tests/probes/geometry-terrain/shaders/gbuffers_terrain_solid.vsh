#version 330 compatibility
out vec3 normal;

void main() {
    gl_Position = gl_Vertex;
    normal = gl_Normal;
}
