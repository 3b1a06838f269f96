#version 400 compatibility
out float given;

void main() {
    gl_Position = gl_ModelViewMatrix * gl_Vertex;
    given = 0.2;
}
