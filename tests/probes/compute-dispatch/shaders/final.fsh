#version 430 compatibility
// Work groups cover one pixel in setup, the shadow map in shadow.csh and otherwise the screen, unless a directive or a
// buffer says otherwise.
#include "/check.glsl"
#include "/sizes.glsl"
const int shadowMapResolution = 128;

void main() {
    expect(1, groups[0].xyz == uvec3(1, 1, 1));
    expect(2, groups[1].xyz == uvec3(16, 16, 1));
    expect(3, groups[2].xyz == uvec3(8, 5, 1));
    expect(4, groups[3].xyz == uvec3(4, 2, 1));
    expect(5, groups[4].xyz == uvec3(2, 3, 4));
    expect(6, groups[5].xyz == uvec3(3, 2, 5));
    gl_FragData[0] = verdict();
}
