// Value noise from 0 to 1, with one filtered texture fetch per 2D layer.

const int noiseTextureResolution = 256;
uniform sampler2D noisetex;

// Returns three independent 2D noise values.
vec3 sampleNoise2D(vec2 p) {
    vec2 fraction = smoothstep(0.0, 1.0, fract(p));
    return textureLod(noisetex, (floor(p) + fraction + 0.5) / float(noiseTextureResolution), 0.0).rgb;
}

// Returns 3D noise. Each integer y is an offset copy of the same 2D noise, and adjacent layers are interpolated.
float sampleNoise3D(vec3 p) {
    const vec2 LAYER_OFFSET = vec2(37.0, 17.0);
    vec2 layerCoord = p.xz + floor(p.y) * LAYER_OFFSET;
    return mix(sampleNoise2D(layerCoord).r, sampleNoise2D(layerCoord + LAYER_OFFSET).r,
        smoothstep(0.0, 1.0, fract(p.y)));
}
