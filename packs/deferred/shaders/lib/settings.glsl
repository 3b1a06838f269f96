// All options. shaders.properties defines their screens, and lang/en_us.lang their labels and tooltips.

#define SUN_LIGHT
#define BACK_LIGHT
#define SKY_LIGHT
#define SSAO
#define SSAO_RADIUS 1.0 // [0.5 0.75 1.0 1.5 2.0]
const float sunPathRotation = -10.0; // [-40.0 -30.0 -20.0 -10.0 0.0 10.0 20.0 30.0 40.0]

#define SHADOWS
//#define SHADOW_CASCADES
const int shadowMapResolution = 1536; // [512 1024 1536 2048 4096]
const float shadowDistance = 112.0; // [16.0 32.0 48.0 64.0 80.0 112.0 160.0]

#define WATER_REFRACTION
#define WATER_DEPTH_COLOR
#define WATER_GLINT
#define WATER_REFLECTION
#define WAVE_HEIGHT 1.0 // [0.0 0.5 1.0 1.5 2.0 3.0]
#define CRYSTAL_REFRACTION

#define CLOUDS
#define CLOUD_COVER 0.5 // [0.3 0.4 0.5 0.6 0.7]
#define FOG
#define FOG_DENSITY 1.0 // [0.25 0.5 1.0 2.0 4.0 8.0]
#define LIGHT_SHAFTS
#define WAVING_PLANTS

#define GLOW
#define GLOW_STRENGTH 1.0 // [0.25 0.5 1.0 1.5 2.0]
//#define DEPTH_OF_FIELD
#define APERTURE 1.0 // [0.5 1.0 2.0 4.0]
#define TONE_MAPPING
#define EXPOSURE 1.0 // [0.5 0.7 0.85 1.0 1.2 1.4 2.0]
#define ANTI_ALIASING
