#version 330 compatibility
// The Overworld's folder: wrong for the Nether.
#include "/check.glsl"

void main() {
    expect(2, false);
    gl_FragData[0] = verdict();
}
