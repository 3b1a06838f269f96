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
    color0 = vec4(0.3012, -0.4, 2.0, 0.25);
    color1 = vec4(0.3012, -0.4, 2.0, 0.25);
    color2 = vec4(0.3012, -0.4, 2.0, 0.25);
    color3 = vec4(0.3012, -0.4, 2.0, 0.25);
    color4 = vec4(0.3012, -0.4, 2.0, 0.25);
    color5 = vec4(0.3012, -0.4, 2.0, 0.25);
    color6 = vec4(0.3012, -0.4, 2.0, 0.25);
    color7 = vec4(0.3012, -0.4, 2.0, 0.25);
}
