//! Computes the colors of the sky, the fog and the lightmap: [`Atmosphere`]. They are sRGB-encoded, as in Minecraft.

use std::f32::consts::PI;

use glam::{FloatExt, Vec3, Vec4, vec3};

use super::clock::Clock;
use crate::base::image::Image;
use crate::minecraft::biome::{Biome, Category};
use crate::minecraft::{Dimension, DimensionType};

/// The default value of Minecraft's brightness setting.
pub const SCREEN_BRIGHTNESS: f32 = 0.5;

const GL_LINEAR: i32 = 0x2601;
const GL_EXP2: i32 = 0x0801;
const SPHERE: i32 = 0;
const CYLINDER: i32 = 1;

/// The inputs that the colors depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atmosphere {
    pub dimension: Dimension,
    pub clock: Clock,
    pub rain: f32,
    pub biome: &'static Biome,
    pub fog_type: FogType,
}

/// The substance that contains the camera. The discriminants are the values of `isEyeInWater`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FogType {
    Air,
    Water,
    Lava,
    PowderSnow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub color: Vec3,
    pub start: f32,
    pub end: f32,
    pub density: f32,
    /// `GL_LINEAR` or `GL_EXP2`.
    pub mode: i32,
    /// 0 for a sphere, 1 for a cylinder.
    pub shape: i32,
}

impl Atmosphere {
    pub fn get_dimension_type(&self) -> DimensionType {
        DimensionType::from_dimension(self.dimension)
    }

    pub fn compute_sky_color(&self) -> Vec3 {
        blend_toward_gray(self.biome.sky_color.to_vec3() * self.compute_daylight(), 0.75 * self.rain)
    }

    pub fn compute_cloud_color(&self) -> Vec3 {
        blend_toward_gray(Vec3::ONE, 0.95 * self.rain) * vec3(0.1, 0.1, 0.15).lerp(Vec3::ONE, self.compute_daylight())
    }

    /// Returns the color and the opacity of the sunrise or sunset, or `None` unless the sun is near the horizon.
    pub fn compute_sunset_color(&self) -> Option<Vec4> {
        let elevation = 0.5 + 1.25 * self.clock.get_sun_height();
        if !(0.0..=1.0).contains(&elevation) {
            return None;
        }
        let opacity = (0.01 + 0.99 * (PI * elevation).sin()).powi(2);
        Some(Vec4::new(0.7 + 0.3 * elevation, 0.2 + 0.7 * elevation * elevation, 0.2, opacity))
    }

    pub fn compute_star_brightness(&self) -> f32 {
        0.5 * (0.75 - 2.0 * self.clock.get_sun_height()).clamp(0.0, 1.0).powi(2) * (1.0 - self.rain)
    }

    /// Returns the fog for the view direction `forward` and a render distance of `far` blocks.
    pub fn compute_fog(&self, forward: Vec3, far: f32) -> Fog {
        let create_linear_fog =
            |color, start, end| Fog { color, start, end, density: 0.0, mode: GL_LINEAR, shape: SPHERE };
        let air_color = self.compute_air_fog_color(forward, far);
        match (self.fog_type, self.dimension) {
            (FogType::Water, _) => self.compute_water_fog(far),
            (FogType::Lava, _) => create_linear_fog(vec3(0.6, 0.1, 0.0), 0.25, 1.0),
            (FogType::PowderSnow, _) => create_linear_fog(vec3(0.623, 0.734, 0.785), 0.0, 2.0),
            (FogType::Air, Dimension::Nether) => create_linear_fog(air_color, 0.05 * far, far.min(192.0) / 2.0),
            (FogType::Air, _) => {
                Fog { shape: CYLINDER, ..create_linear_fog(air_color, far - (far / 10.0).clamp(4.0, 64.0), far) }
            }
        }
    }

    /// Returns whether the sky has a separate fog, from 0 to the render distance. In fluids and in the Nether, it has
    /// the terrain's fog.
    pub fn has_sky_fog(&self) -> bool {
        self.fog_type == FogType::Air && self.dimension != Dimension::Nether
    }

    /// Creates the 16×16 lightmap, in which X is the block light and Y is the sky light.
    pub fn create_lightmap(&self) -> Image {
        let ambient_light = self.get_dimension_type().ambient_light;
        let get_brightness = |level: u32| (level as f32 / (60.0 - 3.0 * level as f32)).lerp(1.0, ambient_light);
        let daylight =
            0.2 + 0.8 * (2.0 * self.clock.get_sun_height() + 0.2).clamp(0.0, 1.0) * (1.0 - self.rain * 5.0 / 16.0);
        let sky_light_color = vec3(daylight, daylight, 1.0).lerp(Vec3::ONE, 0.35) * (0.95 * daylight + 0.05);
        let lift_black_level = |color: Vec3| color.lerp(Vec3::splat(0.75), 0.04);
        Image::from_fn(16, 16, |block_level, sky_level| {
            let intensity = 1.5 * get_brightness(block_level);
            let block_light_color = intensity * vec3(1.0, 0.36 * intensity + 0.64, 0.6 * intensity * intensity + 0.4);
            let color = match self.dimension {
                Dimension::End => block_light_color.lerp(vec3(0.99, 1.12, 1.0), 0.25),
                _ => lift_black_level(block_light_color + sky_light_color * get_brightness(sky_level)),
            };
            let color = color.min(Vec3::ONE);
            let complement_squared = (1.0 - color) * (1.0 - color);
            let color = lift_black_level(color.lerp(1.0 - complement_squared * complement_squared, SCREEN_BRIGHTNESS));
            (color.extend(1.0) * 255.0).round().as_u8vec4().into()
        })
    }

    /// Returns the underwater fog after full eye adaptation, which scales the color so that its largest channel is 1.
    fn compute_water_fog(&self, far: f32) -> Fog {
        let biome_color = self.biome.water_fog_color.to_vec3();
        let (density, end) = if self.biome.category == Category::Swamp { (0.025, 96.0 * 0.85) } else { (0.02, 96.0) };
        Fog {
            color: biome_color / biome_color.max_element(),
            start: -8.0,
            end: far.min(end),
            density,
            mode: GL_EXP2,
            shape: if end > far { CYLINDER } else { SPHERE },
        }
    }

    fn compute_daylight(&self) -> f32 {
        (2.0 * self.clock.get_sun_height() + 0.5).clamp(0.0, 1.0)
    }

    fn compute_air_fog_color(&self, forward: Vec3, far: f32) -> Vec3 {
        let mut color = self.biome.fog_color.to_vec3();
        match self.dimension {
            Dimension::Overworld => color *= vec3(0.06, 0.06, 0.09).lerp(Vec3::ONE, self.compute_daylight()),
            Dimension::Nether => {}
            Dimension::End => color *= 0.15,
        }
        if let Some(sunset) = self.compute_sunset_color() {
            color = color.lerp(sunset.truncate(), sunset.w * forward.dot(self.clock.get_sun_side()).max(0.0));
        }
        let sky_weight = 1.0 - (0.25 + 0.75 * (far / 512.0).min(1.0)).sqrt().sqrt();
        color.lerp(self.compute_sky_color(), sky_weight) * (1.0 - vec3(0.5, 0.5, 0.4) * self.rain)
    }
}

/// Interpolates `color` by `amount` toward a gray with 60% of its luminance.
fn blend_toward_gray(color: Vec3, amount: f32) -> Vec3 {
    color.lerp(Vec3::splat(0.6 * color.dot(vec3(0.3, 0.59, 0.11))), amount)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::minecraft::biome::BiomeId;

    fn create_atmosphere(dimension: Dimension, biome: &str, ticks: u64) -> Atmosphere {
        let clock = Clock::new(ticks, dimension, 0.0);
        let biome = BiomeId::from_name(biome).unwrap().get_biome();
        Atmosphere { dimension, clock, rain: 0.0, biome, fog_type: FogType::Air }
    }

    fn create_plains(ticks: u64) -> Atmosphere {
        create_atmosphere(Dimension::Overworld, "plains", ticks)
    }

    #[track_caller]
    fn assert_color(actual: Vec3, expected: [f32; 3]) {
        assert!(actual.abs_diff_eq(expected.into(), 0.003), "expected {expected:?}, found {actual}");
    }

    fn sample_lightmap(atmosphere: Atmosphere, block_level: u32, sky_level: u32) -> Vec3 {
        Vec4::from(atmosphere.create_lightmap().pixel(block_level, sky_level).map(f32::from)).truncate() / 255.0
    }

    #[test]
    fn sky_and_fog_colors_match_minecraft_at_noon_and_midnight() {
        assert_color(create_plains(6000).compute_sky_color(), [0.471, 0.655, 1.0]);
        assert_color(create_plains(18000).compute_sky_color(), [0.0; 3]);
        assert_color(create_plains(18000).compute_fog(Vec3::Z, 128.0).color, [0.037, 0.041, 0.073]);
        let fog = create_plains(6000).compute_fog(Vec3::Z, 128.0);
        assert_color(fog.color, [0.700, 0.811, 1.0]);
        assert_eq!((fog.start, fog.end, fog.density, fog.mode, fog.shape), (115.2, 128.0, 0.0, 9729, 1));
    }

    #[test]
    fn rain_desaturates_the_sky_and_dims_the_stars() {
        assert_color(Atmosphere { rain: 1.0, ..create_plains(6000) }.compute_sky_color(), [0.405, 0.451, 0.537]);
        assert_eq!(create_plains(18000).compute_star_brightness(), 0.5);
        assert_eq!(Atmosphere { rain: 0.5, ..create_plains(18000) }.compute_star_brightness(), 0.25);
        assert_eq!(create_plains(6000).compute_star_brightness(), 0.0);
    }

    #[test]
    fn fog_is_tinted_red_only_toward_a_low_sun() {
        let dusk = create_plains(12785);
        assert!(dusk.compute_sunset_color().unwrap().abs_diff_eq(Vec4::new(0.85, 0.375, 0.2, 1.0), 1e-3));
        assert_eq!(create_plains(6000).compute_sunset_color(), None);
        let get_redness =
            |atmosphere: Atmosphere, forward| atmosphere.compute_fog(forward, 128.0).color.dot(vec3(1.0, 0.0, -1.0));
        assert!(get_redness(dusk, Vec3::NEG_X) > 0.4 && get_redness(dusk, Vec3::X) < 0.0);
        assert!(get_redness(create_plains(23215), Vec3::X) > 0.4);
    }

    #[test]
    fn water_and_the_nether_override_the_fog() {
        let fog = Atmosphere { fog_type: FogType::Water, ..create_plains(6000) }.compute_fog(Vec3::Z, 128.0);
        assert_color(fog.color, [0.098, 0.098, 1.0]);
        assert_eq!((fog.start, fog.end, fog.density, fog.mode), (-8.0, 96.0, 0.02, 2049));
        let fog = create_atmosphere(Dimension::Nether, "nether_wastes", 6000).compute_fog(Vec3::Z, 128.0);
        assert_color(fog.color, [0.163, 0.026, 0.026]);
        assert_eq!((fog.start, fog.end), (6.4, 64.0));
    }

    #[test]
    fn water_fog_is_denser_in_swamps_and_cylindrical_at_the_render_distance() {
        let swamp = Atmosphere { fog_type: FogType::Water, ..create_atmosphere(Dimension::Overworld, "swamp", 6000) };
        let fog = swamp.compute_fog(Vec3::Z, 128.0);
        assert_color(fog.color, [1.0, 1.0, 0.657]);
        assert_eq!((fog.end, fog.density, fog.shape), (96.0 * 0.85, 0.025, SPHERE));
        let fog = swamp.compute_fog(Vec3::Z, 64.0);
        assert_eq!((fog.end, fog.shape), (64.0, CYLINDER));
    }

    #[test]
    fn lightmap_colors_match_minecraft() {
        assert_color(sample_lightmap(create_plains(6000), 0, 15), [0.985; 3]);
        assert_color(sample_lightmap(create_plains(6000), 0, 0), [0.099; 3]);
        assert_color(sample_lightmap(create_plains(18000), 0, 15), [0.316, 0.316, 0.491]);
        assert_color(sample_lightmap(create_plains(6000), 10, 0), [0.727, 0.660, 0.532]);
    }

    #[test]
    fn the_nether_and_the_end_have_ambient_light_at_level_0() {
        assert!(sample_lightmap(create_atmosphere(Dimension::Nether, "nether_wastes", 0), 0, 0).min_element() > 0.25);
        assert!(sample_lightmap(create_atmosphere(Dimension::End, "the_end", 0), 0, 0).min_element() > 0.4);
    }
}
