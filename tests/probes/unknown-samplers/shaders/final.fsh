#version 430 compatibility
// A sampler that the loader does not know is on unit 0: the albedo for geometry (1 to 4), and colortex0 for full-screen
// passes.
#include "/check.glsl"
in vec2 uv;
#include "/record.glsl"
uniform sampler2D colortex1, mystery, gtexture;

void main() {
    expect(fault, fault == 0);
    expect(5, seen[0] == 1);
    expect(6, texture(colortex1, uv) == vec4(1.0));
    expect(7, within(texture(mystery, uv), vec4(0.4), 0.01));
    expect(8, within(texture(gtexture, uv), vec4(0.4), 0.01));
    gl_FragData[0] = verdict();
}
