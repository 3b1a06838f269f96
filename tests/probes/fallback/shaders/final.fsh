#version 330 compatibility
// A missing, disabled or vertex-only program gives way to its parent, with the parent's draw buffers, blend and alpha
// test.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3, colortex4;
const vec4 colortex2ClearColor = vec4(0.2, 0.4, 0.6, 0.0);

void main() {
    int terrain = 0, water = 0;
    for (int i = 0; i < 64 * 36; i++) {
        int stage = int(round(texelFetch(colortex2, ivec2(i % 64, i / 64), 0).a * 255.0)) - 128;
        if (stage == MC_RENDER_STAGE_TERRAIN_SOLID) terrain++;
        if (stage == MC_RENDER_STAGE_TERRAIN_TRANSLUCENT) water++;
    }
    expect(1, texture(colortex4, uv) == vec4(0.0));
    expect(2, distance(texture(colortex2, uv).rgb, vec3(0.2, 0.4, 0.6)) < 0.01);
    expect(3, terrain > 300);
    expect(4, water > 20);
    expect(5, texture(colortex3, uv).r == 1.0);
    gl_FragData[0] = verdict();
}
