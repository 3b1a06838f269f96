//! Decodes a saved chunk of any Minecraft version to sections: [`DecodedChunk::from_nbt`].

use std::borrow::Cow;
use std::collections::BTreeMap;

use fastnbt::borrow::{ByteArray, LongArray};
use glam::{IVec2, IVec3};
use serde::Deserialize;

use super::legacy;
use super::nbt::{self, ReadError};
use super::palette::{PaletteEntry, build_palette, unpack_indices};
use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::{BlockState, renames};
use crate::minecraft::split_id;
use crate::world::level::{
    BIOMES_PER_SECTION, CellArray, Level, Light, SECTION_SIZE, SECTION_VOLUME, Section, StateId,
};

/// The generation statuses of a chunk that has no trees or ores yet. Minecraft does not render such chunks.
const INCOMPLETE_STATUSES: &str = "empty structure_starts structure_references biomes noise surface carvers \
                                   liquid_carvers terrain base carved liquid_carved";

/// A chunk whose states are not yet interned in a level.
pub struct DecodedChunk {
    /// Keyed by Y coordinate, in sections. An absent section is air.
    pub sections: BTreeMap<i32, Section<BlockState>>,
    /// Whether the sections contain valid light levels.
    pub is_lit: bool,
    /// Whether the chunk is from before 1.13, and so lacks the properties that depend on neighboring blocks.
    pub needs_shape_update: bool,
}

/// Before 1.18, all fields except `version` were nested in `Level`, under the names that are declared as aliases.
#[derive(Deserialize)]
struct ChunkTag<'a> {
    #[serde(rename = "DataVersion", default)]
    version: i32,
    #[serde(rename = "Level", borrow)]
    level: Option<Box<Self>>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(rename = "Status", alias = "status", default)]
    status: Cow<'a, str>,
    /// Present in an old chunk that is not yet extended below y = 0. It has all its blocks, but an incomplete `status`.
    below_zero_retrogen: Option<serde::de::IgnoredAny>,
    #[serde(rename = "isLightOn")]
    is_light_on: Option<bool>,
    #[serde(rename = "LightPopulated")]
    is_light_populated: Option<bool>,
    #[serde(alias = "Sections", default)]
    sections: Vec<SectionTag<'a>>,
    /// A byte array, or since 1.13 an int array.
    #[serde(rename = "Biomes")]
    biomes: Option<fastnbt::Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SectionTag<'a> {
    y: i8,
    #[serde(borrow)]
    sky_light: Option<ByteArray<'a>>,
    block_light: Option<ByteArray<'a>>,
    // Since 1.18.
    #[serde(rename = "block_states")]
    states: Option<PalettedContainer<'a, PaletteEntry>>,
    #[serde(rename = "biomes")]
    biomes: Option<PalettedContainer<'a, String>>,
    // From 1.13 to 1.17.
    palette: Option<Vec<PaletteEntry>>,
    block_states: Option<LongArray<'a>>,
    // Before 1.13.
    blocks: Option<ByteArray<'a>>,
    add: Option<ByteArray<'a>>,
    data: Option<ByteArray<'a>>,
}

#[derive(Deserialize)]
struct PalettedContainer<'a, T> {
    palette: Vec<T>,
    #[serde(borrow)]
    data: Option<LongArray<'a>>,
}

/// Four bits for each cell of a section. The low nibble of a byte is first.
struct NibbleArray(Vec<u8>);

impl DecodedChunk {
    /// Returns `None` if the chunk is not fully generated. `default_biome` replaces an absent or unknown biome.
    pub fn from_nbt(bytes: &[u8], has_sky: bool, default_biome: BiomeId) -> Result<Option<Self>, ReadError> {
        let mut tag = ChunkTag::from_nbt(bytes)?;
        let status = split_id(&tag.status).1;
        if INCOMPLETE_STATUSES.split(' ').any(|name| name == status) && tag.below_zero_retrogen.is_none() {
            return Ok(None);
        }
        // Only 1.13 has no light flag. Later versions omit the flag from a partially lit chunk.
        let has_lit_status =
            matches!(status, "" | "lighted" | "mobs_spawned" | "finalized" | "fullchunk" | "postprocessed");
        let is_marked_lit = tag.is_light_on.or(tag.is_light_populated).unwrap_or(has_lit_status);
        let has_light_data = tag.sections.iter().any(|section| section.sky_light.is_some())
            || !has_sky && tag.sections.iter().any(|section| section.block_light.is_some());
        let needs_shape_update = tag.sections.iter().any(|section| section.blocks.is_some());
        let mut chunk = Self { sections: BTreeMap::new(), is_lit: is_marked_lit && has_light_data, needs_shape_update };

        let legacy_biomes = decode_legacy_biomes(tag.biomes.take(), default_biome);
        let section_tags: BTreeMap<_, _> = tag.sections.into_iter().map(|section| (section.y, section)).collect();
        let mut light_above = create_open_air_light(has_sky);
        for (y, section_tag) in section_tags.into_iter().rev() {
            let mut section = Section::new_uniform(BlockState::default(), default_biome);
            section.biomes = match &section_tag.biomes {
                Some(container) => container.decode_biomes(default_biome)?,
                None => legacy::get_section_biomes(&legacy_biomes, y.into()).unwrap_or(section.biomes),
            };
            let sky_light = if has_sky { NibbleArray::from_tag(section_tag.sky_light)? } else { None };
            let block_light = NibbleArray::from_tag(section_tag.block_light)?;
            section_tag.decode_blocks(tag.version, &mut section)?;
            if chunk.is_lit {
                section.light = decode_light(sky_light, block_light, is_air(&section).then_some(&light_above));
                light_above = section.light.clone();
            }
            chunk.sections.insert(y.into(), section);
        }
        Ok(Some(chunk))
    }

    /// Creates a lit chunk of air, which replaces an absent or skipped chunk.
    pub fn new_empty() -> Self {
        Self { sections: BTreeMap::new(), is_lit: true, needs_shape_update: false }
    }

    /// Inserts the chunk into `level` at `chunk_position`, and fills the absent sections with air.
    pub fn insert_into(mut self, level: &mut Level, chunk_position: IVec2, has_sky: bool, default_biome: BiomeId) {
        let mut open_air = Section::new_uniform(StateId::AIR, default_biome);
        open_air.light = create_open_air_light(has_sky);
        if let Some((_, top_section)) = self.sections.last_key_value() {
            open_air.biomes = top_section.biomes;
        }
        let section_range = level.height_range().start / SECTION_SIZE..level.height_range().end / SECTION_SIZE;
        let mut sections = Vec::with_capacity(section_range.len());
        for y in section_range.rev() {
            let section = match self.sections.remove(&y) {
                Some(section) => level.intern_section(section),
                None => {
                    let section_above: &Section = sections.last().unwrap_or(&open_air);
                    let light = decode_light(None, None, Some(&section_above.light));
                    Section { light, biomes: section_above.biomes, ..open_air.clone() }
                }
            };
            sections.push(section);
        }
        sections.reverse();
        level.insert_chunk(chunk_position, sections, self.is_lit);
    }

    /// Returns the chunk position in the `xPos` and `zPos` tags of the NBT `bytes`.
    pub fn parse_position(bytes: &[u8]) -> Option<IVec2> {
        let tag = ChunkTag::from_nbt(bytes).ok()?;
        Some(IVec2::new(tag.x?, tag.z?))
    }

    /// Yields the Y coordinate, in sections, of each section that contains a block other than air.
    pub fn iter_non_empty_sections(&self) -> impl Iterator<Item = i32> {
        self.sections.iter().filter(|(_, section)| !is_air(section)).map(|(y, _)| *y)
    }

    pub fn has_blocks(&self) -> bool {
        self.iter_non_empty_sections().next().is_some()
    }
}

fn is_air(section: &Section<BlockState>) -> bool {
    section.palette.iter().all(|state| state.get_path() == "air")
}

fn create_open_air_light(has_sky: bool) -> CellArray<Light> {
    CellArray::Uniform(Light { block: 0, sky: if has_sky { 15 } else { 0 } })
}

/// Combines the light arrays of a section. Minecraft omits an array of zeros, and the sky light of open air, which is
/// copied from the bottom layer of `light_above`.
fn decode_light(
    sky_light: Option<NibbleArray>,
    block_light: Option<NibbleArray>,
    light_above: Option<&CellArray<Light>>,
) -> CellArray<Light> {
    let get_sky_light_above =
        |index: usize| light_above.map_or(0, |light| light.get(IVec3::new(index as i32, 0, index as i32 >> 4)).sky);
    if sky_light.is_none() && block_light.is_none() && !matches!(light_above, Some(CellArray::Dense(_))) {
        return CellArray::Uniform(Light { block: 0, sky: get_sky_light_above(0) });
    }
    CellArray::from_fn(|index| Light {
        block: block_light.as_ref().map_or(0, |levels| levels.get(index)),
        sky: sky_light.as_ref().map_or_else(|| get_sky_light_above(index), |levels| levels.get(index)),
    })
}

/// Decodes the numeric biome IDs of a chunk from before 1.18.
fn decode_legacy_biomes(tag: Option<fastnbt::Value>, default_biome: BiomeId) -> Vec<BiomeId> {
    let get_biome = |id| legacy::find_biome_by_id(id).unwrap_or(default_biome);
    match tag {
        Some(fastnbt::Value::ByteArray(ids)) => ids.iter().map(|&id| get_biome((id as u8).into())).collect(),
        Some(fastnbt::Value::IntArray(ids)) => ids.iter().copied().map(get_biome).collect(),
        _ => Vec::new(),
    }
}

impl<'a> ChunkTag<'a> {
    fn from_nbt(bytes: &'a [u8]) -> Result<Self, ReadError> {
        let mut root: Self = nbt::parse_nbt(bytes)?;
        let tag = match root.level.take() {
            Some(level) => Self { version: root.version, ..*level },
            None => root,
        };
        if tag.x.is_none() && tag.sections.is_empty() {
            return Err(ReadError::corrupt("the chunk has no `xPos` tag and no sections"));
        }
        Ok(tag)
    }
}

impl SectionTag<'_> {
    /// Sets the palette and the blocks of `section`. `data_version` selects the block renames to apply.
    fn decode_blocks(self, data_version: i32, section: &mut Section<BlockState>) -> Result<(), ReadError> {
        let states_before_1_18 = self.palette.map(|palette| PalettedContainer { palette, data: self.block_states });
        if let Some(PalettedContainer { palette, data }) = self.states.or(states_before_1_18) {
            if palette.len() != 1 {
                let indices = unpack_indices(data, palette.len(), 4, SECTION_VOLUME)?;
                section.blocks = CellArray::from_fn(|cell_index| indices[cell_index]);
            }
            section.palette = palette
                .into_iter()
                .map(|PaletteEntry(state)| renames::upgrade_block_state(state, data_version))
                .collect();
        } else if let Some(blocks) = self.blocks {
            let low_id_bits = copy_byte_array(blocks, SECTION_VOLUME)?;
            let high_id_bits = NibbleArray::from_tag(self.add)?;
            let data_values = NibbleArray::from_tag(self.data)?;
            let get_nibble =
                |array: &Option<NibbleArray>, index| array.as_ref().map_or(0, |array| u16::from(array.get(index)));
            let get_packed_id = |index| {
                get_nibble(&high_id_bits, index) << 12
                    | u16::from(low_id_bits[index]) << 4
                    | get_nibble(&data_values, index)
            };
            (section.palette, section.blocks) = build_palette(get_packed_id, legacy::get_block_state);
        }
        Ok(())
    }
}

impl PalettedContainer<'_, String> {
    fn decode_biomes(&self, default_biome: BiomeId) -> Result<[BiomeId; BIOMES_PER_SECTION], ReadError> {
        let palette: Vec<_> =
            self.palette.iter().map(|name| legacy::find_biome_by_name(name).unwrap_or(default_biome)).collect();
        if let [biome] = palette[..] {
            return Ok([biome; _]);
        }
        let indices = unpack_indices(self.data, palette.len(), 1, BIOMES_PER_SECTION)?;
        Ok(std::array::from_fn(|cell_index| palette[usize::from(indices[cell_index])]))
    }
}

impl NibbleArray {
    fn from_tag(tag: Option<ByteArray>) -> Result<Option<Self>, ReadError> {
        let Some(array) = tag else { return Ok(None) };
        Ok(Some(Self(copy_byte_array(array, SECTION_VOLUME / 2)?)))
    }

    fn get(&self, index: usize) -> u8 {
        self.0[index / 2] >> (index % 2 * 4) & 15
    }
}

fn copy_byte_array(array: ByteArray, expected_length: usize) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(expected_length);
    bytes.extend(array.iter().map(|byte| byte as u8));
    if bytes.len() != expected_length {
        return Err(ReadError::corrupt("a section's byte array has the wrong length"));
    }
    Ok(bytes)
}
