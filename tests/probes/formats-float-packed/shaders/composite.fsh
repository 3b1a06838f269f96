#version 330 compatibility
layout(location = 0) out vec4 color0;
layout(location = 1) out vec4 color1;
layout(location = 2) out vec4 color2;
layout(location = 3) out vec4 color3;
layout(location = 4) out vec4 color4;
layout(location = 5) out vec4 color5;
layout(location = 6) out vec4 color6;
layout(location = 7) out vec4 color7;
/* RENDERTARGETS: 0,1,2,3,4,5,6,7 */

void main() {
    color0 = vec4(1000.5, -0.25, 2.0, 3.0);
    color1 = vec4(1000.5, -0.25, 2.0, 3.0);
    color2 = vec4(1000.5, -0.25, 2.0, 3.0);
    color3 = vec4(1000.5, -0.25, 2.0, 3.0);
    color4 = vec4(100000.5, -0.25, 2.0, 3.0);
    color5 = vec4(100000.5, -0.25, 2.0, 3.0);
    color6 = vec4(100000.5, -0.25, 2.0, 3.0);
    color7 = vec4(100000.5, -0.25, 2.0, 3.0);
}
