#version 330 core
out vec4 color;
/* RENDERTARGETS: 2 */

void main() {
    color = vec4(1.0);
}
