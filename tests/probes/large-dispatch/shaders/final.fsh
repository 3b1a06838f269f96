#version 430 compatibility
// A compute may have more than 65,535 groups along an axis, as it may on NVIDIA's driver.
#include "/check.glsl"
layout(std430, binding = 0) buffer Tally { uint invocations, lastGroup, lastInvocation, wrongCounts; };

void main() {
    expect(1, invocations == 131080u);
    expect(2, lastGroup == 65539u);
    expect(3, lastInvocation == 131079u);
    expect(4, wrongCounts == 0u);
    gl_FragData[0] = verdict();
}
