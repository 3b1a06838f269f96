#version 330 compatibility
// Writes the first two moments of depth. Unlike plain depth, they can be blurred.

uniform sampler2D gtexture;

in vec2 uv, regionCoord;

/* RENDERTARGETS: 0 */
layout(location = 0) out vec4 moments;

void main() {
    if (texture(gtexture, uv).a < 0.1 || max(abs(regionCoord.x), abs(regionCoord.y)) > 1.0) discard;
    float depth = gl_FragCoord.z * 2.0 - 1.0;
    moments = vec4(depth, depth * depth, 0.0, 1.0);
}
