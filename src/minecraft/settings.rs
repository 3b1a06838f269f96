//! The rendering settings that a pack controls, with the loaders' defaults.

use super::ids::IdMaps;
use super::loader::Loader;

/// Iris's default near and far planes of the shadow camera, measured from the player.
pub const IRIS_SHADOW_PLANES: [f32; 2] = [-100.05, 156.0];

/// The rendering settings that a pack controls. `Default` returns the loaders' defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct PackRenderSettings {
    pub loader: Loader,
    pub terrain: TerrainSettings,
    pub sun_path_rotation: f32,
    pub shadow_distance: f32,
    pub shadow_interval: f32,
    /// `shadowNearPlane` and `shadowFarPlane`, which only Iris reads.
    pub shadow_planes: [f32; 2],
    pub shadow_fov: Option<f32>,
    /// In tenths of a second, as the pack declares it. The other half-lives have the same unit.
    pub wetness_half_life: f32,
    pub dryness_half_life: f32,
    pub eye_brightness_half_life: f32,
    pub center_depth_half_life: f32,
    pub uses_old_hand_light: bool,
    pub clouds: CloudMode,
    pub draws_sun: bool,
    pub draws_moon: bool,
    pub draws_stars: bool,
    pub draws_sky: bool,
    pub draws_weather: bool,
}

impl Default for PackRenderSettings {
    fn default() -> Self {
        Self {
            loader: Loader::default(),
            terrain: TerrainSettings::default(),
            sun_path_rotation: 0.0,
            shadow_distance: 160.0,
            shadow_interval: 2.0,
            shadow_planes: IRIS_SHADOW_PLANES,
            shadow_fov: None,
            wetness_half_life: 600.0,
            dryness_half_life: 200.0,
            eye_brightness_half_life: 10.0,
            center_depth_half_life: 1.0,
            uses_old_hand_light: true,
            clouds: CloudMode::default(),
            draws_sun: true,
            draws_moon: true,
            draws_stars: true,
            draws_sky: true,
            draws_weather: true,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CloudMode {
    Off,
    Fast,
    #[default]
    Fancy,
}

/// The pack settings that affect terrain vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct TerrainSettings {
    pub loader: Loader,
    pub ids: IdMaps,
    /// Whether ambient occlusion is stored in the vertex alpha instead of multiplied into the vertex color.
    pub uses_separate_ao: bool,
    /// Whether faces are darkened according to their direction.
    pub uses_old_lighting: bool,
    /// `ambientOcclusionLevel`, from 0 to 1.
    pub ambient_occlusion_level: f32,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self {
            loader: Loader::default(),
            ids: IdMaps::default(),
            uses_separate_ao: false,
            uses_old_lighting: false,
            ambient_occlusion_level: 1.0,
        }
    }
}
