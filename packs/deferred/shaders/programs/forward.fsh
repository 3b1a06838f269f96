// Forward lighting for particles, weather and translucent held items, which are blended over the lit scene.

#include "/lib/common.glsl"
#include "/lib/lighting.glsl"

uniform sampler2D gtexture;

in vec2 uv, lightLevels;
in vec4 tint;
in vec3 position;

/* RENDERTARGETS: 0 */
layout(location = 0) out vec4 color;

void main() {
    color = texture(gtexture, uv) * tint;
    if (color.a < 0.1) discard;
#ifdef WEATHER
    color = vec4(mix(color.rgb, vec3(0.9), 0.8), color.a * 0.22);
#endif
    Surface surface = Surface(position, UP, lightLevels.x, lightLevels.y, 1.0, 1.0);
    vec3 light = computeLighting(surface, getSunVisibility(position, UP, lightLevels.y));
    color.rgb = applyFog(toLinear(color.rgb) * light, position);
}
