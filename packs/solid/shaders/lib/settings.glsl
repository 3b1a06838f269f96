// The options, and the layout of the G-buffer.

#define LINE_WIDTH 3.0 // The width of the selection outline, in pixels. [1.0 2.0 3.0 4.0 6.0 8.0]

// The loader parses these directives. They are in a comment because GLSL does not define the format names.
/*
const int colortex0Format = RGBA16F;     // Color, and ambient occlusion
const int colortex1Format = RGB16_SNORM; // The normal, in view space
const int colortex2Format = RG8;         // Block light and sky light
const int colortex3Format = R8UI;        // The geometry id
*/

// colortex3 is cleared to zero and the sky writes no id, so `background` also applies to the sky.
const struct GeometryIds {
    uint background;
    uint lit;
    uint translucentEntity;
    uint glowing;
    uint unlit;
} ID = GeometryIds(0u, 1u, 2u, 3u, 4u);

const int shadowMapResolution = 2048;
const float shadowDistance = 96.0;
const bool shadowHardwareFiltering = true;
const float sunPathRotation = -30.0;
