#version 330 compatibility
// noisetex is filled column by column from Java's generator with seed 0, and is linear and repeating.
#include "/check.glsl"
const int noiseTextureResolution = 32;
uniform sampler2D noisetex;

void main() {
    vec4 first = vec4(96, 180, 32, 255), second = vec4(56, 81, 217, 255);
    expect(1, textureSize(noisetex, 0) == ivec2(32));
    expect(2, within(texelFetch(noisetex, ivec2(0, 0), 0) * 255.0, first, 0.1));
    expect(3, within(texelFetch(noisetex, ivec2(1, 0), 0) * 255.0, vec4(203, 230, 191, 255), 0.1));
    expect(4, within(texelFetch(noisetex, ivec2(31, 31), 0) * 255.0, vec4(115, 201, 204, 255), 0.1));
    expect(5, within(texture(noisetex, vec2(32.5, -31.0) / 32.0) * 255.0, (first + second) / 2.0, 1.5));
    gl_FragData[0] = verdict();
}
