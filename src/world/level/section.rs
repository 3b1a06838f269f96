//! The blocks, light and biomes of a cube of 16³ cells: [`Section`].

use glam::{IVec3, ivec3};

use super::{Light, StateId};
use crate::minecraft::biome::BiomeId;

/// The edge length of a section and the width of a chunk, in blocks.
pub const SECTION_SIZE: i32 = 16;
/// The edge length of a biome cell, the cube of blocks that share one biome.
pub const BIOME_CELL_SIZE: i32 = 4;
pub const SECTION_VOLUME: usize = SECTION_SIZE.pow(3) as usize;
pub const BIOMES_PER_SECTION: usize = SECTION_VOLUME / BIOME_CELL_SIZE.pow(3) as usize;

/// A palette-compressed cube of blocks. Its methods take world positions, and use them modulo [`SECTION_SIZE`].
///
/// `State` is `BlockState` until a level interns the palette.
#[derive(Clone, Debug)]
pub struct Section<State = StateId> {
    /// Every state in the section. It may also contain states that have been overwritten.
    pub palette: Vec<State>,
    /// Indices into `palette`.
    pub blocks: CellArray<u16>,
    pub light: CellArray<Light>,
    /// In the order of [`iter_positions`].
    pub biomes: [BiomeId; BIOMES_PER_SECTION],
}

/// A value for each cell of a section, in the order of [`iter_positions`]. A uniform array stores its value once.
#[derive(Clone, Debug)]
pub enum CellArray<T> {
    Uniform(T),
    Dense(Box<[T; SECTION_VOLUME]>),
}

impl<T: Copy> CellArray<T> {
    /// Returns the row of values along X that contains `position`.
    pub fn get_row(&self, position: IVec3) -> [T; SECTION_SIZE as usize] {
        match self {
            Self::Uniform(value) => [*value; _],
            Self::Dense(values) => values.as_chunks().0[get_cell_index(position) / SECTION_SIZE as usize],
        }
    }
}

impl<State> Section<State> {
    /// Creates a section that is filled with `state` and `biome`, and has light level 0.
    pub fn new_uniform(state: State, biome: BiomeId) -> Self {
        Self {
            palette: vec![state],
            blocks: CellArray::Uniform(0),
            light: CellArray::Uniform(Light::default()),
            biomes: [biome; _],
        }
    }
}

impl Section {
    pub fn get_state(&self, position: IVec3) -> StateId {
        self.palette[usize::from(self.blocks.get(position))]
    }

    pub fn get_light(&self, position: IVec3) -> Light {
        self.light.get(position)
    }

    pub fn get_biome(&self, position: IVec3) -> BiomeId {
        self.biomes[get_biome_index(position)]
    }

    pub(super) fn set_biome(&mut self, position: IVec3, biome: BiomeId) {
        self.biomes[get_biome_index(position)] = biome;
    }

    /// Fills the box from `min` to `max` inclusive, which must be inside the section, with `state`.
    pub(super) fn fill_box(&mut self, min: IVec3, max: IVec3, state: StateId) {
        if max - min == IVec3::splat(SECTION_SIZE - 1) {
            self.palette = vec![state];
            self.blocks = CellArray::Uniform(0);
            return;
        }
        let palette_index = match self.palette.iter().position(|&entry| entry == state) {
            Some(index) => index,
            None => {
                self.palette.push(state);
                self.palette.len() - 1
            }
        };
        for position in iter_positions(min, max) {
            self.blocks.set(position, palette_index as u16);
        }
    }
}

impl<T: Copy + PartialEq> CellArray<T> {
    /// Calls `get_value` with each cell index in ascending order.
    pub fn from_fn(get_value: impl FnMut(usize) -> T) -> Self {
        let values: [T; SECTION_VOLUME] = std::array::from_fn(get_value);
        if values.iter().all(|value| *value == values[0]) {
            Self::Uniform(values[0])
        } else {
            Self::Dense(values.into())
        }
    }

    pub fn get(&self, position: IVec3) -> T {
        match self {
            Self::Uniform(value) => *value,
            Self::Dense(values) => values[get_cell_index(position)],
        }
    }

    pub fn set(&mut self, position: IVec3, value: T) {
        match self {
            Self::Uniform(old_value) if *old_value == value => {}
            Self::Uniform(old_value) => {
                *self = Self::Dense(Box::new([*old_value; SECTION_VOLUME]));
                self.set(position, value);
            }
            Self::Dense(values) => values[get_cell_index(position)] = value,
        }
    }
}

/// Yields each position in the box from `min` to `max` inclusive. X varies fastest, then Z, then Y.
pub fn iter_positions(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    std::iter::successors(min.cmple(max).all().then_some(min), move |&IVec3 { x, y, z }| {
        if x < max.x {
            Some(ivec3(x + 1, y, z))
        } else if z < max.z {
            Some(ivec3(min.x, y, z + 1))
        } else if y < max.y {
            Some(ivec3(min.x, y + 1, min.z))
        } else {
            None
        }
    })
}

fn get_cell_index(position: IVec3) -> usize {
    (position.x & 15 | (position.z & 15) << 4 | (position.y & 15) << 8) as usize
}

fn get_biome_index(position: IVec3) -> usize {
    (position.x >> 2 & 3 | position.z & 12 | (position.y & 12) << 2) as usize
}
