#version 450 compatibility
// Varyings with locations match by location, not by name: loose ones against a struct, either way round, or under
// another name.
#include "/check.glsl"
layout(location = 3) in vec2 arrived;
uniform sampler2D colortex2, colortex3;

void main() {
    vec2 at = gl_FragCoord.xy / vec2(64.0, 36.0);
    expect(1, within(texture(colortex2, at), vec4(at, 0.4, 0.6), 0.01));
    expect(2, within(texture(colortex3, at), vec4(at, 0.4, 0.6), 0.01));
    expect(3, distance(arrived, at) < 0.001);
    gl_FragData[0] = verdict();
}
