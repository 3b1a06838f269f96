// The options. shaders.properties defines their screens, and lang/en_us.lang their labels.

#define SHADOWS
#define SHADE_BRIGHTNESS 0.55 // [0.35 0.45 0.55 0.65 0.75]
const int shadowMapResolution = 2048; // [1024 2048 4096]
const float shadowDistance = 96.0; // [64.0 96.0 128.0]
const float sunPathRotation = -20.0; // [-40.0 -20.0 0.0 20.0 40.0]

#define SATURATION 1.1 // [0.0 0.8 0.9 1.0 1.1 1.2 1.4]
#define VIGNETTE
