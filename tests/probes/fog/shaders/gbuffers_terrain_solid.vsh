#version 120

void main() {
    gl_Position = ftransform();
    gl_FogFragCoord = 7.0;
    gl_FrontColor = vec4(0.2, 0.4, 0.6, 0.8);
}
