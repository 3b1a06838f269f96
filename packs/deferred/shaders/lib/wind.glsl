// Plant animation for the terrain and shadow programs. Include it only in vertex stages.

in vec4 mc_Entity;
in vec3 at_midBlock;

int getBlockId() { return int(mc_Entity.x); }

bool isPlant() { return getBlockId() == ID_PLANT || getBlockId() == ID_PLANT_TOP; }

// Returns the height of the vertex above the base of the plant, in blocks.
float getStemHeight() { return 0.5 - at_midBlock.y / 64.0 + float(getBlockId() == ID_PLANT_TOP); }

// Returns the wind displacement of the vertex at `position`. It is zero at the base of a plant.
vec3 getWindOffset(vec3 position) {
#ifdef WAVING_PLANTS
    float amplitude = isPlant() ? getStemHeight() : getBlockId() == ID_LEAVES ? 0.4 : 0.0;
    vec3 worldPosition = position + cameraPosition;
    vec2 wave = sin(frameTimeCounter * vec2(1.7, 1.3) + worldPosition.xz * 0.7 + worldPosition.zx * 0.4
        + worldPosition.y * 0.5);
    return vec3(wave.x, 0.0, wave.y) * amplitude * (0.06 + 0.06 * rainStrength);
#else
    return vec3(0.0);
#endif
}
