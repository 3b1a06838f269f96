#version 330 compatibility
/* RENDERTARGETS: 0 */

void main() {
    discard;
}
