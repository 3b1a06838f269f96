//! A scene's level with its baked models, and point queries on that level: [`BakedLevel`].

use glam::{DVec3, IVec3};

use super::atmosphere::FogType;
use super::description::{Item, Scene};
use crate::assets::model::BakedModels;
use crate::base::diagnostic::Result;
use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::FluidType;
use crate::world::level::{BIOME_CELL_SIZE, Level, Light, SECTION_SIZE, iter_positions};

pub struct BakedLevel {
    pub level: Level,
    pub models: BakedModels,
}

/// The biome, fog type and light at a point.
pub struct EnvironmentSample {
    pub biome: BiomeId,
    pub fog_type: FogType,
    /// The block light and the sky light, each from 0 to 240.
    pub light: [i16; 2],
}

impl BakedLevel {
    /// Applies the blocks and the biome of `scene` to `level`, and bakes the models of all blocks and held items.
    pub fn new(mut level: Level, scene: &Scene) -> Result<Self> {
        for fill in &scene.block_fills {
            let state = level.intern_state(&fill.state);
            level.fill_box(fill.min, fill.max, state);
        }
        if !scene.block_fills.is_empty() {
            level.recompute_light();
        }
        if let Some(biome) = scene.biome {
            let min_cells: Vec<_> =
                level.get_sorted_sections().into_iter().map(|(origin, _)| origin / BIOME_CELL_SIZE).collect();
            for min_cell in min_cells {
                for cell in iter_positions(min_cell, min_cell + SECTION_SIZE / BIOME_CELL_SIZE - 1) {
                    level.set_biome(cell * BIOME_CELL_SIZE, biome);
                }
            }
        }
        let held_blocks = scene.player.get_held_items().into_iter().flatten().filter_map(Item::as_block);
        let models = BakedModels::bake(&scene.resources, level.iter_states().chain(held_blocks))?;
        Ok(Self { level, models })
    }

    /// Returns the block light and the sky light at `point`, each from 0 to 240.
    pub fn sample_light(&self, point: DVec3) -> [i16; 2] {
        let Light { block, sky } = self.level.get_light(point.floor().as_ivec3());
        [block, sky].map(|light_level| 16 * i16::from(light_level))
    }

    pub fn sample_environment(&self, point: DVec3) -> EnvironmentSample {
        let position = point.floor().as_ivec3();
        let get_fluid = |position| self.level.get_block_properties(position).fluid;
        let fog_type = if let Some(fluid) = get_fluid(position)
            && (point.fract_gl().y * 9.0 < fluid.height_in_ninths.into() || get_fluid(position + IVec3::Y).is_some())
        {
            match fluid.fluid_type {
                FluidType::Water => FogType::Water,
                FluidType::Lava => FogType::Lava,
            }
        } else if self.level.get_block(position).matches_any("powder_snow") {
            FogType::PowderSnow
        } else {
            FogType::Air
        };
        EnvironmentSample { biome: self.level.get_biome(position), fog_type, light: self.sample_light(point) }
    }

    /// Returns whether the chunk at the XZ position of `point` is loaded.
    pub fn is_loaded(&self, point: DVec3) -> bool {
        self.level.get_section(point.floor().as_ivec3().with_y(self.level.height_range().start)).is_some()
    }

    /// Moves `point` to the top of the highest solid block at or below it. Returns it unchanged if there is none.
    pub fn snap_to_ground(&self, point: DVec3) -> DVec3 {
        let position = point.floor().as_ivec3();
        let height_range = self.level.height_range();
        for y in (height_range.start..height_range.end.min(position.y + 1)).rev() {
            if self.level.get_block_properties(position.with_y(y)).is_solid() {
                return point.with_y((y + 1).into());
            }
        }
        point
    }
}
