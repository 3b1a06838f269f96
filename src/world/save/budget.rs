//! Running totals over decoded chunks, which stop a load early when the terrain exceeds a limit: [`LoadBudget`].

use std::sync::atomic::{AtomicUsize, Ordering};

use super::chunk::DecodedChunk;
use crate::minecraft::block::BlockState;
use crate::world::level::{CellArray, Light, SECTION_SIZE, SECTION_VOLUME, Section};
use crate::world::limits::{MAX_BLOCK_BYTES, MAX_QUADS, TerrainLimit};

/// The approximate heap size of one palette entry before a level interns it.
const PALETTE_ENTRY_BYTES: usize = 200;
/// The estimate counts more faces for a plant than it has quads, so it must be well above the limit to be conclusive.
/// The mesher counts the exact quads of any terrain that passes this check.
const MAX_ESTIMATED_FACES: usize = 2 * MAX_QUADS;
/// Name patterns of the blocks that have no faces.
const INVISIBLE_BLOCKS: &str = "air cave_air void_air barrier light structure_void";

#[derive(Default)]
pub struct LoadBudget {
    byte_count: AtomicUsize,
    face_count: AtomicUsize,
}

impl LoadBudget {
    /// Adds `chunk` to the totals, and fails if they exceed a limit.
    pub fn add_chunk(&self, chunk: &DecodedChunk) -> Result<(), TerrainLimit> {
        self.byte_count.fetch_add(chunk.sections.values().map(estimate_bytes).sum(), Ordering::Relaxed);
        self.face_count.fetch_add(chunk.sections.values().map(count_inner_faces).sum(), Ordering::Relaxed);
        if self.face_count.load(Ordering::Relaxed) > MAX_ESTIMATED_FACES {
            Err(TerrainLimit::Quads)
        } else if self.byte_count.load(Ordering::Relaxed) > MAX_BLOCK_BYTES {
            Err(TerrainLimit::BlockBytes)
        } else {
            Ok(())
        }
    }
}

/// Estimates the memory use of `section`. A non-uniform section is assumed to need light for each cell, whether that is
/// stored or computed later.
fn estimate_bytes(section: &Section<BlockState>) -> usize {
    let cell_bytes = match (&section.blocks, &section.light) {
        (CellArray::Dense(_), _) => size_of::<u16>() + size_of::<Light>(),
        (CellArray::Uniform(_), CellArray::Dense(_)) => size_of::<Light>(),
        (CellArray::Uniform(_), CellArray::Uniform(_)) => 0,
    };
    size_of_val(section) + section.palette.len() * PALETTE_ENTRY_BYTES + SECTION_VOLUME * cell_bytes
}

/// Counts the adjacent pairs new_uniform a visible and an invisible block within `section`.
fn count_inner_faces(section: &Section<BlockState>) -> usize {
    const ROW_LENGTH: usize = SECTION_SIZE as usize;
    let CellArray::Dense(indices) = &section.blocks else { return 0 };
    let is_visible: Vec<_> = section.palette.iter().map(|state| !state.matches_any(INVISIBLE_BLOCKS)).collect();
    // A bit for each block along X. Rows advance along Z, and then along Y.
    let mut rows = [0u16; SECTION_VOLUME / ROW_LENGTH];
    for (row, indices) in rows.iter_mut().zip(indices.as_chunks::<ROW_LENGTH>().0) {
        *row = indices.iter().fold(0, |bits, index| bits << 1 | u16::from(is_visible[usize::from(*index)]));
    }
    let mut face_count = 0;
    for (index, row) in rows.iter().enumerate() {
        face_count += ((row ^ row >> 1) << 1).count_ones();
        if index % ROW_LENGTH > 0 {
            face_count += (row ^ rows[index - 1]).count_ones();
        }
        if index >= ROW_LENGTH {
            face_count += (row ^ rows[index - ROW_LENGTH]).count_ones();
        }
    }
    face_count as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::minecraft::MAX_RENDER_DISTANCE;
    use crate::minecraft::biome::BiomeId;
    use crate::world::level::iter_chunks_around;

    fn create_section(is_stone: impl Fn(usize) -> bool) -> Section<BlockState> {
        let palette = vec![BlockState::default(), BlockState::new("stone", [])];
        let blocks = CellArray::from_fn(|cell| is_stone(cell).into());
        Section { palette, blocks, ..Section::new_uniform(BlockState::default(), BiomeId::PLAINS) }
    }

    #[test]
    fn faces_are_counted_along_each_axis() {
        assert_eq!(count_inner_faces(&create_section(|cell| cell < 256)), 256);
        assert_eq!(count_inner_faces(&create_section(|cell| cell == 0x555)), 6);
        assert_eq!(count_inner_faces(&create_section(|cell| (cell & 0x111).count_ones() % 2 == 0)), 3 * 15 * 256);
    }

    #[test]
    fn full_height_chunks_fit_at_the_maximum_distance_and_twice_as_many_do_not() {
        let sections = (0..24).map(|y| (y, create_section(|cell| cell == 0))).collect();
        let chunk = DecodedChunk { sections, ..DecodedChunk::new_empty() };
        let budget = LoadBudget::default();
        for expected in [Ok(()), Err(TerrainLimit::BlockBytes)] {
            let mut positions = iter_chunks_around(glam::IVec2::ZERO, MAX_RENDER_DISTANCE);
            assert_eq!(positions.try_for_each(|_| budget.add_chunk(&chunk)), expected);
        }
    }
}
