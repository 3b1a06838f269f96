//! The state of one frame: [`FrameState`].

use glam::{DVec3, FloatExt, Mat4, UVec2, Vec2, Vec3};

use super::atmosphere::{Atmosphere, Fog, FogType};
use crate::base::image::Image;
use crate::minecraft::biome::{BiomeId, Precipitation};
use crate::minecraft::class::FogRule;
use crate::minecraft::{Camera, GeometryClass};

/// The unit in which a pack declares half-lives, in seconds.
const HALF_LIFE_UNIT: f32 = 0.1;

/// The matrices and fog of one frame, and all other values that [`super::uniforms`] and
/// [`World::build_draw_list`](super::World::build_draw_list) read.
#[derive(Clone, Debug)]
pub struct FrameState {
    pub camera_position: DVec3,
    pub model_view: Mat4,
    pub projection: Mat4,
    pub hand_projection: Mat4,
    pub shadow_model_view: Mat4,
    /// The projection that the shadow pass draws with.
    pub shadow_projection: Mat4,
    /// The render distance, in blocks.
    pub far: f32,
    pub frame_time: f32,
    pub fog: Fog,

    pub(super) camera: Camera,
    pub(super) viewport_size: UVec2,
    /// The value of the `shadowProjection` uniform.
    pub(super) uniform_shadow_projection: Mat4,
    pub(super) atmosphere: Atmosphere,
    pub(super) biome: BiomeId,
    pub(super) feet_fog_type: FogType,
    /// The block light and the sky light at the camera, each from 0 to 240.
    pub(super) eye_light: [i16; 2],
    pub(super) is_gui_hidden: bool,
    /// The item IDs of the main hand and the off hand.
    pub(super) held_item_ids: [i32; 2],
    pub(super) held_light_levels: [u8; 2],
    /// The center of the outlined block in player space, and its block ID.
    pub(super) target_block: Option<(Vec3, i32)>,
    /// In player space.
    pub(super) lightning_position: Option<Vec3>,

    pub frame_counter: i32,
    pub(super) elapsed_seconds: f64,
    pub(super) previous: PreviousFrame,
    /// Subtracted from the camera position, so that `cameraPosition` stays precise as an `f32`.
    pub(super) origin_offset: DVec3,
    pub(super) wetness: f32,
    pub(super) eye_light_smooth: Vec2,
    /// `None` until the first call of [`Self::observe_center_depth`].
    pub(super) center_depth: Option<f32>,
    pub(super) center_depth_half_life: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct PreviousFrame {
    pub camera_position: DVec3,
    pub model_view: Mat4,
    pub projection: Mat4,
}

impl FrameState {
    /// The duration of every frame in headless rendering, in seconds.
    pub const HEADLESS_FRAME_TIME: f32 = 1.0 / 60.0;

    /// Updates `centerDepthSmooth` with `depth`, this frame's depth at the viewport's center. Call it once per frame.
    pub fn observe_center_depth(&mut self, depth: f32) {
        let factor = compute_smoothing_factor(self.frame_time, self.center_depth_half_life);
        self.center_depth = Some(self.center_depth.map_or(depth, |smoothed_depth| smoothed_depth.lerp(depth, factor)));
    }

    /// Returns the value of `fogStart` while `class` is drawn.
    pub fn get_fog_start(&self, class: GeometryClass) -> f32 {
        match class.get_row().fog {
            FogRule::Disabled => f32::MAX,
            FogRule::Sky if self.atmosphere.has_sky_fog() => 0.0,
            FogRule::Sky | FogRule::Frame => self.fog.start,
        }
    }

    /// Returns the game ticks since the first frame, which drive texture animations.
    pub fn get_elapsed_ticks(&self) -> u64 {
        (self.elapsed_seconds * 20.0) as u64
    }

    /// Creates the 16×16 lightmap, in which X is the block light and Y is the sky light.
    pub fn create_lightmap(&self) -> Image {
        self.atmosphere.create_lightmap()
    }

    /// Inverts `projection` in double precision.
    pub(super) fn get_projection_inverse(&self) -> Mat4 {
        self.projection.as_dmat4().inverse().as_mat4()
    }

    /// Returns whether the player's eyes or feet are in `fog_type`.
    pub(super) fn is_player_in(&self, fog_type: FogType) -> bool {
        self.atmosphere.fog_type == fog_type || self.feet_fog_type == fog_type
    }

    pub(super) fn is_player_in_rain(&self) -> bool {
        let Atmosphere { rain, biome, .. } = self.atmosphere;
        rain > 0.2 && biome.precipitation == Precipitation::Rain && self.eye_light[1] == 240
    }
}

/// Returns the interpolation factor of exponential smoothing over `frame_time` seconds. `half_life` is in units of
/// [`HALF_LIFE_UNIT`].
pub(super) fn compute_smoothing_factor(frame_time: f32, half_life: f32) -> f32 {
    if half_life > 0.0 { 1.0 - (-frame_time / (half_life * HALF_LIFE_UNIT)).exp2() } else { 1.0 }
}
