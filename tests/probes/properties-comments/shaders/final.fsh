#version 330 compatibility
// In properties files a # line is a comment unless a directive follows at once, and a later # is dropped
// (IrisShaders/Iris#1295, #1342). Java's separators all work, and a repeated key keeps its last value.
#include "/check.glsl"
uniform int first, second, third, fourth;

void main() {
    expect(1, first == 1);
    expect(2, second == 2);
    expect(3, third == 3);
    expect(4, fourth == 4);
    gl_FragData[0] = verdict();
}
