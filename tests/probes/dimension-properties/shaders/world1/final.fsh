#version 330 compatibility
// The usual folder: wrong once dimension.properties has entries.
#include "/check.glsl"

void main() {
    expect(1, false);
    gl_FragData[0] = verdict();
}
