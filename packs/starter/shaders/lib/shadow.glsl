// Shadow map coordinates. The map is warped to concentrate its texels near the player.

// Returns the divisor of the warp at `clip`, a position in the shadow camera's clip space.
float getWarpScale(vec3 clip) {
    return length(clip.xy) * 0.9 + 0.1;
}

// Warps `clip`. Depth is halved so that tall casters stay inside the depth range when the sun is low.
vec3 warpShadowClip(vec3 clip) {
    return vec3(clip.xy / getWarpScale(clip), clip.z * 0.5);
}
