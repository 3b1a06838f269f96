#version 430 compatibility
#include "/check.glsl"
#include "/record.glsl"
uniform sampler2D lightmap, mystery, colortex1, tex;
uniform ivec2 atlasSize;

void main() {
    gl_Position = ftransform();
    expect(1, atlasSize.x > 16 && textureSize(lightmap, 0) == ivec2(16));
    expect(2, textureSize(mystery, 0) == atlasSize);
    expect(3, textureSize(colortex1, 0) == atlasSize);
    expect(4, textureSize(tex, 0) == atlasSize);
    seen[0] = 1;
    if (failed != 0) fault = failed;
}
