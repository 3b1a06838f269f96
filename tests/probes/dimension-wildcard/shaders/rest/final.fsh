#version 330 compatibility
// A dimension that dimension.properties does not list uses the folder with the star.
#include "/check.glsl"
uniform bool hasCeiling;

void main() {
    expect(3, hasCeiling);
    gl_FragData[0] = verdict();
}
