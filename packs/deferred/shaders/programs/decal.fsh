// Cracks and glint modify the albedo through their blend state, and write no other part of the G-buffer.

uniform sampler2D gtexture;

in vec2 uv;
in vec4 tint;

/* RENDERTARGETS: 1 */
layout(location = 0) out vec4 albedo;

void main() {
    albedo = texture(gtexture, uv) * vec4(tint.rgb, 1.0);
    if (albedo.a < 0.1) discard;
}
