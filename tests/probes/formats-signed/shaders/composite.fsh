#version 330 compatibility
layout(location = 0) out ivec4 color0;
layout(location = 1) out ivec4 color1;
layout(location = 2) out ivec4 color2;
layout(location = 3) out ivec4 color3;
layout(location = 4) out ivec4 color4;
layout(location = 5) out ivec4 color5;
layout(location = 6) out ivec4 color6;
layout(location = 7) out ivec4 color7;
/* RENDERTARGETS: 2,3,4,5,6,7,8,9 */

void main() {
    color0 = ivec4(-128, 127, 3, 4);
    color1 = ivec4(-128, 127, 3, 4);
    color2 = ivec4(-128, 127, 3, 4);
    color3 = ivec4(-128, 127, 3, 4);
    color4 = ivec4(-32768, 32767, 3, 4);
    color5 = ivec4(-32768, 32767, 3, 4);
    color6 = ivec4(-32768, 32767, 3, 4);
    color7 = ivec4(-32768, 32767, 3, 4);
}
