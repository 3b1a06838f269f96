// Warps the shadow map to concentrate its texels near the camera.

float getDistortionFactor(vec2 clip) {
    return mix(length(clip), 1.0, 0.15);
}

vec3 distortShadowClip(vec3 clip) {
    return vec3(clip.xy / getDistortionFactor(clip.xy), clip.z * 0.5);
}
