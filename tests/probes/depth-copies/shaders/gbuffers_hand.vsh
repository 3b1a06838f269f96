#version 330 compatibility
uniform mat4 gbufferProjection;
flat out float squeeze;

void main() {
    gl_Position = ftransform();
    squeeze = gl_ProjectionMatrix[2][2] / gbufferProjection[2][2];
}
