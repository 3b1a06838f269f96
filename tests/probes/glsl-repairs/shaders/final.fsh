#version 430 compatibility
// GLSL that Iris repairs for strict drivers: constants made from const parameters (IrisShaders/Iris#775), brackets on
// the type of a block member (#1939), stray semicolons, and `sample` as a name.
#include "/check.glsl"
layout(std430, binding = 0) readonly buffer Block { vec4[] rows; };;
struct Hit { float sample; };
const float factor = 3.0;

float chain(const in float x, const vec2 y) {
    const float first = x * factor, second = first + y.y;
    const float third = second * 2.0;
    const int size = 2;
    float list[size] = float[](first, third);
    return list[1];
};

void main() {
    Hit hit = Hit(chain(1.0, vec2(2.0)));
    expect(1, hit.sample == 10.0);
    expect(2, rows.length() == 4);
    gl_FragData[0] = verdict();
}
