//! Decodes the schematics of WorldEdit and similar tools, in the Sponge or MCEdit format: [`Schematic`].

use std::collections::BTreeMap;

use fastnbt::ByteArray;
use glam::{IVec2, IVec3, Vec3Swizzles, ivec3};
use serde::Deserialize;

use super::chunk::DecodedChunk;
use super::legacy;
use super::nbt::{self, ReadError};
use super::palette::build_palette;
use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::{BlockState, renames};
use crate::world::level::{BIOME_CELL_SIZE, SECTION_SIZE, Section};

/// The world position of a schematic's minimum corner. It is above sea level, where shader packs expect the ground.
pub const ORIGIN: IVec3 = ivec3(0, 64, 0);
/// The maximum decompressed size. A schematic has about one byte per block.
const MAX_BYTES: usize = 256 << 20;
/// The maximum height of a Minecraft world, in blocks.
const MAX_HEIGHT: i32 = 4064;
/// The latest supported version of the Sponge format.
const MAX_VERSION: i32 = 3;

pub struct Schematic {
    pub size: IVec3,
    blocks: PalettedGrid<BlockState>,
    /// Either a single layer, or one biome per block.
    biomes: Option<PalettedGrid<Option<BiomeId>>>,
    /// Whether the file is in the MCEdit format, which has the numeric block IDs from before 1.13.
    is_legacy: bool,
}

/// A value for each cell, in the order of [`crate::world::level::iter_positions`].
struct PalettedGrid<T> {
    /// Has an entry for every element of `ids`.
    palette: BTreeMap<u16, T>,
    ids: Vec<u16>,
}

/// Sponge version 3 nests the schematic in the root tag. In the other formats, the root tag is the schematic.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct RootTag {
    schematic: Option<SchematicTag<PalettedContainer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SchematicTag<Blocks> {
    #[serde(default)]
    version: i32,
    #[serde(default)]
    data_version: i32,
    width: i16,
    height: i16,
    length: i16,
    /// A container in Sponge version 3, and a byte array in the MCEdit format.
    blocks: Option<Blocks>,
    biomes: Option<Blocks>,
    data: Option<ByteArray>,
    // Sponge versions 1 and 2.
    palette: Option<BTreeMap<String, i32>>,
    block_data: Option<ByteArray>,
    biome_palette: Option<BTreeMap<String, i32>>,
    biome_data: Option<ByteArray>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct PalettedContainer {
    palette: BTreeMap<String, i32>,
    /// A varint palette ID for each cell.
    data: ByteArray,
}

impl Schematic {
    /// Decodes the gzip-compressed contents of a schematic file.
    pub fn from_bytes(compressed_bytes: &[u8]) -> Result<Self, ReadError> {
        let bytes = nbt::decompress_gzip(compressed_bytes, MAX_BYTES)?;
        if let Some(mut tag) = nbt::parse_nbt::<RootTag>(&bytes)?.schematic {
            let blocks = tag.blocks.take();
            let biomes = tag.biomes.take();
            return Self::from_sponge(&tag, blocks, biomes);
        }
        let mut tag: SchematicTag<ByteArray> = nbt::parse_nbt(&bytes)?;
        if let (Some(block_ids), Some(data_values)) = (&tag.blocks, &tag.data) {
            let pack_id = |(id, data): (&i8, &i8)| u16::from(*id as u8) << 4 | u16::from(*data as u8 & 15);
            let palette = (0..256 << 4).map(|packed_id| (packed_id, legacy::get_block_state(packed_id))).collect();
            let blocks = PalettedGrid { palette, ids: block_ids.iter().zip(data_values.iter()).map(pack_id).collect() };
            return Self { size: tag.get_size(), blocks, biomes: None, is_legacy: true }.validate_size();
        }
        let create_container = |(palette, data)| PalettedContainer { palette, data };
        let blocks = tag.palette.take().zip(tag.block_data.take()).map(create_container);
        let biomes = tag.biome_palette.take().zip(tag.biome_data.take()).map(create_container);
        Self::from_sponge(&tag, blocks, biomes)
    }

    fn from_sponge<Blocks>(
        tag: &SchematicTag<Blocks>,
        blocks: Option<PalettedContainer>,
        biomes: Option<PalettedContainer>,
    ) -> Result<Self, ReadError> {
        if tag.version > MAX_VERSION {
            let message = format!("schematic version {} is unsupported, the maximum is {MAX_VERSION}", tag.version);
            return Err(ReadError::Other(message));
        }
        let Some(blocks) = blocks else { return Err(ReadError::Other("the schematic has no block data".to_owned())) };
        let blocks = blocks.decode_grid(|text| {
            let state: BlockState = text.parse().map_err(ReadError::corrupt)?;
            Ok(renames::upgrade_block_state(state, tag.data_version).with_defaults())
        })?;
        let biomes = match biomes {
            Some(container) => Some(container.decode_grid(|name| Ok(legacy::find_biome_by_name(name)))?),
            None => None,
        };
        Self { size: tag.get_size(), blocks, biomes, is_legacy: false }.validate_size()
    }

    fn validate_size(self) -> Result<Self, ReadError> {
        let IVec3 { x: width, y: height, z: length } = self.size;
        if height > MAX_HEIGHT {
            let message = format!("the schematic's height of {height} exceeds the limit of {MAX_HEIGHT} blocks");
            return Err(ReadError::Other(message));
        }
        let block_count = self.blocks.ids.len();
        if self.size.as_u64vec3().element_product() != block_count as u64 || self.size.min_element() <= 0 {
            let message = format!("the size {width}x{height}x{length} is invalid for a block count of {block_count}");
            return Err(ReadError::Corrupt(message));
        }
        Ok(self)
    }

    /// Returns the chunk at `chunk_position`, or `None` outside the schematic and the one-chunk margin that its light
    /// can reach.
    pub fn extract_chunk(&self, chunk_position: IVec2, default_biome: BiomeId) -> Option<DecodedChunk> {
        let offset = chunk_position * SECTION_SIZE - ORIGIN.xz();
        if offset.cmplt(IVec2::splat(-SECTION_SIZE)).any() || offset.cmpge(self.size.xz() + SECTION_SIZE).any() {
            return None;
        }
        let sections = (0..self.size.y).step_by(SECTION_SIZE as usize).map(|y| {
            ((ORIGIN.y + y) / SECTION_SIZE, self.extract_section(ivec3(offset.x, y, offset.y), default_biome))
        });
        Some(DecodedChunk { sections: sections.collect(), is_lit: false, needs_shape_update: self.is_legacy })
    }

    /// Returns the section whose minimum corner is `origin`, relative to the schematic. Cells outside it are air.
    fn extract_section(&self, origin: IVec3, default_biome: BiomeId) -> Section<BlockState> {
        let get_id = |index: usize| {
            let position = origin + (ivec3(index as i32, index as i32 >> 8, index as i32 >> 4) & (SECTION_SIZE - 1));
            let is_inside = position.min_element() >= 0 && position.cmplt(self.size).all();
            if is_inside { Some(self.blocks.ids[self.get_cell_index(position)]) } else { None }
        };
        let get_state = |id: Option<u16>| id.map(|id| self.blocks.palette[&id].clone()).unwrap_or_default();
        let (palette, blocks) = build_palette(get_id, get_state);
        let biomes = std::array::from_fn(|index| {
            let biome_cell = ivec3(index as i32, index as i32 >> 4, index as i32 >> 2) & (BIOME_CELL_SIZE - 1);
            let position = (origin + biome_cell * BIOME_CELL_SIZE).clamp(IVec3::ZERO, self.size - 1);
            self.get_biome(position).unwrap_or(default_biome)
        });
        Section { palette, blocks, biomes, ..Section::new_uniform(BlockState::default(), default_biome) }
    }

    fn get_biome(&self, position: IVec3) -> Option<BiomeId> {
        let grid = self.biomes.as_ref()?;
        // The remainder repeats a single layer at every height.
        let index = self.get_cell_index(position).checked_rem(grid.ids.len())?;
        grid.palette[&grid.ids[index]]
    }

    fn get_cell_index(&self, position: IVec3) -> usize {
        (position.y as usize * self.size.z as usize + position.z as usize) * self.size.x as usize + position.x as usize
    }
}

impl<Blocks> SchematicTag<Blocks> {
    fn get_size(&self) -> IVec3 {
        IVec3::from([self.width, self.height, self.length].map(|extent| i32::from(extent as u16)))
    }
}

impl PalettedContainer {
    /// Decodes the cells, and converts each palette key with `parse_entry`.
    fn decode_grid<T>(&self, parse_entry: impl Fn(&str) -> Result<T, ReadError>) -> Result<PalettedGrid<T>, ReadError> {
        let convert_id = |id: i64| {
            u16::try_from(id).map_err(|_| ReadError::Other(format!("palette ID {id} is outside 0 to {}", u16::MAX)))
        };
        let entries = self.palette.iter().map(|(text, &id)| Ok((convert_id(id.into())?, parse_entry(text)?)));
        let palette: BTreeMap<_, _> = entries.collect::<Result<_, ReadError>>()?;
        let mut is_in_palette = vec![false; 1 << 16];
        for &id in palette.keys() {
            is_in_palette[usize::from(id)] = true;
        }
        let mut ids = Vec::new();
        // A varint has seven bits per byte, least significant first. The high bit is the continuation flag.
        for varint in self.data.split_inclusive(|byte| *byte >= 0) {
            let id = convert_id(varint.iter().take(5).rev().fold(0, |id, byte| id << 7 | i64::from(byte & 127)))?;
            if !is_in_palette[usize::from(id)] {
                return Err(ReadError::corrupt(format!("ID {id} is not in the palette")));
            }
            ids.push(id);
        }
        Ok(PalettedGrid { palette, ids })
    }
}
