//! The loaded chunks of a world: [`Level`].

pub mod connections;
mod light;
mod section;

use std::ops::Range;

use glam::{IVec2, IVec3, Vec3Swizzles, ivec3};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
pub use section::{
    BIOME_CELL_SIZE, BIOMES_PER_SECTION, CellArray, SECTION_SIZE, SECTION_VOLUME, Section, iter_positions,
};

use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::{BlockProperties, BlockState};

#[derive(Clone, Debug)]
pub struct Level {
    /// The range of block Y coordinates. Both ends are multiples of [`SECTION_SIZE`].
    height_range: Range<i32>,
    has_sky: bool,
    states: StateTable,
    /// Keyed by chunk position, which is the block position divided by [`SECTION_SIZE`].
    chunks: FxHashMap<IVec2, Chunk>,
}

/// The interned block states of a level, with their properties.
type StateTable = IndexMap<BlockState, BlockProperties, FxBuildHasher>;

/// An index into [`Level::iter_states`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateId(u32);

impl StateId {
    pub const AIR: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The light levels of a cell, each from 0 to 15.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Light {
    pub block: u8,
    pub sky: u8,
}

impl Light {
    /// Full sky light and no block light.
    pub const SKY: Self = Self { block: 0, sky: 15 };
}

/// A vertical stack of sections.
#[derive(Clone, Debug)]
struct Chunk {
    /// The minimum corner, in blocks.
    origin: IVec3,
    sections: Vec<Section>,
    /// Whether the sections contain valid light levels.
    is_lit: bool,
}

impl Level {
    /// Creates a level with no chunks. `height_range` is in blocks, and is rounded outward to section boundaries.
    pub fn new(height_range: Range<i32>, has_sky: bool) -> Self {
        let height_range = height_range.start & -SECTION_SIZE..(height_range.end + SECTION_SIZE - 1) & -SECTION_SIZE;
        let mut level = Self { height_range, has_sky, states: StateTable::default(), chunks: FxHashMap::default() };
        level.intern_state(&BlockState::default());
        level
    }

    /// Inserts an unlit chunk of air at `chunk_position`.
    pub fn insert_empty_chunk(&mut self, chunk_position: IVec2) {
        let air_section = Section::new_uniform(StateId::AIR, BiomeId::PLAINS);
        self.insert_chunk(chunk_position, vec![air_section; self.height_range.len() / SECTION_SIZE as usize], false);
    }

    /// Inserts a chunk at `chunk_position`. `sections` covers the level's height range from bottom to top. If `is_lit`
    /// is false, [`Self::light_unlit_chunks`] computes the chunk's light.
    pub fn insert_chunk(&mut self, chunk_position: IVec2, sections: Vec<Section>, is_lit: bool) {
        let origin = ivec3(chunk_position.x * SECTION_SIZE, self.height_range.start, chunk_position.y * SECTION_SIZE);
        self.chunks.insert(chunk_position, Chunk { origin, sections, is_lit });
    }

    /// Interns the states in a section's palette, and returns the section with a palette of [`StateId`]s.
    pub fn intern_section(&mut self, Section { palette, blocks, light, biomes }: Section<BlockState>) -> Section {
        Section { palette: palette.iter().map(|state| self.intern_state(state)).collect(), blocks, light, biomes }
    }

    pub fn height_range(&self) -> Range<i32> {
        self.height_range.clone()
    }

    /// Returns whether the level has a sky and `position` is above its height range.
    pub fn is_in_sky(&self, position: IVec3) -> bool {
        self.has_sky && position.y >= self.height_range.end
    }

    /// Yields every interned state, in [`StateId`] order.
    pub fn iter_states(&self) -> impl ExactSizeIterator<Item = &BlockState> {
        self.states.keys()
    }

    pub fn intern_state(&mut self, state: &BlockState) -> StateId {
        let index = match self.states.get_index_of(state) {
            Some(index) => index,
            None => self.states.insert_full(state.clone(), BlockProperties::from_state(state)).0,
        };
        StateId(index as u32)
    }

    /// Returns each section with its minimum corner, sorted by X, then Z, then Y.
    pub fn get_sorted_sections(&self) -> Vec<(IVec3, &Section)> {
        let mut sections: Vec<_> = self.chunks.values().flat_map(Chunk::iter_sections).collect();
        sections.sort_unstable_by_key(|(origin, _)| origin.xzy().to_array());
        sections
    }

    /// Returns the section that contains `position`, or `None` if it is not loaded.
    pub fn get_section(&self, position: IVec3) -> Option<&Section> {
        self.chunks.get(&get_chunk_position(position))?.get_section(position.y)
    }

    /// Returns the state at `position`, or air if its section is not loaded.
    pub fn get_block(&self, position: IVec3) -> &BlockState {
        self.get_state_entry(position).0
    }

    pub fn get_block_properties(&self, position: IVec3) -> &BlockProperties {
        self.get_state_entry(position).1
    }

    /// Returns the light at `position` as of the last [`Self::recompute_light`]. If the level has a sky, a position
    /// that is not loaded has full sky light.
    pub fn get_light(&self, position: IVec3) -> Light {
        match self.get_section(position) {
            Some(section) => section.get_light(position),
            None if self.has_sky => Light::SKY,
            None => Light::default(),
        }
    }

    /// Returns the biome at `position`, clamped to the height range, or plains if its chunk is not loaded.
    pub fn get_biome(&self, position: IVec3) -> BiomeId {
        let position = position.with_y(position.y.min(self.height_range.end - 1).max(self.height_range.start));
        self.get_section(position).map_or(BiomeId::PLAINS, |section| section.get_biome(position))
    }

    /// Returns the Y coordinate at which rain stops in the column at `x`, `z`: one above its highest solid block or
    /// fluid, or the bottom of the level if it has none.
    pub fn get_surface_height(&self, x: i32, z: i32) -> i32 {
        let column = ivec3(x, 0, z);
        let blocks_rain = |properties: &BlockProperties| properties.is_solid() || properties.fluid.is_some();
        if let Some(chunk) = self.chunks.get(&get_chunk_position(column))
            && let Some((y, _)) = chunk.find_highest_block(column, &self.states, blocks_rain)
        {
            y + 1
        } else {
            self.height_range.start
        }
    }

    /// Returns each block whose name matches one of the space-separated `patterns`, in a deterministic order.
    pub fn find_blocks(&self, patterns: &str) -> Vec<(IVec3, &BlockState)> {
        self.find_blocks_with_limit(patterns, usize::MAX).unwrap_or_default()
    }

    /// Returns the result of [`Self::find_blocks`], or `None` as soon as more than `max_count` blocks match.
    pub fn find_blocks_with_limit(&self, patterns: &str, max_count: usize) -> Option<Vec<(IVec3, &BlockState)>> {
        let matching_states: Vec<_> =
            self.iter_states().map(|state| state.matches_any(patterns).then_some(state)).collect();
        let mut blocks = Vec::new();
        for (origin, section) in self.get_sorted_sections() {
            if section.palette.iter().any(|state| matching_states[state.index()].is_some()) {
                for position in iter_positions(origin, origin + SECTION_SIZE - 1) {
                    if let Some(state) = matching_states[section.get_state(position).index()] {
                        blocks.push((position, state));
                    }
                }
            }
            if blocks.len() > max_count {
                return None;
            }
        }
        Some(blocks)
    }

    /// Sets the block at `position` if its section is loaded.
    pub fn set_block(&mut self, position: IVec3, state: &BlockState) {
        let state = self.intern_state(state);
        self.fill_box(position, position, state);
    }

    /// Fills the loaded part of the box from `min` to `max` inclusive with `state`.
    pub fn fill_box(&mut self, min: IVec3, max: IVec3, state: StateId) {
        for section_position in iter_positions(min >> 4, max >> 4) {
            let origin = section_position * SECTION_SIZE;
            if let Some(section) = self.get_section_mut(origin) {
                section.fill_box(min.max(origin), max.min(origin + SECTION_SIZE - 1), state);
            }
        }
    }

    /// Sets the biome of the biome cell that contains `position`.
    pub fn set_biome(&mut self, position: IVec3, biome: BiomeId) {
        if let Some(section) = self.get_section_mut(position) {
            section.set_biome(position, biome);
        }
    }

    fn get_section_mut(&mut self, position: IVec3) -> Option<&mut Section> {
        self.chunks.get_mut(&get_chunk_position(position))?.get_section_mut(position.y)
    }

    fn get_state_entry(&self, position: IVec3) -> (&BlockState, &BlockProperties) {
        let state = self.get_section(position).map_or(StateId::AIR, |section| section.get_state(position));
        self.states.get_index(state.index()).expect("a section's palette contains only states that its level interned")
    }
}

/// Returns a pseudorandom number that depends only on `position`.
pub fn hash_position(position: IVec3) -> u32 {
    let [x, y, z] = position.to_array().map(|coordinate| u64::from(coordinate as u32));
    fastrand::Rng::with_seed(x ^ z << 26 ^ y << 52).u32(..)
}

/// Yields the chunk positions within `distance` chunks of `center`, in row-major order. As in Minecraft, the distance
/// is measured to a chunk's nearest corner.
pub fn iter_chunks_around(center: IVec2, distance: u32) -> impl Iterator<Item = IVec2> {
    let radius = distance as i32;
    let is_in_range =
        move |offset: &IVec2| (offset.abs() - 1).max(IVec2::ZERO).length_squared() < (radius * radius).max(1);
    let offsets = (-radius..=radius).flat_map(move |z| (-radius..=radius).map(move |x| IVec2::new(x, z)));
    offsets.filter(is_in_range).map(move |offset| center + offset)
}

/// Returns the position, in chunks, of the chunk that contains `block_position`.
pub fn get_chunk_position(block_position: IVec3) -> IVec2 {
    block_position.xz() >> 4
}

impl Chunk {
    /// Yields each section with its minimum corner, from bottom to top.
    fn iter_sections(&self) -> impl DoubleEndedIterator<Item = (IVec3, &Section)> {
        let sections = self.sections.iter().enumerate();
        sections.map(|(index, section)| (self.origin + IVec3::Y * SECTION_SIZE * index as i32, section))
    }

    fn get_section(&self, y: i32) -> Option<&Section> {
        self.sections.get(self.get_section_index(y)?)
    }

    fn get_section_mut(&mut self, y: i32) -> Option<&mut Section> {
        let index = self.get_section_index(y)?;
        self.sections.get_mut(index)
    }

    fn get_section_index(&self, y: i32) -> Option<usize> {
        usize::try_from((y >> 4) - (self.origin.y >> 4)).ok()
    }

    /// Returns the Y coordinate and the properties of the highest block in `column` that satisfies `predicate`.
    fn find_highest_block<'a>(
        &self,
        column: IVec3,
        states: &'a StateTable,
        predicate: impl Fn(&BlockProperties) -> bool,
    ) -> Option<(i32, &'a BlockProperties)> {
        for (origin, section) in self.iter_sections().rev() {
            if !section.palette.iter().any(|state| predicate(&states[state.index()])) {
                continue;
            }
            for y in (origin.y..origin.y + SECTION_SIZE).rev() {
                let properties = &states[section.get_state(column.with_y(y)).index()];
                if predicate(properties) {
                    return Some((y, properties));
                }
            }
        }
        None
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Creates a lit level of 3×3 chunks around the origin, from y = −16 to 32. Each of `boxes` is a minimum corner, a
    /// maximum corner and the state that fills the box. All other blocks are air.
    pub fn create_level(boxes: &[([i32; 3], [i32; 3], &str)]) -> Level {
        let mut level = Level::new(-16..32, true);
        for chunk_position in iter_positions(ivec3(-1, 0, -1), ivec3(1, 0, 1)) {
            level.insert_empty_chunk(chunk_position.xz());
        }
        for &(min, max, state) in boxes {
            let state = level.intern_state(&state.parse().unwrap());
            level.fill_box(min.into(), max.into(), state);
        }
        level.recompute_light();
        level
    }

    #[test]
    fn block_lookup_handles_section_boundaries_and_negative_coordinates() {
        let mut level = create_level(&[([-99, -99, -99], [-1, 16, 99], "stone"), ([-1, 17, 0], [-1, 17, 0], "poppy")]);
        level.set_block(ivec3(-16, -1, 3), &"dirt".parse().unwrap());
        let positions = [[-16, -1, 3], [-16, -1, 4], [-1, 16, 0], [0, 16, 0], [-17, 0, 0], [-1, -17, 0]];
        let names = positions.map(|position| level.get_block(position.into()).get_path());
        assert_eq!(names, ["dirt", "stone", "stone", "air", "air", "air"]);
        assert_eq!(
            [level.get_surface_height(-1, 0), level.get_surface_height(0, 0), level.get_surface_height(99, 0)],
            [17, -16, -16]
        );
    }

    #[test]
    fn set_biome_changes_one_4x4x4_cell() {
        let mut level = create_level(&[]);
        let desert = BiomeId::from_name("desert").unwrap();
        level.set_biome(ivec3(-3, 30, 5), desert);
        let positions = [[-4, 28, 4], [-1, 500, 7], [-5, 28, 4], [-4, 27, 4], [-4, 28, 8]];
        let is_desert = positions.map(|position| level.get_biome(position.into()) == desert);
        assert_eq!(is_desert, [true, true, false, false, false]);
    }
}
