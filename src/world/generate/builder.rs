//! Writes blocks to a level, given their states as strings: [`LevelBuilder`].

use glam::{IVec2, IVec3, ivec2};
use rustc_hash::FxHashMap;

use super::primitives::{Column, hash_column, iter_columns, with_height};
use crate::minecraft::biome::BiomeId;
use crate::world::level::{BIOME_CELL_SIZE, Level, SECTION_SIZE, StateId, iter_positions};

pub const LANTERN: &str = "lantern[hanging=false,waterlogged=false]";
pub const HANGING_LANTERN: &str = "lantern[hanging=true,waterlogged=false]";

pub struct LevelBuilder {
    level: Level,
    /// The minimum and maximum XZ positions of a rectangle that contains all chunks, in blocks.
    bounds: [IVec2; 2],
    state_cache: FxHashMap<String, StateId>,
    /// The blocks whose connections [`Self::finish`] computes, after all their neighbors are set.
    connecting_positions: Vec<IVec3>,
}

impl LevelBuilder {
    pub fn new(level: Level, bounds: [IVec2; 2]) -> Self {
        Self { level, bounds, state_cache: FxHashMap::default(), connecting_positions: Vec::new() }
    }

    /// Adds the chunk at `chunk_position`. `columns` is in row-major order.
    pub fn add_chunk(&mut self, chunk_position: IVec2, columns: &[Column]) {
        self.level.insert_empty_chunk(chunk_position);
        let min = chunk_position * SECTION_SIZE;
        let max = min + SECTION_SIZE - 1;
        let height_range = self.level.height_range();

        // Filling the uniform bottom sections at once is much faster than filling them column by column.
        let (base_state, _) = columns[0].runs[0];
        let base_heights = columns.iter().map(|column| {
            let (state, top_y) = column.runs[0];
            if state == base_state { top_y + 1 } else { i32::MIN }
        });
        let base_height = base_heights.min().unwrap_or(i32::MIN) & -SECTION_SIZE;
        let base_height = base_height.clamp(height_range.start, height_range.end);
        self.fill_box(with_height(min, height_range.start), with_height(max, base_height - 1), base_state);

        for (position, column) in iter_columns(min, max).zip(columns) {
            let mut bottom_y = base_height;
            for &(state, top_y) in column.runs.iter().filter(|&&(_, top_y)| top_y >= base_height) {
                self.fill_box(with_height(position, bottom_y), with_height(position, top_y), state);
                bottom_y = top_y + 1;
            }
            if position % BIOME_CELL_SIZE == IVec2::ZERO {
                let biome = BiomeId::from_name(column.biome).expect("the built-in landscapes use valid biome names");
                for y in height_range.clone().step_by(BIOME_CELL_SIZE as usize) {
                    self.level.set_biome(with_height(position, y), biome);
                }
            }
        }
    }

    /// Fills the box from `min` to `max` inclusive with `state`.
    pub fn fill_box(&mut self, min: impl Into<IVec3>, max: impl Into<IVec3>, state: &str) {
        let state_id = self.intern_state(state);
        self.level.fill_box(min.into(), max.into(), state_id);
    }

    pub fn set_block(&mut self, position: impl Into<IVec3>, state: &str) {
        let position = position.into();
        self.fill_box(position, position, state);
    }

    pub fn set_block_if_air(&mut self, position: IVec3, state: &str) {
        if self.level.get_section(position).is_some_and(|section| section.get_state(position) == StateId::AIR) {
            self.set_block(position, state);
        }
    }

    /// Sets one block of each of `states`, from `bottom` upward.
    pub fn stack_blocks(&mut self, bottom: impl Into<IVec3>, states: &[&str]) {
        let bottom = bottom.into();
        for (state, y_offset) in states.iter().zip(0..) {
            self.set_block(bottom + IVec3::Y * y_offset, state);
        }
    }

    /// Fills a box with a fence, pane or chorus plant, whose connections [`Self::finish`] computes.
    pub fn fill_connected(&mut self, min: impl Into<IVec3>, max: impl Into<IVec3>, block_name: &str) {
        let min = min.into();
        let max = max.into();
        self.fill_box(min, max, block_name);
        self.connecting_positions.extend(iter_positions(min, max));
    }

    /// Adds a fence post of `height` blocks at `base`, with `lamp_state` on top.
    pub fn add_lamp_post(&mut self, base: impl Into<IVec3>, height: i32, lamp_state: &str) {
        let base = base.into();
        self.fill_connected(base, base + IVec3::Y * (height - 1), "spruce_fence");
        self.set_block(base + IVec3::Y * height, lamp_state);
    }

    /// Yields one pseudorandom XZ position in each cell of a grid with `spacing`, which covers the level and a margin.
    pub fn iter_jittered_grid(&self, spacing: i32) -> impl Iterator<Item = IVec2> + use<> {
        let [min, max] = self.bounds.map(|corner| corner.div_euclid(IVec2::splat(spacing)));
        iter_columns(min - 2, max + 2).map(move |grid_cell| {
            let get_jitter = |salt| (hash_column(grid_cell, salt) * (spacing - 2) as f32) as i32;
            grid_cell * spacing + ivec2(get_jitter(spacing), get_jitter(-spacing))
        })
    }

    /// Computes the connections of the blocks from [`Self::fill_connected`], and returns the unlit level.
    pub fn finish(mut self) -> Level {
        self.level.update_block_shapes(&self.connecting_positions);
        self.level
    }

    fn intern_state(&mut self, state: &str) -> StateId {
        if let Some(&state_id) = self.state_cache.get(state) {
            return state_id;
        }
        let state_id = self.level.intern_state(&state.parse().expect("the built-in landscapes use valid block states"));
        self.state_cache.insert(state.to_owned(), state_id);
        state_id
    }
}

/// Returns the state of straight stairs that ascend toward `facing`. `half` is `top` for upside-down stairs.
pub fn format_stairs(material: &str, facing: &str, half: &str) -> String {
    format!("{material}_stairs[facing={facing},half={half},shape=straight,waterlogged=false]")
}

pub fn format_slab(material: &str, half: &str) -> String {
    format!("{material}_slab[type={half},waterlogged=false]")
}
