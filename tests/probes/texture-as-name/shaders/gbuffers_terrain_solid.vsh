#version 130
varying vec2 at;

void main() {
    gl_Position = ftransform();
    at = gl_MultiTexCoord3.xy;
}
