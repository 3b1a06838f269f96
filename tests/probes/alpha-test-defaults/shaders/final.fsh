#version 330 compatibility
// Cutout terrain is tested at 0.1 and solid terrain not at all; `off` ends a test; a shader with its own outputs gets
// the reference, but no test.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3, colortex4, colortex5;

vec4 most(sampler2D image) {
    vec4 found = vec4(0.0);
    for (int i = 0; i < 64 * 36; i++) found = max(found, texelFetch(image, ivec2(i % 64, i / 64), 0));
    return found;
}

void main() {
    expect(1, within(most(colortex2), vec4(1.0, 0.0, 0.0, 0.05), 0.01));
    expect(2, within(most(colortex3), vec4(1.0, 0.1, 0.0, 0.2), 0.01));
    expect(3, int(gl_FragCoord.x) % 2 == 1 || texture(colortex3, uv).r < 0.01);
    expect(4, within(most(colortex4), vec4(1.0, 0.0, 0.0, 0.05), 0.01));
    expect(5, within(most(colortex5), vec4(1.0, 0.6, 0.0, 0.05), 0.01));
    gl_FragData[0] = verdict();
}
