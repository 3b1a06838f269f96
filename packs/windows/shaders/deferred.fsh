#version 330 compatibility
// Draws a sky where there is no opaque geometry. It runs before the windows, which are blended over its output.

in vec2 uv;

uniform sampler2D colortex0;
uniform sampler2D depthtex0;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

void main() {
    vec3 sky = mix(vec3(0.92, 0.94, 0.96), vec3(0.55, 0.72, 0.93), smoothstep(0.6, 1.1, uv.y));
    outColor = texture(depthtex0, uv).r < 1.0 ? texture(colortex0, uv) : vec4(sky, 1.0);
}
