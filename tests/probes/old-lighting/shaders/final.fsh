#version 430 compatibility
// With oldLighting each face is shaded by its direction (1). An ambientOcclusionLevel of 0 leaves nothing else.
#include "/check.glsl"
#include "/record.glsl"
const float ambientOcclusionLevel = 0.0;

void main() {
    expect(fault, fault == 0);
    expect(2, seen[0] == 1);
    gl_FragData[0] = verdict();
}
