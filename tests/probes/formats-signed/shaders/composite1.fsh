#version 330 compatibility
layout(location = 0) out ivec4 color0;
layout(location = 1) out ivec4 color1;
layout(location = 2) out ivec4 color2;
layout(location = 3) out ivec4 color3;
/* RENDERTARGETS: 10,11,12,13 */

void main() {
    color0 = ivec4(-2000000001, 2000000001, 3, 4);
    color1 = ivec4(-2000000001, 2000000001, 3, 4);
    color2 = ivec4(-2000000001, 2000000001, 3, 4);
    color3 = ivec4(-2000000001, 2000000001, 3, 4);
}
