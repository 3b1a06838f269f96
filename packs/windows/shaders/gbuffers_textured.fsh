#version 330 compatibility

in vec4 tint;
in vec2 uv;

uniform sampler2D gtexture;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

void main() {
    outColor = texture(gtexture, uv) * tint;
    // A discarded fragment writes neither color nor depth.
    if (outColor.a < 0.1) discard;
}
