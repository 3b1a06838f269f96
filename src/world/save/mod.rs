//! Loads blocks from a save, a region file or a schematic: [`Save`]. It never writes or locks a file.

mod budget;
mod chunk;
mod layout;
mod legacy;
mod nbt;
mod palette;
mod region;
mod schematic;
mod start_position;
#[cfg(test)]
mod tests;
mod viewpoint;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::budget::LoadBudget;
use self::chunk::DecodedChunk;
pub use self::layout::WorldLayout;
use self::nbt::ReadError;
use self::region::{REGION_SIZE, Region};
use self::schematic::Schematic;
use self::start_position::StartPosition;
use super::LoadedLevel;
use super::level::connections::CONNECTING_BLOCKS;
use super::level::{Level, SECTION_SIZE, get_chunk_position, iter_chunks_around};
use super::limits::TerrainLimit;
use crate::base::diagnostic::{Diagnostic, Error, Result, format_truncated_list};
use crate::base::vfs::VfsPath;
use crate::minecraft::biome::BiomeId;
use crate::minecraft::{Camera, Dimension, DimensionType, WORLD_BORDER};

/// The maximum number of distinct block states within the render distance. Minecraft has about 30,000.
const MAX_STATES: usize = 1 << 16;

/// One dimension of a world.
pub struct Save {
    name: String,
    dimension: Dimension,
    storage: ChunkStorage,
    start: Option<StartPosition>,
    /// The warnings that do not depend on which chunks are loaded.
    warnings: Vec<Diagnostic>,
}

enum ChunkStorage {
    RegionDirectory(VfsPath),
    /// A single region file, with its region position.
    RegionFile(IVec2, RegionFile),
    Schematic(Schematic),
}

struct RegionFile {
    path: VfsPath,
    region: Region,
}

/// A [`ReadError`] with the region file in which it occurred.
#[derive(Debug, thiserror::Error)]
enum RegionError {
    #[error("`{path}` is skipped: {cause}")]
    File { path: String, cause: ReadError },
    #[error("{}", format_skipped_chunks(.path, .cause, &[*.position]))]
    Chunk { path: String, position: IVec2, cause: ReadError },
}

/// The positions of the skipped chunks, keyed by file path and cause.
type SkippedChunks = BTreeMap<(String, ReadError), Vec<IVec2>>;

impl Save {
    pub fn open(layout: &WorldLayout, dimension: Dimension) -> Result<Self> {
        let name = layout.get_path().to_string();
        let mut warnings = Vec::new();
        let mut start = None;
        let create_error = |cause: ReadError| Error::input(format!("cannot read the world `{name}`: {cause}"));
        let storage = match layout {
            WorldLayout::Save(root) => {
                start = StartPosition::read(root, dimension, &mut warnings);
                ChunkStorage::RegionDirectory(layout::find_region_directory(root, dimension).map_err(create_error)?)
            }
            WorldLayout::RegionDirectory(directory) => ChunkStorage::RegionDirectory(directory.clone()),
            WorldLayout::RegionFile(path) => {
                let file = RegionFile::read(path.clone()).map_err(create_error)?;
                ChunkStorage::RegionFile(file.find_region_position().unwrap_or_default(), file)
            }
            WorldLayout::Schematic(path) => {
                let bytes = read_file(path).map_err(create_error)?;
                ChunkStorage::Schematic(Schematic::from_bytes(&bytes).map_err(create_error)?)
            }
        };
        Ok(Self { name, dimension, storage, start, warnings })
    }

    /// Loads the chunks within `distance` chunks of `center`. That defaults to the player's position, then the spawn
    /// point, then the center of the terrain.
    pub fn load_level(&self, distance: u32, center: Option<DVec3>) -> Result<LoadedLevel> {
        let start = self.start.filter(|start| start.is_player || self.has_chunk(get_point_chunk(start.feet_position)));
        let center_chunk = match (center.or(start.map(|start| start.feet_position)), &self.storage) {
            (Some(point), _) => get_point_chunk(point),
            (None, ChunkStorage::Schematic(schematic)) => get_chunk_position(schematic::ORIGIN + schematic.size / 2),
            (None, _) => self.find_center_chunk()?,
        };
        let (level, mut warnings) =
            self.build_level(center_chunk, distance).map_err(|limit| limit.into_error(distance))?;
        if level.iter_states().len() == 1 {
            let message = format!("`{}` has no blocks near chunk {}, {}", self.name, center_chunk.x, center_chunk.y);
            warnings.push(Diagnostic::warning(message));
        }
        let camera = match (start, center) {
            (Some(start), _) => start.to_camera(&level),
            (None, Some(_)) => Camera::default(),
            (None, None) => {
                viewpoint::choose_camera(&level, center_chunk, distance, DimensionType::from_dimension(self.dimension))
            }
        };
        Ok(LoadedLevel { level, camera, warnings: [self.warnings.clone(), warnings].concat() })
    }

    /// Builds a lit level from the chunks within `distance` of `center_chunk`. Absent and skipped chunks are air.
    fn build_level(&self, center_chunk: IVec2, distance: u32) -> Result<(Level, Vec<Diagnostic>), TerrainLimit> {
        let dimension_type = DimensionType::from_dimension(self.dimension);
        let default_biome = BiomeId::get_dimension_default(self.dimension);
        let chunk_positions: Vec<_> = iter_chunks_around(center_chunk, distance).collect();
        let mut skipped_chunks = SkippedChunks::new();
        let mut warnings = Vec::new();
        let mut chunks = self.decode_chunks(&chunk_positions, &mut skipped_chunks, &mut warnings)?;

        let iter_non_empty_sections = || chunks.values().flat_map(DecodedChunk::iter_non_empty_sections);
        // The bottom faces of a schematic are visible, so it needs a section of air below it.
        let bottom_margin = i32::from(matches!(self.storage, ChunkStorage::Schematic(_)));
        let start_section = iter_non_empty_sections().min().map_or(0, |min_y| (min_y - bottom_margin).min(0));
        let min_end_section = (dimension_type.min_y + dimension_type.height) / SECTION_SIZE;
        let end_section = iter_non_empty_sections().map(|y| y + 1).fold(min_end_section, i32::max);
        let height_range = start_section * SECTION_SIZE..end_section * SECTION_SIZE;

        let mut level = Level::new(height_range, dimension_type.has_skylight);
        let mut legacy_chunks = FxHashSet::default();
        for position in chunk_positions {
            let mut chunk = chunks.remove(&position).unwrap_or_else(DecodedChunk::new_empty);
            if level.iter_states().len() > MAX_STATES && chunk.has_blocks() {
                let cause = ReadError::Other(format!("the level exceeds the limit of {MAX_STATES} block states"));
                skipped_chunks.entry((self.name.clone(), cause)).or_default().push(position);
                chunk = DecodedChunk::new_empty();
            }
            if chunk.needs_shape_update {
                legacy_chunks.insert(position);
            }
            chunk.insert_into(&mut level, position, dimension_type.has_skylight, default_biome);
        }
        if !legacy_chunks.is_empty() {
            let block_positions: Vec<_> = level
                .find_blocks(CONNECTING_BLOCKS)
                .into_iter()
                .map(|(position, _)| position)
                .filter(|position| legacy_chunks.contains(&get_chunk_position(*position)))
                .collect();
            level.update_block_shapes(&block_positions);
        }
        level.light_unlit_chunks();
        for ((path, cause), positions) in skipped_chunks {
            warnings.push(Diagnostic::warning(format_skipped_chunks(&path, &cause, &positions)));
        }
        Ok((level, warnings))
    }

    /// Decodes the chunks at `chunk_positions` in parallel. Invalid chunks are added to `skipped_chunks`, and invalid
    /// region files to `warnings`.
    fn decode_chunks(
        &self,
        chunk_positions: &[IVec2],
        skipped_chunks: &mut SkippedChunks,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<FxHashMap<IVec2, DecodedChunk>, TerrainLimit> {
        let budget = LoadBudget::default();
        if let ChunkStorage::Schematic(schematic) = &self.storage {
            let default_biome = BiomeId::get_dimension_default(self.dimension);
            return chunk_positions
                .par_iter()
                .filter_map(|&position| Some((position, schematic.extract_chunk(position, default_biome)?)))
                .map(|(position, chunk)| {
                    budget.add_chunk(&chunk)?;
                    Ok((position, chunk))
                })
                .collect();
        }
        let mut positions_by_region = BTreeMap::<_, Vec<_>>::new();
        for &position in chunk_positions {
            positions_by_region.entry(get_region_position(position).to_array()).or_default().push(position);
        }
        let mut chunks = FxHashMap::default();
        for (region_position, positions) in positions_by_region {
            let region_result = self.with_region_file(region_position.into(), |file| {
                let decode_chunk = |&position: &IVec2| {
                    let result = file.decode_chunk(position, self.dimension);
                    if let Ok(Some(chunk)) = &result {
                        budget.add_chunk(chunk)?;
                    }
                    Ok(result)
                };
                let results: Vec<_> = positions.par_iter().map(decode_chunk).collect::<Result<_, TerrainLimit>>()?;
                for (&position, result) in positions.iter().zip(results) {
                    match result {
                        Ok(Some(chunk)) => {
                            chunks.insert(position, chunk);
                        }
                        Ok(None) => {}
                        Err(cause) => skipped_chunks.entry((file.path.to_string(), cause)).or_default().push(position),
                    }
                }
                Ok(())
            });
            match region_result {
                Ok(Some(Err(limit))) => return Err(limit),
                Ok(_) => {}
                Err(error) => warnings.push(Diagnostic::warning(error.to_string())),
            }
        }
        Ok(chunks)
    }

    /// Calls `callback` with the region file at `region_position`. Returns `None` if there is no such file.
    fn with_region_file<T>(
        &self,
        region_position: IVec2,
        callback: impl FnOnce(&RegionFile) -> T,
    ) -> Result<Option<T>, RegionError> {
        match &self.storage {
            ChunkStorage::RegionFile(position, file) if *position == region_position => Ok(Some(callback(file))),
            ChunkStorage::RegionDirectory(directory)
                if let Ok(path) = directory.join(&Region::format_file_name(region_position))
                    && path.exists() =>
            {
                match RegionFile::read(path.clone()) {
                    Ok(file) => Ok(Some(callback(&file))),
                    Err(cause) => Err(RegionError::File { path: path.to_string(), cause }),
                }
            }
            _ => Ok(None),
        }
    }

    fn has_chunk(&self, chunk_position: IVec2) -> bool {
        let local_position = chunk_position & (REGION_SIZE - 1);
        let has_entry =
            |file: &RegionFile| file.region.iter_chunk_entries().any(|(position, _)| position == local_position);
        matches!(self.with_region_file(get_region_position(chunk_position), has_entry), Ok(Some(true)))
    }

    /// Returns the chunk at the center of the terrain in the non-empty region that is nearest to the origin.
    fn find_center_chunk(&self) -> Result<IVec2> {
        let mut region_positions: Vec<_> = match &self.storage {
            ChunkStorage::RegionDirectory(directory) => {
                directory.list_directory().iter().filter_map(|name| Region::parse_file_name(name)).collect()
            }
            ChunkStorage::RegionFile(position, _) => vec![*position],
            ChunkStorage::Schematic(_) => Vec::new(),
        };
        region_positions.sort_by_key(|position| (2 * position.as_i64vec2() + 1).length_squared());
        let mut first_error = None;
        for position in region_positions {
            match self.with_region_file(position, |file| file.find_center_chunk(position, self.dimension)) {
                Ok(Some(Ok(Some(center_chunk)))) => return Ok(center_chunk),
                Ok(None | Some(Ok(None))) => {}
                Ok(Some(Err(error))) | Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let cause = first_error.map(|error| format!(": {error}")).unwrap_or_default();
        Err(Error::input(format!("the world `{}` has no readable, fully generated chunk{cause}", self.name)))
    }
}

impl RegionFile {
    fn read(path: VfsPath) -> Result<Self, ReadError> {
        Ok(Self { region: Region::new(read_file(&path)?)?, path })
    }

    /// Returns the region position from the file name or, for a renamed file, from the position tags of its chunks.
    fn find_region_position(&self) -> Option<IVec2> {
        let read_from_chunk = |(chunk_position, _)| {
            DecodedChunk::parse_position(&self.decompress_chunk(chunk_position).ok()??).map(get_region_position)
        };
        let position_from_name =
            self.path.as_path().file_name().and_then(|name| Region::parse_file_name(name.to_str()?));
        let position = position_from_name.or_else(|| self.region.iter_chunk_entries().find_map(read_from_chunk))?;
        is_within_world_border(position).then_some(position)
    }

    fn decompress_chunk(&self, chunk_position: IVec2) -> Result<Option<Vec<u8>>, ReadError> {
        self.region.decompress_chunk(chunk_position, || {
            let file_name = format!("c.{}.{}.mcc", chunk_position.x, chunk_position.y);
            let bytes = self.path.with_file_name(&file_name).and_then(|path| path.read());
            bytes.map_err(|cause| ReadError::Other(format!("cannot read `{file_name}`: {cause}")))
        })
    }

    fn decode_chunk(&self, chunk_position: IVec2, dimension: Dimension) -> Result<Option<DecodedChunk>, ReadError> {
        let Some(bytes) = self.decompress_chunk(chunk_position)? else { return Ok(None) };
        DecodedChunk::from_nbt(
            &bytes,
            DimensionType::from_dimension(dimension).has_skylight,
            BiomeId::get_dimension_default(dimension),
        )
    }

    /// Returns the non-empty chunk with the most compressed data near it, which avoids partially generated chunks
    /// because they are small. If there is no such chunk, returns the first error, if any.
    fn find_center_chunk(&self, region_position: IVec2, dimension: Dimension) -> Result<Option<IVec2>, RegionError> {
        if !is_within_world_border(region_position) {
            return Ok(None);
        }
        let entries: Vec<_> = self.region.iter_chunk_entries().collect();
        let compute_score = |candidate: IVec2| -> usize {
            let get_weight = |position: IVec2| (40 - position.distance_squared(candidate)).max(0) as usize;
            entries.iter().map(|&(position, byte_count)| byte_count * get_weight(position)).sum()
        };
        let mut candidates: Vec<_> = entries.iter().map(|(position, _)| *position).collect();
        candidates.sort_by_cached_key(|candidate| Reverse(compute_score(*candidate)));
        let mut first_error = None;
        for local_position in candidates {
            let position = region_position * REGION_SIZE + local_position;
            match self.decode_chunk(position, dimension) {
                Ok(Some(chunk)) if chunk.has_blocks() => return Ok(Some(position)),
                Err(cause) if first_error.is_none() => {
                    first_error = Some(RegionError::Chunk { path: self.path.to_string(), position, cause });
                }
                _ => {}
            }
        }
        first_error.map_or(Ok(None), Err)
    }
}

fn read_file(path: &VfsPath) -> Result<Vec<u8>, ReadError> {
    path.read().map_err(|cause| ReadError::Other(cause.to_string()))
}

fn format_skipped_chunks(path: &str, cause: &ReadError, positions: &[IVec2]) -> String {
    let list = format_truncated_list(positions.iter().map(|position| format!("({}, {})", position.x, position.y)), 20);
    let (noun, verb) = if positions.len() == 1 { ("chunk", "is") } else { ("chunks", "are") };
    format!("{noun} {list} of `{path}` {verb} skipped: {cause}")
}

/// Returns the position of the chunk that contains `point`.
fn get_point_chunk(point: DVec3) -> IVec2 {
    point.xz().floor().as_ivec2() >> 4
}

fn get_region_position(chunk_position: IVec2) -> IVec2 {
    chunk_position.div_euclid(IVec2::splat(REGION_SIZE))
}

fn is_within_world_border(region_position: IVec2) -> bool {
    region_position.as_i64vec2().abs().max_element() <= (WORLD_BORDER / (REGION_SIZE * SECTION_SIZE) + 1).into()
}
