#version 330 compatibility
// Spatial anti-aliasing based on FXAA: detects luminance edges, and blurs along them.

#include "/lib/common.glsl"

uniform sampler2D colortex0;

in vec2 uv;

layout(location = 0) out vec4 color;

vec4 sampleOffset(vec2 pixelOffset) {
    return textureLod(colortex0, uv + pixelOffset / vec2(viewWidth, viewHeight), 0.0);
}

vec4 applyAntiAliasing(vec4 center) {
    vec4 corners = vec4(sampleOffset(vec2(-0.5)).a, sampleOffset(vec2(0.5, -0.5)).a, sampleOffset(vec2(-0.5, 0.5)).a,
        sampleOffset(vec2(0.5)).a);
    float minLuminance = min(center.a, min(min(corners.x, corners.y), min(corners.z, corners.w)));
    float maxLuminance = max(center.a, max(max(corners.x, corners.y), max(corners.z, corners.w)));
    if (maxLuminance - minLuminance < max(0.04, 0.12 * maxLuminance)) return center;

    vec2 edgeDirection = vec2(dot(corners, vec4(1.0, 1.0, -1.0, -1.0)), dot(corners, vec4(-1.0, 1.0, -1.0, 1.0)));
    edgeDirection /= length(edgeDirection) + 1e-5;
    vec4 narrowBlur = 0.5 * (sampleOffset(0.45 * edgeDirection) + sampleOffset(-0.45 * edgeDirection));
    // A nearly horizontal or vertical edge has long steps, so it needs a wider kernel.
    vec2 wideOffset = clamp(edgeDirection / (6.0 * min(abs(edgeDirection.x), abs(edgeDirection.y)) + 1e-3), -2.0, 2.0);
    vec4 wideBlur = 0.5 * narrowBlur + 0.25 * (sampleOffset(wideOffset) + sampleOffset(-wideOffset));
    return wideBlur.a < minLuminance || wideBlur.a > maxLuminance ? narrowBlur : wideBlur;
}

void main() {
    vec4 pixel = texelFetch(colortex0, ivec2(gl_FragCoord.xy), 0);
#ifdef ANTI_ALIASING
    pixel = applyAntiAliasing(pixel);
#endif
    // Dithering hides 8-bit banding in the sky.
    color = vec4(pixel.rgb + (getDitherThreshold(gl_FragCoord.xy) - 0.5) / 255.0, 1.0);
}
