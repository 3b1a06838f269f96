//! The grass, foliage and water colors of each biome: [`BiomeTints`].

use glam::Vec3;

use super::warnings::ModelWarnings;
use crate::assets::resources::Resources;
use crate::base::image::Image;
use crate::minecraft::biome::{BIOMES, Biome, BiomeId, Rgb};
use crate::minecraft::block::Tint;

/// Each list is in the order of [`BIOMES`].
pub struct BiomeTints {
    grass_colors: Vec<Vec3>,
    foliage_colors: Vec<Vec3>,
}

impl BiomeTints {
    pub(super) fn load(resources: &Resources, warnings: &mut ModelWarnings) -> Self {
        let mut load_colors = |color_map_id, get_override: fn(&Biome) -> Option<Rgb>| {
            let material = resources.load_material(color_map_id).unwrap_or_else(|error| {
                warnings.add_error(error);
                Resources::open_built_in().load_material(color_map_id).unwrap_or_default()
            });
            let color_map = material.as_ref().and_then(|material| material.albedo.first());
            let get_color = |biome: &Biome| get_override(biome).or_else(|| Some(sample_color_map(color_map?, biome)));
            BIOMES.iter().map(|biome| get_color(biome).map_or(Vec3::ONE, Rgb::to_vec3)).collect()
        };
        Self {
            grass_colors: load_colors("colormap/grass", |biome| biome.grass_color),
            foliage_colors: load_colors("colormap/foliage", |biome| biome.foliage_color),
        }
    }

    pub fn get_color(&self, tint: Tint, biome: BiomeId) -> Vec3 {
        match tint {
            Tint::Grass => self.grass_colors[biome.index()],
            Tint::Foliage => self.foliage_colors[biome.index()],
            Tint::Water => biome.get_biome().water_color.to_vec3(),
            Tint::Fixed(color) => color.to_vec3(),
        }
    }
}

/// Samples the triangular `color_map`, in which temperature decreases to the right and rainfall decreases downward.
fn sample_color_map(color_map: &Image, biome: &Biome) -> Rgb {
    let temperature = biome.temperature.clamp(0.0, 1.0);
    let to_texel = |value: f32, size: u32| ((1.0 - value) * (size - 1) as f32) as u32;
    let x = to_texel(temperature, color_map.width);
    let y = to_texel(temperature * biome.rainfall, color_map.height);
    let [r, g, b, _] = color_map.pixel(x, y);
    Rgb(u32::from_be_bytes([0, r, g, b]))
}
