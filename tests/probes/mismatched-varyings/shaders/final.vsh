#version 330 compatibility
out vec3 padded;
out vec4 cut;
flat out float whole;
out vec3 unwritten;

void main() {
    gl_Position = ftransform();
    padded = vec3(1.0, 2.0, 3.0);
    cut = vec4(4.0, 5.0, 6.0, 7.0);
    whole = 8.5;
}
