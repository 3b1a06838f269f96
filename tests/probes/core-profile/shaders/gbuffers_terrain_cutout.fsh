#version 330 core
out vec4 outColor1;
out vec4 outColor0;
/* RENDERTARGETS: 2,3 */

void main() {
    outColor0 = vec4(0.2);
    outColor1 = vec4(0.4);
}
