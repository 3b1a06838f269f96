#version 330 compatibility
layout(location = 0) out uvec4 color0;
layout(location = 1) out uvec4 color1;
layout(location = 2) out uvec4 color2;
layout(location = 3) out uvec4 color3;
layout(location = 4) out uvec4 color4;
layout(location = 5) out uvec4 color5;
layout(location = 6) out uvec4 color6;
layout(location = 7) out uvec4 color7;
/* RENDERTARGETS: 2,3,4,5,6,7,8,9 */

void main() {
    color0 = uvec4(255u, 2u, 3u, 4u);
    color1 = uvec4(255u, 2u, 3u, 4u);
    color2 = uvec4(255u, 2u, 3u, 4u);
    color3 = uvec4(255u, 2u, 3u, 4u);
    color4 = uvec4(65535u, 2u, 3u, 4u);
    color5 = uvec4(65535u, 2u, 3u, 4u);
    color6 = uvec4(65535u, 2u, 3u, 4u);
    color7 = uvec4(65535u, 2u, 3u, 4u);
}
