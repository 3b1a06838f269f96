#version 330 compatibility
// Core-profile programs may use projectionMatrix undeclared, and full-screen ones modelViewMatrix too.
#include "/check.glsl"
in vec2 uv;
uniform sampler2D colortex2, colortex3;

void main() {
    expect(1, texture(colortex2, uv).r == 1.0);
    expect(2, texture(colortex3, uv).r == 1.0);
    gl_FragData[0] = verdict();
}
