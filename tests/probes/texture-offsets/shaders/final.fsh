#version 330 compatibility
// Offsets that are not constant, which NVIDIA takes and Mesa refuses, move a lookup by whole texels.
#include "/check.glsl"
uniform sampler2D colortex2;
/*
const int colortex2Format = RG32F;
*/

vec2 beside(vec2 at, ivec2 offset) {
    return textureOffset(colortex2, at, offset).xy;
}

void main() {
    vec2 pixel = vec2(20.0, 10.0), at = (pixel + 0.5) / vec2(64.0, 36.0);
    for (int i = -2; i <= 2; i++) {
        ivec2 offset = ivec2(i, 1 - i);
        expect(1, distance(beside(at, offset), pixel + offset) < 0.02);
        expect(2, distance(textureLodOffset(colortex2, at, 0.0, ivec2(i, 1 - i)).xy, pixel + offset) < 0.02);
        expect(3, texelFetchOffset(colortex2, ivec2(pixel), 0, offset).xy == pixel + offset);
    }
    gl_FragData[0] = verdict();
}
