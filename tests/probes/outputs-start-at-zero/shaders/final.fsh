#version 330 compatibility
// `out` parameters, vertex outputs and `gl_FragData` start at zero, whatever their type.
#include "/check.glsl"
in vec2 uv;
in vec4 sum;
in Block { vec2 pair[2]; } block;

struct Sample { vec3 color; float weight; };

void accumulate(highp out vec2 total, inout float kept, out Sample item, out float weights[2]);

void accumulate(highp out vec2 total, inout float kept, out Sample item, out float weights[2]) {
    total += uv;
    kept += 1.0;
    item.weight += uv.x;
    weights[1] += uv.y;
}

void main() {
    vec2 total = vec2(7.0);
    float kept = 2.0;
    Sample item = Sample(vec3(7.0), 7.0);
    float weights[2] = float[](7.0, 7.0);
    accumulate(total, kept, item, weights);
    expect(1, within(vec4(total, kept, 0.0), vec4(uv, 3.0, 0.0), 0.001));
    expect(2, within(vec4(item.color, item.weight), vec4(0.0, 0.0, 0.0, uv.x), 0.001));
    expect(3, within(vec4(weights[0], weights[1], 0.0, 0.0), vec4(0.0, uv.y, 0.0, 0.0), 0.001));
    expect(4, within(sum, vec4(uv, 0.25, 1.0), 0.001));
    expect(5, within(vec4(block.pair[0], block.pair[1]), vec4(uv, 0.5, 0.0), 0.001));
    gl_FragData[0] += verdict();
}
