#version 330 compatibility
// OptiFine finds DRAWBUFFERS on its own line inside a longer comment (sp614x/optifine#989).
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex3;

void main() {
    expect(1, within(texture(colortex3, uv), vec4(0.4), 0.0001));
    gl_FragData[0] = verdict();
}
