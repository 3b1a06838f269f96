//! The table of per-frame uniforms.

use super::{Uniform, define_uniforms};
use crate::gpu_types::Type;
use crate::minecraft::loader::Loader;

define_uniforms! {
    /// The uniforms that are constant during a frame. Programs and custom uniforms can read them.
    pub static FRAME_UNIFORMS: [FrameUniformId];

    // The screen and the frame.
    /// The output image's width in pixels.
    Float viewWidth;
    /// The output image's height in pixels.
    Float viewHeight;
    /// `viewWidth` divided by `viewHeight`.
    Float aspectRatio;
    /// The brightness setting: 0.5.
    Float screenBrightness;
    /// Whether the scene hides the hands, as F1 does in the game.
    Bool hideGUI;
    /// The frame's number, from 0 to 720719.
    Int frameCounter;
    /// The previous frame's duration in seconds; exactly 1/60 without a window.
    Float frameTime;
    /// Seconds since the first frame; wraps at 3600.
    Float frameTimeCounter;
    /// The output colour space: 0, sRGB.
    [Iris] Int currentColorSpace;
    /// The texture filtering setting: 0, none.
    [Iris] Int textureFilteringMode;
    /// Year, month and day, fixed at 15 June 2025.
    [Iris] IVec3 currentDate;
    /// Hour, minute and second, fixed at noon.
    [Iris] IVec3 currentTime;
    /// The seconds elapsed and remaining in the year, at `currentDate` and `currentTime`.
    [Iris] IVec2 currentYearTime;
    /// Unused: 0.
    [Optifine] IVec2 terrainTextureSize;
    /// Unused: 0.
    [Optifine] Int terrainIconSize;
    /// π. OptiFine provides it only to custom uniforms.
    Float pi;

    // The camera.
    /// The near plane: 0.05.
    Float near;
    /// The render distance in blocks. The far plane is at four times this distance.
    Float far;
    /// The camera position in world space; x and z wrap at 30000.
    Vec3 cameraPosition;
    /// The previous frame's `cameraPosition`, wrapped by the same offset as the current one.
    Vec3 previousCameraPosition;
    /// The coordinates of the block that contains the camera, never wrapped.
    [Iris] IVec3 cameraPositionInt;
    /// The camera position relative to `cameraPositionInt`.
    [Iris] Vec3 cameraPositionFract;
    /// The previous frame's `cameraPositionInt`.
    [Iris] IVec3 previousCameraPositionInt;
    /// The previous frame's `cameraPositionFract`.
    [Iris] Vec3 previousCameraPositionFract;
    /// The camera's y coordinate in world space.
    Float eyeAltitude;
    /// The position of the player's head in world space, which equals the camera position.
    [Iris] Vec3 eyePosition;
    /// The offset from the player's head to the camera: zero.
    [Iris] Vec3 relativeEyePosition;
    /// The view direction, in player space.
    [Iris] Vec3 playerLookVector;
    /// Equal to `playerLookVector`, as in Iris.
    [Iris] Vec3 playerBodyVector;
    /// Always true.
    [Iris] Bool firstPersonCamera;
    /// The depth at the centre of the screen, without hands and translucent geometry, smoothed by `centerDepthHalflife`.
    Float centerDepthSmooth;

    // Matrices.
    /// From player space to view space.
    Mat4 gbufferModelView;
    /// From view space to player space.
    Mat4 gbufferModelViewInverse;
    /// The previous frame's `gbufferModelView`.
    Mat4 gbufferPreviousModelView;
    /// From view space to clip space.
    Mat4 gbufferProjection;
    /// From clip space to view space.
    Mat4 gbufferProjectionInverse;
    /// The previous frame's `gbufferProjection`.
    Mat4 gbufferPreviousProjection;
    /// From player space to the shadow camera's view space. Iris puts that camera at the player, and OptiFine 100 blocks toward the light.
    Mat4 shadowModelView;
    /// From the shadow camera's view space to player space.
    Mat4 shadowModelViewInverse;
    /// From the shadow camera's view space to its clip space. Iris keeps it orthographic despite `shadowMapFov`.
    Mat4 shadowProjection;
    /// The inverse of `shadowProjection`.
    Mat4 shadowProjectionInverse;

    // Distant Horizons. Iris sets these even when the mod is not installed.
    /// The render distance in chunks, as without Distant Horizons.
    [Iris] Int dhRenderDistance;
    /// 0.01, as without Distant Horizons.
    [Iris] Float dhNearPlane;
    /// 0.01, as without Distant Horizons.
    [Iris] Float dhFarPlane;
    /// Equal to `gbufferProjection`, as without Distant Horizons.
    [Iris] Mat4 dhProjection;
    /// Equal to `gbufferProjectionInverse`.
    [Iris] Mat4 dhProjectionInverse;
    /// Equal to `gbufferPreviousProjection`.
    [Iris] Mat4 dhPreviousProjection;

    // The sky.
    /// The tick of the day, from 0 to 23999.
    Int worldTime;
    /// The number of complete days since tick 0.
    Int worldDay;
    /// The moon phase, from 0 (full moon) to 7.
    Int moonPhase;
    /// The sun's angle as a fraction of its orbit: 0 at sunrise, 0.25 at noon, 0.5 at sunset.
    Float sunAngle;
    /// The angle of the sun by day and of the moon by night, in the units of `sunAngle`: 0 to 0.5.
    Float shadowAngle;
    /// The sun in view space, at a distance of 100.
    Vec3 sunPosition;
    /// The moon in view space, at a distance of 100.
    Vec3 moonPosition;
    /// `sunPosition` by day and `moonPosition` by night.
    Vec3 shadowLightPosition;
    /// The zenith in view space, at a distance of 100.
    Vec3 upPosition;
    /// The colour of the sky overhead.
    Vec3 skyColor;
    /// The height of the clouds: 192, or NaN where there are none.
    [Iris] Float cloudHeight;
    /// The distance that the clouds have moved, in blocks.
    [Iris] Float cloudTime;
    /// The End's flash in view space: zero, since there is none.
    [Iris] Vec3 endFlashPosition;
    /// The intensity of the End's flash: 0.
    [Iris] Float endFlashIntensity;
    /// The previous frame's `endFlashIntensity`: 0.
    [Iris] Float previousEndFlashIntensity;

    // Weather and fog.
    /// The rain intensity, from 0 to 1; 0 in the Nether and the End.
    Float rainStrength;
    /// `rainStrength`, smoothed by `wetnessHalflife` as it rises and, under OptiFine, `drynessHalflife` as it falls.
    Float wetness;
    /// The strength of a thunderstorm: 0.
    [Iris] Float thunderStrength;
    /// The base of the scene's first lightning bolt in player space, with w = 1; otherwise zero.
    [Iris] Vec4 lightningBoltPosition;
    /// The colour of the fog, and of the horizon.
    Vec3 fogColor;
    /// The distance at which linear fog starts, in blocks. It is 0 for the sky in air, and the largest float for stars.
    Float fogStart;
    /// The distance at which linear fog is opaque, in blocks.
    Float fogEnd;
    /// 0.02 under water, or 0.025 in a swamp; otherwise 0.
    Float fogDensity;
    /// `GL_EXP2` under water, otherwise `GL_LINEAR`.
    Int fogMode;
    /// 0 for a sphere, 1 for a cylinder.
    Int fogShape;

    // The camera's environment.
    /// The medium that contains the camera: 0 air, 1 water, 2 lava, 3 powder snow.
    Int isEyeInWater;
    /// Block light and sky light at the camera, each from 0 to 240.
    IVec2 eyeBrightness;
    /// `eyeBrightness`, smoothed by `eyeBrightnessHalflife`.
    IVec2 eyeBrightnessSmooth;
    /// The biome at the camera, one of `BIOME_*`. OptiFine provides it only to custom uniforms.
    Int biome;
    /// The biome's category, one of `CAT_*`. OptiFine provides it only to custom uniforms.
    Int biome_category;
    /// The biome's precipitation, one of `PPT_*`. OptiFine provides it only to custom uniforms.
    Int biome_precipitation;
    /// The biome's temperature. OptiFine provides it only to custom uniforms.
    Float temperature;
    /// The biome's humidity. OptiFine provides it only to custom uniforms.
    Float rainfall;
    /// The dimension's minimum light: 0.1 in the Nether, otherwise 0.
    [Iris] Float ambientLight;
    /// True in the Nether.
    [Iris] Bool hasCeiling;
    /// True in the overworld.
    [Iris] Bool hasSkylight;
    /// The dimension's lowest y.
    [Iris] Int bedrockLevel;
    /// The dimension's height in blocks.
    [Iris] Int heightLimit;
    /// The maximum height at which portals generate.
    [Iris] Int logicalHeightLimit;
    /// The boss being fought: 0, none.
    [Optifine] Int bossBattle;

    // The held items and the selected block.
    /// The id in `item.properties` of the item in the main hand.
    Int heldItemId;
    /// The id in `item.properties` of the item in the off hand.
    Int heldItemId2;
    /// The light level of the item in the main hand, 0 to 15; with `oldHandLight`, the maximum of both hands.
    Int heldBlockLightValue;
    /// The light level of the item in the off hand.
    Int heldBlockLightValue2;
    /// The colour of the main hand's light: white.
    [Iris] Vec3 heldBlockLightColor;
    /// The colour of the off hand's light: white.
    [Iris] Vec3 heldBlockLightColor2;
    /// The id in `block.properties` of the outlined block, or 0.
    [Iris] Int currentSelectedBlockId;
    /// The centre of the outlined block in player space, or −256.
    [Iris] Vec3 currentSelectedBlockPos;

    // The player, who has full health, no armor and no vehicle, and is in survival mode.
    /// The night vision effect: 0.
    Float nightVision;
    /// The blindness effect: 0.
    Float blindness;
    /// The darkness effect: 0.
    Float darknessFactor;
    /// The darkness effect's pulsing of the light map: 0.
    Float darknessLightFactor;
    /// The mood value, which increases in darkness: 0.
    Float playerMood;
    /// `playerMood` without its periodic reset: 0.
    [Iris] Float constantMood;
    /// Health as a fraction: 1.
    [Iris] Float currentPlayerHealth;
    /// Maximum health: 20.
    [Iris] Float maxPlayerHealth;
    /// Food level as a fraction: 1.
    [Iris] Float currentPlayerHunger;
    /// Maximum food level: 20.
    [Iris] Float maxPlayerHunger;
    /// Air supply as a fraction: 1.
    [Iris] Float currentPlayerAir;
    /// Maximum air supply: 300.
    [Iris] Float maxPlayerAir;
    /// Armour as a fraction: 0.
    [Iris] Float currentPlayerArmor;
    /// Maximum armour: 50.
    [Iris] Float maxPlayerArmor;
    /// Always true.
    [Iris] Bool isRightHanded;
    /// Always false.
    [Iris] Bool isSpectator;
    /// Always false.
    [Iris] Bool isElytraFlying;
    /// Always false.
    [Iris] Bool inSwimmingAnimation;
    /// Whether there is water at the player's feet, 1.62 blocks below the camera.
    [Iris] Bool feetInWater;
    /// Always false.
    [Iris] Bool isRiding;
    /// The id of the player's vehicle: 0.
    [Iris] Int vehicleId;
    /// Always false.
    [Iris] Bool vehicleInWater;
    /// The direction that the vehicle faces: zero.
    [Iris] Vec3 vehicleLookVector;
    /// The offset from the vehicle to the camera: zero.
    [Iris] Vec3 relativeVehiclePosition;
    /// True unless the camera is in a fluid. OptiFine provides it only to custom uniforms.
    Bool is_on_ground;
    /// Always false. OptiFine provides it only to custom uniforms.
    Bool is_burning;
    /// Always false. OptiFine provides it only to custom uniforms.
    Bool is_hurt;
    /// Always false. OptiFine provides it only to custom uniforms.
    Bool is_invisible;
    /// Always false. OptiFine provides it only to custom uniforms.
    Bool is_sneaking;
    /// Always false. OptiFine provides it only to custom uniforms.
    Bool is_sprinting;
    /// Always true. Provided to custom uniforms.
    [Optifine] Bool is_alive;
    /// Always false. Provided to custom uniforms.
    [Optifine] Bool is_child;
    /// Always false. Provided to custom uniforms.
    [Optifine] Bool is_glowing;
    /// Always false. Provided to custom uniforms.
    [Optifine] Bool is_ridden;
    /// Always false. Provided to custom uniforms.
    [Optifine] Bool is_riding;
    /// Whether the player's head or feet are in water. Provided to custom uniforms.
    [Optifine] Bool is_in_water;
    /// Whether the player's head or feet are in lava. Provided to custom uniforms.
    [Optifine] Bool is_in_lava;
    /// Whether the player is in water or exposed to rain. Provided to custom uniforms.
    [Optifine] Bool is_wet;
}
