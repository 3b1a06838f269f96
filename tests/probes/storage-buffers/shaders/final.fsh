#version 430 compatibility
// A storage buffer starts with its file and then zeros, or has a size relative to the screen. A size of 0 is ignored.
#include "/check.glsl"
layout(std430, binding = 2) readonly buffer Primes { uvec4 primes[]; };
layout(std430, binding = 8) readonly buffer Pixels { vec2 pixels[]; };

void main() {
    expect(1, primes[0] == uvec4(2u, 3u, 5u, 70001u));
    expect(2, primes.length() == 2 && primes[1] == uvec4(0u));
    expect(3, pixels.length() == 32 * 10);
    expect(4, pixels[319] == vec2(0.0));
    gl_FragData[0] = verdict();
}
