#version 150
in vec2 at;
out vec4 color;
/* RENDERTARGETS: 4 */

void main() {
    color = vec4(at, 0.0, 1.0);
}
