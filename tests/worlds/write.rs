//! Writes saves, regions and schematics in each Minecraft format, from a function of the block position.

#![allow(dead_code, reason = "the tests and the benchmark use different subsets")]

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use fastnbt::{ByteArray, IntArray, LongArray, Value, nbt};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use glam::{IVec2, IVec3, ivec3};
use indexmap::IndexSet;
use shadebox::base::vfs::write_atomically;
use shadebox::minecraft::block::BlockState;
use shadebox::world::level::iter_positions;

/// The first Minecraft version with each chunk format.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Version {
    /// Block states have the form `ID:DATA`.
    V1_8,
    V1_13,
    V1_16,
    V1_18,
    V26_3,
}

pub struct Terrain<'a> {
    pub version: Version,
    /// The range of Y coordinates, in sections.
    pub heights: std::ops::Range<i32>,
    /// Returns the block state at a position.
    pub block: &'a (dyn Fn(IVec3) -> &'a str + Sync),
    /// Returns the block light and the sky light at a position. If this is `None`, no light is stored.
    pub light: Option<&'a (dyn Fn(IVec3) -> [u8; 2] + Sync)>,
}

impl Terrain<'_> {
    /// Builds the tag of a fully generated chunk, whose western half is desert and whose eastern half is swamp.
    pub fn build_chunk(&self, chunk_position: IVec2) -> Value {
        let IVec2 { x, y: z } = chunk_position;
        let sections: Vec<_> = self.heights.clone().map(|y| self.build_section(ivec3(x, y, z) * 16)).collect();
        let is_lit = i8::from(self.light.is_some());
        let iter_biome_ids =
            |cell_count, width| (0..cell_count).map(move |index| if index % width < width / 2 { 2 } else { 6 });
        let (data_version, level) = match self.version {
            Version::V1_8 => {
                let biomes = create_byte_array(iter_biome_ids(256, 16).map(|id| id as u8));
                (0, nbt!({"LightPopulated": is_lit, "Biomes": biomes}))
            }
            Version::V1_13 => {
                (1631, nbt!({"Status": "postprocessed", "Biomes": IntArray::new(iter_biome_ids(256, 16).collect())}))
            }
            Version::V1_16 => {
                (2566, nbt!({"isLightOn": is_lit, "Biomes": IntArray::new(iter_biome_ids(1024, 4).collect())}))
            }
            _ => {
                let status = "minecraft:full";
                return nbt!({"xPos": x, "zPos": z, "Status": status, "isLightOn": is_lit, "sections": sections});
            }
        };
        let level = merge_compounds(level, nbt!({"xPos": x, "zPos": z, "Sections": sections}));
        nbt!({"DataVersion": data_version, "Level": level})
    }

    fn build_section(&self, origin: IVec3) -> Value {
        let iter_cells = || iter_positions(origin, origin + 15);
        let (palette, indices) = build_palette(iter_cells().map(self.block));
        let build_entries = || Vec::from_iter(palette.iter().map(|state| self.build_palette_entry(state)));
        let bits = palette.len().next_power_of_two().ilog2().max(4) as usize;
        let data = pack_indices(&indices, bits, self.version == Version::V1_13);
        let blocks = match self.version {
            Version::V1_8 => {
                let parse_field =
                    |position, index| (self.block)(position).split(':').nth(index).unwrap().parse().unwrap();
                let block_ids = create_byte_array(iter_cells().map(|position| parse_field(position, 0)));
                let data_values = create_nibble_array(iter_cells().map(|position| parse_field(position, 1)));
                nbt!({"Blocks": block_ids, "Data": data_values})
            }
            Version::V1_13 | Version::V1_16 => nbt!({"Palette": build_entries(), "BlockStates": data}),
            _ => {
                let states = if palette.len() == 1 {
                    nbt!({"palette": build_entries()})
                } else {
                    nbt!({"palette": build_entries(), "data": data})
                };
                let biome_indices = pack_indices(&Vec::from_iter((0..64).map(|index| index % 4 / 2)), 1, false);
                let biomes = nbt!({"palette": ["minecraft:desert", "minecraft:swamp"], "data": biome_indices});
                nbt!({"block_states": states, "biomes": biomes})
            }
        };
        let light = self.light.map_or(nbt!({}), |get_light| {
            let [block_light, sky_light] =
                [0, 1].map(|channel| create_nibble_array(iter_cells().map(|position| get_light(position)[channel])));
            nbt!({"BlockLight": block_light, "SkyLight": sky_light})
        });
        merge_compounds(merge_compounds(nbt!({"Y": (origin.y / 16) as i8}), blocks), light)
    }

    fn build_palette_entry(&self, state_text: &str) -> Value {
        let state: BlockState = state_text.parse().unwrap();
        let properties: HashMap<_, _> = state.iter_properties().collect();
        match (self.version, properties.is_empty()) {
            (Version::V26_3, true) => nbt!({"": state.name()}),
            (Version::V26_3, false) => nbt!({"id": state.name(), "properties": properties}),
            (_, true) => nbt!({"Name": state.name()}),
            (_, false) => nbt!({"Name": state.name(), "Properties": properties}),
        }
    }
}

/// Merges two compound tags. The entries of `overrides` replace those of `base`.
pub fn merge_compounds(base: Value, overrides: Value) -> Value {
    let (Value::Compound(mut base), Value::Compound(overrides)) = (base, overrides) else {
        panic!("`base` and `overrides` must be compound tags")
    };
    base.extend(overrides);
    Value::Compound(base)
}

/// Encodes `chunk` as a region file stores it: `compression_type`, followed by the compressed NBT.
pub fn encode_chunk(chunk: &Value, compression_type: u8) -> Vec<u8> {
    let bytes = fastnbt::to_bytes(chunk).unwrap();
    let encode_lz4_block = |input: &[u8]| {
        let block = if input.is_empty() { Vec::new() } else { lz4_flex::block::compress(input) };
        let sizes = [block.len(), input.len(), 0].map(|size| (size as u32).to_le_bytes());
        [b"LZ4Block", &[if input.is_empty() { 0x16 } else { 0x26 }][..], sizes.as_flattened(), &block].concat()
    };
    let data = match compression_type {
        1 => encode_gzip_nbt(chunk),
        2 => compress_zlib(&bytes),
        4 => bytes.chunks(4096).chain([&[][..]]).flat_map(encode_lz4_block).collect(),
        _ => bytes,
    };
    [vec![compression_type], data].concat()
}

pub fn compress_zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn encode_gzip_nbt(root: &Value) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    fastnbt::to_writer(&mut encoder, root).unwrap();
    encoder.finish().unwrap()
}

/// Writes `chunks`, which are outputs of [`encode_chunk`], to their region files in `directory`, in the given order.
pub fn write_regions(directory: &Path, chunks: impl IntoIterator<Item = (IVec2, Vec<u8>)>) {
    let mut files = HashMap::<IVec2, Vec<u8>>::new();
    for (position, chunk) in chunks {
        let file = files.entry(position >> 5).or_insert_with(|| vec![0; 8192]);
        let sector_index = file.len() / 4096;
        let sector_count = (chunk.len() + 4).div_ceil(4096);
        let entry = (sector_index << 8 | sector_count.min(255)) as u32;
        file[4 * (position.x & 31 | (position.y & 31) << 5) as usize..][..4].copy_from_slice(&entry.to_be_bytes());
        file.extend((chunk.len() as u32).to_be_bytes().into_iter().chain(chunk));
        file.resize((sector_index + sector_count) * 4096, 0);
    }
    for (position, file) in files {
        write_atomically(&directory.join(format!("r.{}.{}.mca", position.x, position.y)), &file).unwrap();
    }
}

/// Encodes a Sponge schematic of `version` 2 or 3, whose biome is desert.
pub fn encode_schematic<'a>(version: i32, size: IVec3, get_block: impl Fn(IVec3) -> &'a str) -> Vec<u8> {
    let (palette, indices) = build_palette(iter_positions(IVec3::ZERO, size - 1).map(get_block));
    let palette: HashMap<_, _> = palette.into_iter().zip(0..).collect();
    let encode_varint =
        |index: usize| if index < 128 { vec![index as u8] } else { vec![index as u8 | 128, (index >> 7) as u8] };
    let data = create_byte_array(indices.into_iter().flat_map(encode_varint));
    let [width, height, length] = size.as_i16vec3().to_array();
    let header = nbt!({"Version": version, "Width": width, "Height": height, "Length": length});
    let biome_palette = nbt!({"minecraft:desert": 0});
    let create_zeros = |byte_count| create_byte_array((0..byte_count).map(|_| 0));
    let root = if version == 3 {
        let biomes = nbt!({"Palette": biome_palette, "Data": create_zeros(size.element_product())});
        let body = nbt!({"Blocks": {"Palette": palette, "Data": data}, "Biomes": biomes});
        nbt!({"Schematic": merge_compounds(header, body)})
    } else {
        let biomes = create_zeros(size.x * size.z);
        let body = nbt!({"Palette": palette, "BlockData": data, "BiomePalette": biome_palette, "BiomeData": biomes});
        merge_compounds(header, body)
    };
    encode_gzip_nbt(&root)
}

pub fn create_byte_array(values: impl Iterator<Item = u8>) -> ByteArray {
    ByteArray::new(values.map(|value| value as i8).collect())
}

fn create_nibble_array(values: impl Iterator<Item = u8>) -> ByteArray {
    create_byte_array(Vec::from_iter(values).chunks(2).map(|pair| pair[0] | pair[1] << 4))
}

/// Returns the distinct `states`, and the palette index of each element of `states`.
fn build_palette<'a>(states: impl Iterator<Item = &'a str>) -> (IndexSet<&'a str>, Vec<usize>) {
    let mut palette = IndexSet::new();
    let indices = states.map(|state| palette.insert_full(state).0).collect();
    (palette, indices)
}

/// Packs `indices` one bit at a time, so that the algorithm is independent of the reader's.
fn pack_indices(indices: &[usize], bits_per_index: usize, can_span_longs: bool) -> LongArray {
    let bits_per_long = if can_span_longs { 64 } else { 64 / bits_per_index * bits_per_index };
    let bits: Vec<_> =
        indices.iter().flat_map(|index| (0..bits_per_index).map(move |shift| (index >> shift & 1) as i64)).collect();
    let longs = bits.chunks(bits_per_long).map(|long_bits| long_bits.iter().rev().fold(0, |long, bit| long << 1 | bit));
    LongArray::new(longs.collect())
}
