#version 330 compatibility
// alphaTest.* sets the test at the end of main, which an early return escapes. The sky covers the whole view.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2;

void main() {
    vec4 got = texture(colortex2, uv);
    if (gl_FragCoord.y < 4.0) expect(1, got.r == 1.0 && got.b == 0.0);
    else if (uv.x < 0.5) expect(2, got == vec4(0.0));
    else expect(3, within(got, vec4(1.0, 0.5, 1.0, uv.x), 0.01));
    gl_FragData[0] = verdict();
}
