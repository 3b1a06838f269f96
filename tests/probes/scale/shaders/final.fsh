#version 330 compatibility
// scale.* sets a truncated viewport, over which texture coordinates still span 0 to 1. The rest keeps what it had.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3;

void main() {
    vec2 inner = (gl_FragCoord.xy - vec2(16.0, 18.0)) / vec2(32.0, 18.0);
    bool inside = inner == clamp(inner, 0.0, 1.0);
    expect(1, within(texture(colortex2, uv), inside ? vec4(inner, 0.5, 1.0) : vec4(0.0), 0.01));
    expect(2, (texture(colortex3, uv).r > 0.5) == all(lessThan(gl_FragCoord.xy, vec2(19.0, 10.0))));
    gl_FragData[0] = verdict();
}
