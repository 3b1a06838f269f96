#version 330 compatibility
layout(location = 0) out uvec4 color0;
layout(location = 1) out uvec4 color1;
layout(location = 2) out uvec4 color2;
layout(location = 3) out uvec4 color3;
layout(location = 4) out uvec4 color4;
/* RENDERTARGETS: 10,11,12,13,14 */

void main() {
    color0 = uvec4(4000000001u, 2u, 3u, 4u);
    color1 = uvec4(4000000001u, 2u, 3u, 4u);
    color2 = uvec4(4000000001u, 2u, 3u, 4u);
    color3 = uvec4(4000000001u, 2u, 3u, 4u);
    color4 = uvec4(1023u, 2u, 512u, 3u);
}
