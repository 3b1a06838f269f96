//! Generates the built-in landscapes, each of which is laid out for its default camera: [`generate_landscape`].
//!
//! A landscape is a function from an XZ position to a column of blocks, followed by a pass that adds structures. Both
//! depend only on position, so a block's state is independent of which chunks are generated.

mod builder;
mod cave;
mod end;
mod farm;
mod gallery;
mod nether;
mod primitives;
mod trees;
mod underwater;
mod valley;

use std::ops::Range;

use glam::{DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;

use self::builder::LevelBuilder;
use self::primitives::Column;
use super::LoadedLevel;
use super::level::{Level, SECTION_SIZE, iter_chunks_around};
use crate::minecraft::Camera;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Landscape {
    Valley,
    Gallery,
    Cave,
    Underwater,
    Nether,
    End,
}

/// The parameters, default camera and generation functions of a landscape.
struct Generator {
    height_range: Range<i32>,
    has_sky: bool,
    camera_position: DVec3,
    yaw: f32,
    pitch: f32,
    /// Returns the columns of the chunk at a chunk position, in row-major order.
    generate_chunk: fn(IVec2) -> Vec<Column>,
    build_structures: fn(&mut LevelBuilder),
}

/// Generates the chunks within `distance` chunks of `center`, which defaults to the landscape's camera position.
pub fn generate_landscape(landscape: Landscape, distance: u32, center: Option<DVec3>) -> LoadedLevel {
    let generator = match landscape {
        Landscape::Valley => valley::GENERATOR,
        Landscape::Gallery => gallery::GENERATOR,
        Landscape::Cave => cave::GENERATOR,
        Landscape::Underwater => underwater::GENERATOR,
        Landscape::Nether => nether::GENERATOR,
        Landscape::End => end::GENERATOR,
    };
    let Generator { height_range, has_sky, camera_position, yaw, pitch, generate_chunk, build_structures } = generator;
    let center_chunk: IVec2 = center.unwrap_or(camera_position).xz().floor().as_ivec2() >> 4;
    let radius = distance as i32;
    let bounds = [(center_chunk - radius) * SECTION_SIZE, (center_chunk + radius + 1) * SECTION_SIZE - 1];
    let mut builder = LevelBuilder::new(Level::new(height_range, has_sky), bounds);
    for row in Vec::from_iter(iter_chunks_around(center_chunk, distance)).chunk_by(|left, right| left.y == right.y) {
        let chunks: Vec<_> = row.par_iter().copied().map(generate_chunk).collect();
        for (&chunk_position, columns) in row.iter().zip(chunks) {
            builder.add_chunk(chunk_position, &columns);
        }
    }
    build_structures(&mut builder);
    let mut level = builder.finish();
    level.recompute_light();
    let camera = Camera { position: camera_position, yaw, pitch, fov: Camera::FOV };
    LoadedLevel { level, camera, warnings: Vec::new() }
}

#[cfg(test)]
mod tests {
    use glam::ivec3;
    use strum::VariantArray;

    use super::*;
    use crate::assets::model::BakedModels;
    use crate::assets::resources::Resources;
    use crate::minecraft::TerrainSettings;
    use crate::minecraft::block::BlockShape;
    use crate::world::level::iter_positions;
    use crate::world::mesh::mesh_level;

    #[test]
    fn every_landscape_has_built_in_models_and_a_camera_in_an_empty_block() {
        for &landscape in Landscape::VARIANTS {
            let LoadedLevel { level, camera, .. } = generate_landscape(landscape, 4, None);
            let models = BakedModels::bake(&Resources::open_built_in(), level.iter_states()).unwrap();
            assert_eq!(models.warnings(), [], "{landscape}");
            for state in level.iter_states().filter(|state| !state.matches_any("air water lava chest")) {
                assert!(!models.build_standalone_quads(state).is_empty(), "{state}");
            }
            let camera_block = level.get_block_properties(camera.position.floor().as_ivec3());
            assert_eq!(camera_block.shape, BlockShape::Empty, "{landscape}");
            assert_eq!(camera_block.fluid.is_some(), landscape == Landscape::Underwater);
        }
    }

    #[test]
    fn blocks_are_independent_of_the_render_distance_and_center() {
        let small_level = generate_landscape(Landscape::Valley, 1, Some(DVec3::new(-10.0, 0.0, -20.0))).level;
        let large_level = generate_landscape(Landscape::Valley, 4, None).level;
        for position in iter_positions(ivec3(-32, 50, -48), ivec3(15, 100, -1)) {
            assert_eq!(small_level.get_block(position), large_level.get_block(position), "{position}");
        }
        assert!(small_level.get_section(ivec3(16, 60, -20)).is_none());
    }

    #[test]
    fn valley_quad_count_is_low_enough_for_software_rendering() {
        let level = generate_landscape(Landscape::Valley, 8, None).level;
        let models = BakedModels::bake(&Resources::open_built_in(), level.iter_states()).unwrap();
        let quad_count = mesh_level(&level, &models, &TerrainSettings::default()).unwrap().counts.total;
        assert!((100_000..250_000).contains(&quad_count), "{quad_count}");
    }
}
