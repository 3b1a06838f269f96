#version 330 compatibility
// An override holds for the pass that writes its buffer (1), and then lapses (2). The next stage starts afresh, aliases
// included, whatever *_pre flips (3, 4). flip = true ends it too (5). One with no file is skipped (1).
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex4, colortex5, colortex6, colortex7, colortex8;

void main() {
    expect(1, within(texture(colortex5, uv), vec4(0.8), 0.01));
    expect(2, within(texture(colortex6, uv), vec4(0.4), 0.01));
    expect(3, within(texture(colortex7, uv), vec4(0.8), 0.01));
    expect(4, within(texture(colortex4, uv), vec4(0.8), 0.01));
    expect(5, within(texture(colortex8, uv), vec4(0.0), 0.01));
    gl_FragData[0] = verdict();
}
