#version 330 compatibility
layout(location = 0) out vec4 color0;
layout(location = 1) out vec4 color1;
layout(location = 2) out vec4 color2;
layout(location = 3) out vec4 color3;
layout(location = 4) out vec4 color4;
layout(location = 5) out vec4 color5;
layout(location = 6) out vec4 color6;
layout(location = 7) out vec4 color7;
/* RENDERTARGETS: 8,9,10,11,12,13,14,15 */

void main() {
    color0 = vec4(2.0, 0.5714, 0.3333, 0.0);
    color1 = vec4(2.0, 0.0, 0.3333, 0.6667);
    color2 = vec4(2.0, 0.2, 0.4, 0.6);
    color3 = vec4(2.0, 0.0, 0.2258, 0.8);
    color4 = vec4(2.0, 0.1111, 0.2258, 0.0);
    color5 = vec4(2.0, 0.0, 0.001, 0.3);
    color6 = vec4(8.0, -1.0, 64.0, 0.0);
    color7 = vec4(8.0, 0.5, 64.0, 0.0);
}
