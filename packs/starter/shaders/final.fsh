#version 330 compatibility
// Applies saturation and a vignette to the final image.

#include "/lib/settings.glsl"

uniform sampler2D colortex0;

in vec2 uv;

layout(location = 0) out vec4 color;

void main() {
    vec3 scene = texture(colortex0, uv).rgb;
    float luminance = dot(scene, vec3(0.2126, 0.7152, 0.0722));
    scene = mix(vec3(luminance), scene, SATURATION);
#ifdef VIGNETTE
    scene *= 1.0 - 0.6 * dot(uv - 0.5, uv - 0.5);
#endif
    color = vec4(scene, 1.0);
}
