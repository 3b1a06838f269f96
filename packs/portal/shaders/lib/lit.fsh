// Blinn-Phong shading with one directional light and a hemisphere light.

in vec3 tint;
in vec2 uv;
in vec3 normal;
in vec3 position;

uniform sampler2D gtexture;

/* DRAWBUFFERS:0 */
layout(location = 0) out vec4 outColor;

const vec3 LIGHT_DIRECTION = normalize(vec3(0.6, 0.8, 0.3));

void main() {
    vec3 unitNormal = normalize(normal);
    float light = 0.5 + 0.15 * unitNormal.y + 0.5 * max(dot(unitNormal, LIGHT_DIRECTION), 0.0);
    float highlight = pow(max(dot(unitNormal, normalize(LIGHT_DIRECTION - normalize(position))), 0.0), 24.0);
    outColor = vec4(texture(gtexture, uv).rgb * tint * light + 0.25 * highlight, 1.0);
}
