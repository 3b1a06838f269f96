//! Computes the [`FrameState`] of each frame from the world and the previous frame.

use glam::camera::rh::proj::opengl::perspective;
use glam::{DVec3, FloatExt, I16Vec2, Mat4, UVec2, Vec3};

use super::atmosphere::Atmosphere;
use super::clock::Clock;
use super::description::Item;
use super::frame_input::FrameInput;
use super::frame_state::{FrameState, PreviousFrame, compute_smoothing_factor};
use super::shadow_camera::ShadowCamera;
use super::world::World;
use crate::minecraft::{Camera, DimensionType, EYE_HEIGHT, HAND_DEPTH, NEAR_PLANE, PackRenderSettings};

/// Minecraft's minimum render distance, in blocks. A far plane for a shorter distance would clip the sky.
const MIN_FAR: f32 = 32.0;
/// The coordinate at which `cameraPosition` wraps.
const WRAP_DISTANCE: f64 = 30_000.0;
/// The maximum camera movement along an axis in one frame that does not count as a teleport.
const TELEPORT_THRESHOLD: f64 = 1000.0;

impl FrameState {
    /// Creates a frame with no history: smoothed values equal their targets, and the previous frame equals this frame.
    pub fn new(world: &World, settings: &PackRenderSettings, input: &FrameInput, viewport_size: UVec2) -> Self {
        let scene = world.scene();
        let id_maps = &settings.terrain.ids;
        let camera = &input.camera;
        let camera_position = camera.position;
        let to_player_space = |position: DVec3| (position - camera_position).as_vec3();

        let far = scene.distance as f32 * 16.0;
        let viewport_size = viewport_size.max(UVec2::ONE);
        let aspect_ratio = viewport_size.x as f32 / viewport_size.y as f32;
        let create_projection =
            |fov: f32| perspective(fov.to_radians(), aspect_ratio, NEAR_PLANE, 4.0 * far.max(MIN_FAR));
        let model_view = camera.rotation();
        let projection = create_projection(camera.fov);

        let environment = world.sample_environment(camera_position);
        let atmosphere = Atmosphere {
            dimension: scene.dimension,
            clock: Clock::new(input.time, scene.dimension, settings.sun_path_rotation),
            rain: if DimensionType::from_dimension(scene.dimension).has_skylight { input.rain } else { 0.0 },
            biome: environment.biome.get_biome(),
            fog_type: environment.fog_type,
        };

        let shadow_camera = ShadowCamera::new(settings, atmosphere.clock, camera_position, far);

        let held_items = scene.player.get_held_items();
        let [main_hand_light, off_hand_light] = held_items.map(|item| item.map_or(0, Item::get_light_level));
        let main_hand_light =
            if settings.uses_old_hand_light { main_hand_light.max(off_hand_light) } else { main_hand_light };

        Self {
            camera_position,
            model_view,
            projection,
            hand_projection: Mat4::from_scale(Vec3::ONE.with_z(HAND_DEPTH)) * create_projection(Camera::FOV),
            shadow_model_view: shadow_camera.model_view,
            shadow_projection: shadow_camera.projection,
            far,
            frame_time: Self::HEADLESS_FRAME_TIME,
            fog: atmosphere.compute_fog(camera.forward(), far),

            camera: camera.clone(),
            viewport_size,
            uniform_shadow_projection: shadow_camera.uniform_projection,
            atmosphere,
            biome: environment.biome,
            feet_fog_type: world.sample_environment(camera_position - DVec3::Y * EYE_HEIGHT).fog_type,
            eye_light: environment.light,
            is_gui_hidden: !scene.player.has_visible_hands,
            held_item_ids: held_items.map(|item| id_maps.get_item_id(item.map_or("air", Item::get_name))),
            held_light_levels: [main_hand_light, off_hand_light],
            target_block: world
                .get_target_block()
                .map(|(position, state)| (to_player_space(position.as_dvec3() + 0.5), id_maps.get_block_id(state))),
            lightning_position: scene.find_lightning_position().map(to_player_space),

            frame_counter: 0,
            elapsed_seconds: 0.0,
            previous: PreviousFrame { camera_position, model_view, projection },
            origin_offset: compute_origin_offset(DVec3::ZERO, camera_position, camera_position),
            wetness: atmosphere.rain,
            eye_light_smooth: I16Vec2::from(environment.light).as_vec2(),
            center_depth: None,
            center_depth_half_life: settings.center_depth_half_life,
        }
    }

    /// Returns the state of the frame that follows this frame after `frame_time` seconds.
    pub fn advance_frame(
        &self,
        world: &World,
        settings: &PackRenderSettings,
        input: &FrameInput,
        viewport_size: UVec2,
        frame_time: f32,
    ) -> Self {
        let steady_state = Self::new(world, settings, input, viewport_size);
        let is_wetness_rising = steady_state.wetness > self.wetness;
        let wetness_half_life = if is_wetness_rising { settings.wetness_half_life } else { settings.dryness_half_life };
        let eye_light_factor = compute_smoothing_factor(frame_time, settings.eye_brightness_half_life);
        let elapsed_seconds = self.elapsed_seconds + f64::from(frame_time);
        Self {
            frame_time,
            frame_counter: (self.frame_counter + 1) % 720_720,
            elapsed_seconds: if elapsed_seconds < 3600.0 { elapsed_seconds } else { 0.0 },
            previous: PreviousFrame {
                camera_position: self.camera_position,
                model_view: self.model_view,
                projection: self.projection,
            },
            origin_offset: compute_origin_offset(
                self.origin_offset,
                self.camera_position,
                steady_state.camera_position,
            ),
            wetness: self.wetness.lerp(steady_state.wetness, compute_smoothing_factor(frame_time, wetness_half_life)),
            // The rounding error of `lerp` would turn a converged value of 240 into 239.
            eye_light_smooth: self.eye_light_smooth
                + (steady_state.eye_light_smooth - self.eye_light_smooth) * eye_light_factor,
            center_depth: self.center_depth,
            ..steady_state
        }
    }
}

/// Returns the origin offset after the camera moves from `old_position` to `new_position`. It changes only on a wrap or
/// a teleport, because each change is a discontinuity in a pack's noise.
fn compute_origin_offset(old_offset: DVec3, old_position: DVec3, new_position: DVec3) -> DVec3 {
    let relative_position = new_position - old_offset;
    let wrap_mask = relative_position.abs().cmpgt(DVec3::splat(WRAP_DISTANCE))
        | (new_position - old_position).abs().cmpgt(DVec3::splat(TELEPORT_THRESHOLD));
    DVec3::select(wrap_mask, new_position - relative_position % WRAP_DISTANCE, old_offset).with_y(0.0)
}
