#version 330 compatibility
// Spaces may follow a backslash. A stray backslash before a directive does not swallow the next entry.
#include "/check.glsl"
uniform int spaced, dangling, next;

void main() {
    expect(1, spaced == 3);
    expect(2, dangling == 5);
    expect(3, next == 7);
    gl_FragData[0] = verdict();
}
