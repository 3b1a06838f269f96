//! Builds and renders small scenes, and provides the geometry for computing their expected values: [`TestScene`].

use glam::{UVec2, Vec2, Vec3, uvec2, vec3};

use crate::harness::{PinholeCamera, SampledBuffer, TestPack, iter_pixel_centers};

pub const IMAGE_SIZE: UVec2 = uvec2(192, 128);
/// The height of the top of the platform that [`TestScene::with_platform`] builds.
pub const FLOOR_HEIGHT: f32 = 100.0;
pub const NOON: TimeOfDay = TimeOfDay { ticks: 6000, sun_direction: vec3(0.0, 0.76604, 0.64279) };
pub const MORNING: TimeOfDay = TimeOfDay { ticks: 1000, sun_direction: vec3(0.88619, 0.35492, 0.29781) };

/// Disables the effects, so that each test enables only those that it checks.
const BASELINE_OPTIONS: &str = "sunPathRotation=-40.0 shadowMapResolution=512 SHADOWS=false SSAO=false CLOUDS=false \
    FOG=false LIGHT_SHAFTS=false GLOW=false TONE_MAPPING=false WATER_REFRACTION=false WATER_DEPTH_COLOR=false \
    WATER_GLINT=false WATER_REFLECTION=false CRYSTAL_REFRACTION=false";

pub struct TimeOfDay {
    pub ticks: u32,
    /// The direction to the sun when its path is tilted by 40°.
    pub sun_direction: Vec3,
}

/// A builder for a scene file.
pub struct TestScene {
    pub camera: PinholeCamera,
    /// The time of day in ticks.
    pub time: u32,
    /// The render distance in chunks.
    pub distance: u32,
    base_toml: &'static str,
    tables_toml: String,
}

impl TestScene {
    /// Returns a scene that has only the sky, with the camera at the origin and facing −Z.
    pub fn empty() -> Self {
        let camera = PinholeCamera { position: Vec3::ZERO, yaw: 180.0, pitch: 0.0, fov: 70.0, size: IMAGE_SIZE };
        Self { camera, time: NOON.ticks, distance: 8, base_toml: "", tables_toml: String::new() }
    }

    /// Returns a scene with a wide white platform high above the gallery. The gallery's beacon is removed.
    pub fn with_platform(camera_position: Vec3, yaw: f32, pitch: f32) -> Self {
        let scene = Self {
            camera: PinholeCamera { position: camera_position, yaw, pitch, ..Self::empty().camera },
            distance: 2,
            base_toml: "base = 'gallery'",
            tables_toml: "[player]\nhands = false\nchunk_borders = false\n".to_owned(),
            ..Self::empty()
        };
        scene
            .with_blocks("white_wool", BlockBox::new([-80, 99, -80], [80, 99, 80]))
            .with_blocks("air", BlockBox::new([-16, 65, -16], [16, 65, 16]))
    }

    pub fn with_blocks(mut self, state: &str, BlockBox { min, max }: BlockBox) -> Self {
        self.tables_toml += &format!("[[block]]\nstate = '{state}'\nposition = {min:?}\nto = {max:?}\n");
        self
    }

    /// Adds an untextured `mesh` that `gbuffers_entities` draws. `keys` are additional lines of its TOML table.
    pub fn with_object(mut self, mesh: &str, position: Vec3, keys: &str) -> Self {
        self.tables_toml +=
            &format!("[[object]]\nmesh = '{mesh}'\nprogram = 'gbuffers_entities'\nposition = {position}\n{keys}\n");
        self
    }

    /// Calls [`TestPack::read_buffers`] with `options` applied after [`BASELINE_OPTIONS`].
    pub fn read_buffers<const N: usize>(&self, options: &str, buffers: [&str; N]) -> [SampledBuffer; N] {
        let Self { camera: PinholeCamera { position, yaw, pitch, .. }, time, distance, base_toml, tables_toml } = self;
        let scene_toml = format!(
            "{base_toml}\ntime = {time}\n[camera]\nposition = {position}\nyaw = {yaw}\npitch = {pitch}\n{tables_toml}"
        );
        TestPack::from_bundled("deferred")
            .with_file("scene.toml", &scene_toml)
            .with_distance(*distance)
            .with_options(BASELINE_OPTIONS)
            .with_options(options)
            .read_buffers(IMAGE_SIZE, buffers)
    }

    /// Returns the linear color before post-processing.
    pub fn render_radiance(&self, options: &str) -> SampledBuffer {
        let [radiance] = self.read_buffers(options, ["colortex0@gbuffers_hand_water"]);
        radiance
    }

    /// Returns the post-processed image, converted back to linear color.
    pub fn render_image(&self, options: &str) -> SampledBuffer {
        let [mut image] = self.read_buffers(options, ["colortex0@composite6"]);
        for texel in &mut image.readback.texels {
            *texel = texel.map(|value| value.powf(2.2));
        }
        image
    }
}

impl std::ops::Deref for TestScene {
    type Target = PinholeCamera;

    fn deref(&self) -> &PinholeCamera {
        &self.camera
    }
}

/// Returns the pixel centers that satisfy `predicate`. Panics if there are fewer than 10, so that an assertion over
/// the result cannot be vacuous.
#[track_caller]
pub fn select_pixels(predicate: impl Fn(Vec2) -> bool) -> Vec<Vec2> {
    let pixels: Vec<_> = iter_pixel_centers(IMAGE_SIZE).filter(|&pixel| predicate(pixel)).collect();
    assert!(pixels.len() >= 10, "expected at least 10 matching pixels, found {}", pixels.len());
    pixels
}

/// An axis-aligned box of blocks. Both corners are inclusive.
#[derive(Clone, Copy)]
pub struct BlockBox {
    pub min: [i32; 3],
    pub max: [i32; 3],
}

impl BlockBox {
    pub const fn new(min: [i32; 3], max: [i32; 3]) -> Self {
        Self { min, max }
    }

    /// Returns whether the ray from `origin` along `direction` intersects the box, expanded by `margin` on every side.
    pub fn intersects_ray(self, origin: Vec3, direction: Vec3, margin: f32) -> bool {
        let get_offset = |block: [i32; 3]| Vec3::from(block.map(|coordinate| coordinate as f32)) - origin;
        let t_min = (get_offset(self.min) - margin) / direction;
        let t_max = (get_offset(self.max) + 1.0 + margin) / direction;
        t_min.min(t_max).max_element().max(0.0) < t_min.max(t_max).min_element()
    }
}
