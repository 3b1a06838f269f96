#version 330 compatibility
// Glowing eyes add to the albedo and the emission under them.

uniform sampler2D gtexture;

in vec2 uv;

/* RENDERTARGETS: 1,3 */
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 lightData;

void main() {
    albedo = texture(gtexture, uv);
    albedo.rgb *= albedo.a;
    lightData = vec4(0.0, 0.0, 0.0, max(albedo.r, max(albedo.g, albedo.b)));
}
