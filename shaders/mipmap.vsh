#version 450 core
// Covers the viewport with a triangle fan of four vertices.

noperspective out vec2 uv;

void main() {
    uv = vec2(gl_VertexID == 1 || gl_VertexID == 2, gl_VertexID >= 2);
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
