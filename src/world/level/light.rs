//! Propagates sky light and block light by Minecraft's rules: [`Level::recompute_light`].
//!
//! Chunks are flood-filled in parallel. Light that leaves a chunk is passed to its neighbor in the next iteration. The
//! light level of a cell only increases, so the result does not depend on the order.

use std::collections::VecDeque;

use glam::{IVec2, IVec3, Vec3Swizzles, ivec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::section::CellArray;
use super::{Chunk, Level, Light, SECTION_SIZE, StateTable, get_chunk_position, iter_positions};
use crate::minecraft::block::{BlockProperties, Face, FaceSet};

/// For each column of a chunk, the lowest Y coordinate with direct sky light. Indexed by Z, then X.
type Heightmap = [[i32; SECTION_SIZE as usize]; SECTION_SIZE as usize];

/// Light that enters the cell at `target`, before attenuation.
struct LightUpdate {
    target: IVec3,
    direction: Face,
    light: Light,
}

/// A breadth-first propagation of light within one chunk.
struct FloodFill<'a> {
    chunk: &'a mut Chunk,
    states: &'a StateTable,
    /// The cells whose light must still be propagated, each with the directions to skip.
    queue: VecDeque<(IVec3, Light, FaceSet)>,
}

impl Level {
    /// Discards the light of every chunk and computes it again.
    pub fn recompute_light(&mut self) {
        for chunk in self.chunks.values_mut() {
            chunk.is_lit = false;
        }
        self.light_unlit_chunks();
    }

    /// Computes the light of the unlit chunks. Lit chunks propagate light into them, and are not modified.
    pub fn light_unlit_chunks(&mut self) {
        let Self { chunks, states, has_sky, .. } = self;
        let unlit_chunks: FxHashSet<IVec2> =
            chunks.iter().filter(|(_, chunk)| !chunk.is_lit).map(|(position, _)| *position).collect();
        let is_neighbor_unlit =
            |position: IVec2, side: &Face| unlit_chunks.contains(&(position + side.to_offset().xz()));
        let needs_heightmap = |position: IVec2| {
            unlit_chunks.contains(&position) || Face::HORIZONTAL.iter().any(|side| is_neighbor_unlit(position, side))
        };
        let heightmaps: FxHashMap<IVec2, Heightmap> = chunks
            .par_iter()
            .filter(|(position, _)| *has_sky && needs_heightmap(**position))
            .map(|(position, chunk)| (*position, chunk.compute_heightmap(states)))
            .collect();
        let initial_updates = chunks.par_iter_mut().flat_map_iter(|(position, chunk)| {
            if chunk.is_lit {
                let sides = Face::HORIZONTAL.into_iter().filter(|side| is_neighbor_unlit(*position, side));
                return sides.flat_map(|side| chunk.iter_outgoing_updates(side, states)).collect();
            }
            let mut flood_fill = FloodFill { chunk, states, queue: VecDeque::new() };
            flood_fill.seed_sky_light(&heightmaps);
            flood_fill.seed_block_light();
            flood_fill.propagate_light()
        });
        let mut pending_updates: Vec<LightUpdate> = initial_updates.collect();
        while !pending_updates.is_empty() {
            let mut updates_by_chunk = FxHashMap::<IVec2, Vec<LightUpdate>>::default();
            for update in pending_updates {
                updates_by_chunk.entry(get_chunk_position(update.target)).or_default().push(update);
            }
            pending_updates = chunks
                .par_iter_mut()
                .filter(|(_, chunk)| !chunk.is_lit)
                .filter_map(|(position, chunk)| Some((chunk, updates_by_chunk.get(position)?)))
                .flat_map_iter(|(chunk, updates)| {
                    let mut flood_fill = FloodFill { chunk, states, queue: VecDeque::new() };
                    for update in updates {
                        flood_fill.apply_update(update);
                    }
                    flood_fill.propagate_light()
                })
                .collect();
        }
        for chunk in chunks.values_mut() {
            chunk.is_lit = true;
        }
    }
}

impl Chunk {
    /// Yields the light that leaves the chunk in `direction`.
    fn iter_outgoing_updates(&self, direction: Face, states: &StateTable) -> impl Iterator<Item = LightUpdate> {
        let min_offset = direction.to_offset().max(IVec3::ZERO) * (SECTION_SIZE - 1);
        let max_offset = (direction.to_offset().min(IVec3::ZERO) + 1) * (SECTION_SIZE - 1);
        self.iter_sections().flat_map(move |(origin, section)| {
            iter_positions(origin + min_offset, origin + max_offset).filter_map(move |position| {
                let light = section.get_light(position);
                let is_transmitted = light != Light::default()
                    && !states[section.get_state(position).index()].occluding_faces.contains(direction);
                is_transmitted.then_some(LightUpdate { target: position + direction.to_offset(), direction, light })
            })
        })
    }

    fn compute_heightmap(&self, states: &StateTable) -> Heightmap {
        let occludes_at_top =
            |properties: &BlockProperties| properties.opacity > 0 || properties.occluding_faces.contains(Face::Up);
        let occludes_sky = |properties: &BlockProperties| {
            occludes_at_top(properties) || properties.occluding_faces.contains(Face::Down)
        };
        std::array::from_fn(|z| {
            std::array::from_fn(|x| match self.find_highest_block(ivec3(x as i32, 0, z as i32), states, occludes_sky) {
                Some((y, properties)) => y + i32::from(occludes_at_top(properties)),
                None => self.origin.y,
            })
        })
    }
}

impl FloodFill<'_> {
    /// Overwrites the chunk's light with direct sky light, and queues the cells that border on a shaded cell.
    fn seed_sky_light(&mut self, heightmaps: &FxHashMap<IVec2, Heightmap>) {
        const LAYER_AREA: usize = (SECTION_SIZE * SECTION_SIZE) as usize;
        let origin = self.chunk.origin;
        let Some(heightmap) = heightmaps.get(&get_chunk_position(origin)) else {
            for section in &mut self.chunk.sections {
                section.light = CellArray::Uniform(Light::default());
            }
            return;
        };
        let heights = heightmap.as_flattened();
        let (min_height, max_height) =
            heights.iter().fold((i32::MAX, i32::MIN), |(min, max), &y| (min.min(y), max.max(y)));
        let get_direct_light = |is_exposed: bool| if is_exposed { Light::SKY } else { Light::default() };
        for (section, y) in self.chunk.sections.iter_mut().zip((origin.y..).step_by(SECTION_SIZE as usize)) {
            section.light = if y >= max_height || y + SECTION_SIZE <= min_height {
                CellArray::Uniform(get_direct_light(y >= max_height))
            } else {
                CellArray::from_fn(|index| {
                    get_direct_light(y + (index / LAYER_AREA) as i32 >= heights[index % LAYER_AREA])
                })
            };
        }

        let get_height = |column: IVec3| {
            Some(heightmaps.get(&get_chunk_position(column))?[(column.z & 15) as usize][(column.x & 15) as usize])
        };
        let columns = iter_positions(origin, origin + ivec3(SECTION_SIZE - 1, 0, SECTION_SIZE - 1));
        for (column, &height) in columns.zip(heights) {
            // For each direction, the Y coordinate below which a cell's neighbor is shaded. Propagation toward any
            // other neighbor has no effect.
            let shaded_below = Face::ALL.map(|face| match face {
                Face::Up => height,
                Face::Down => height + 1,
                side => get_height(column + side.to_offset()).unwrap_or(height),
            });
            for y in height..shaded_below.into_iter().fold(height, i32::max) {
                let position = column.with_y(y);
                let Some(section) = self.chunk.get_section(y) else {
                    // The highest block of the column is at the top of the level.
                    let target = position - IVec3::Y;
                    self.apply_update(&LightUpdate { target, direction: Face::Down, light: Light::SKY });
                    break;
                };
                let occluding_faces = self.states[section.get_state(position).index()].occluding_faces;
                let skipped_directions =
                    FaceSet::from_predicate(|face| occluding_faces.contains(face) || y >= shaded_below[face as usize]);
                self.queue.push_back((position, Light::SKY, skipped_directions));
            }
        }
    }

    /// Sets the block light of each emissive block, and queues its cell.
    fn seed_block_light(&mut self) {
        let origins = (0..).map(|index| self.chunk.origin + IVec3::Y * SECTION_SIZE * index);
        for (section, origin) in self.chunk.sections.iter_mut().zip(origins) {
            if section.palette.iter().all(|state| self.states[state.index()].emission == 0) {
                continue;
            }
            for position in iter_positions(origin, origin + SECTION_SIZE - 1) {
                let emission = self.states[section.get_state(position).index()].emission;
                if emission > 0 {
                    section.light.set(position, Light { block: emission, ..section.get_light(position) });
                    self.queue.push_back((position, Light { block: emission, sky: 0 }, FaceSet::NONE));
                }
            }
        }
    }

    /// Attenuates `light`. If the result brightens the cell at `target`, stores it and queues that cell.
    fn apply_update(&mut self, &LightUpdate { target, direction, light }: &LightUpdate) {
        let Some(section) = self.chunk.get_section_mut(target.y) else { return };
        let properties = &self.states[section.get_state(target).index()];
        let old_light = section.get_light(target);
        let merge_levels = |current: u8, incoming: u8| current.max(incoming.saturating_sub(properties.opacity.max(1)));
        let new_light =
            Light { block: merge_levels(old_light.block, light.block), sky: merge_levels(old_light.sky, light.sky) };
        if new_light != old_light && !properties.occluding_faces.contains(direction.to_opposite()) {
            section.light.set(target, new_light);
            self.queue.push_back((target, new_light, properties.occluding_faces));
        }
    }

    /// Propagates light until the queue is empty, and returns the updates whose targets are in other chunks.
    fn propagate_light(mut self) -> Vec<LightUpdate> {
        let mut outgoing_updates = Vec::new();
        while let Some((position, light, skipped_directions)) = self.queue.pop_front() {
            for direction in Face::ALL.into_iter().filter(|&face| !skipped_directions.contains(face)) {
                let update = LightUpdate { target: position + direction.to_offset(), direction, light };
                if get_chunk_position(update.target) == get_chunk_position(position) {
                    self.apply_update(&update);
                } else {
                    outgoing_updates.push(update);
                }
            }
        }
        outgoing_updates
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::create_seeded_config;
    use crate::world::level::tests::create_level;

    /// Returns the sky light that the cell at `position` must have, given the light of its neighbors.
    fn compute_expected_sky_light(level: &Level, position: IVec3) -> u8 {
        let can_enter = |cell: IVec3, face: Face| {
            !level.get_block_properties(cell).occluding_faces.contains(face)
                && !level.get_block_properties(cell + face.to_offset()).occluding_faces.contains(face.to_opposite())
        };
        let is_exposed = iter_positions(position, position.with_y(8))
            .all(|cell| level.get_block_properties(cell).opacity == 0 && can_enter(cell, Face::Up));
        let open_faces = Face::ALL.into_iter().filter(|face| can_enter(position, *face));
        let max_neighbor_light =
            open_faces.map(|face| level.get_light(position + face.to_offset()).sky).max().unwrap_or(0);
        let attenuated_light = max_neighbor_light.saturating_sub(level.get_block_properties(position).opacity.max(1));
        if is_exposed { 15 } else { attenuated_light }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..create_seeded_config() })]

        /// The boxes surround a corner where eight sections meet.
        #[test]
        fn sky_light_is_15_when_exposed_and_otherwise_the_attenuated_neighbor_maximum(
            boxes in prop::collection::vec((
                [-5..3, -5..3, -5..3],
                [0..5, 0..2, 0..5],
                prop::sample::select(&["stone", "water", "oak_leaves", "oak_slab[type=top]", "oak_slab[type=bottom]"]),
            ), 1..12),
        ) {
            let to_corners = |(min, size, state)| (min, (IVec3::from(min) + IVec3::from(size)).into(), state);
            let level = create_level(&Vec::from_iter(boxes.into_iter().map(to_corners)));
            for position in iter_positions(IVec3::splat(-6), IVec3::splat(7)) {
                let expected = compute_expected_sky_light(&level, position);
                prop_assert_eq!(level.get_light(position).sky, expected, "at {}", position);
            }
        }
    }

    #[test]
    fn block_light_decreases_by_one_per_block_and_propagates_around_walls() {
        let level = create_level(&[([1, -1, -1], [1, 1, 1], "stone"), ([0; 3], [0; 3], "torch")]);
        // The path to the cell behind the center of the 3×3 wall is 2 blocks sideways, 2 forward and 2 back.
        let positions = [[0, 0, 0], [-1, -2, -3], [0, 0, 13], [0, 0, 14], [1, 0, 0], [2, 0, 0]];
        assert_eq!(positions.map(|position| level.get_light(position.into()).block), [14, 8, 1, 0, 0, 8]);
    }

    #[test]
    fn sky_light_is_unattenuated_downward_and_attenuated_under_roofs() {
        for roof in ["stone", "oak_slab[type=bottom]", "oak_slab[type=top]"] {
            let level = create_level(&[([-3, 20, -3], [3, 20, 3], roof)]);
            let positions = [[4, -16, 0], [3, 19, 0], [0, 19, 0], [0, -16, 0], [0, 21, 0]];
            assert_eq!(positions.map(|position| level.get_light(position.into()).sky), [15, 14, 11, 11, 15], "{roof}");
        }
    }

    #[test]
    fn water_attenuates_sky_light_and_glass_does_not() {
        let level = create_level(&[([-99, 0, -99], [99, 9, 99], "water"), ([-99, 31, -99], [99, 31, 99], "glass")]);
        assert_eq!([10, 9, 0, -1, -5].map(|y| level.get_light([0, y, 0].into()).sky), [15, 14, 5, 4, 0]);
    }
}
