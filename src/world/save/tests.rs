//! Property tests that corrupted input never causes a decoder to panic.

use std::io::Write;

use fastnbt::{ByteArray, IntArray, LongArray, Value, nbt};
use flate2::write::GzEncoder;
use glam::IVec2;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::base::testing::create_seeded_config;

/// An offset, whether it is measured from the end of the data, and the byte to write there.
type Mutation = (Index, bool, u8);

/// Serializes `tag`, and applies each of `mutations` near the start or the end, where the tag headers are.
fn serialize_with_mutations(tag: &Value, mutations: &[Mutation]) -> Vec<u8> {
    let mut bytes = fastnbt::to_bytes(tag).unwrap();
    for &(offset, is_from_end, byte) in mutations {
        let offset = offset.index(bytes.len().min(150));
        let index = if is_from_end { bytes.len() - 1 - offset } else { offset };
        bytes[index] = byte;
    }
    bytes
}

fn generate_mutations() -> impl Strategy<Value = Vec<Mutation>> {
    prop::collection::vec((any::<Index>(), any::<bool>(), prop_oneof![0..13u8, any::<u8>()]), 0..3)
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn a_mutated_chunk_is_rejected_or_loads_without_panicking(mutations in generate_mutations(), is_legacy: bool) {
        let states = nbt!({"palette": [{"Name": "air"}, {"Name": "dirt"}], "data": LongArray::new(vec![1; 256])});
        let modern_tag = nbt!({"sections": [{"Y": 1_i8, "block_states": states, "biomes": {"palette": ["desert"]}}]});
        let section = nbt!({"Y": 1_i8, "Blocks": ByteArray::new(vec![3; 4096])});
        let legacy_tag = nbt!({"Level": {"Sections": [section], "Biomes": IntArray::new(vec![2; 7])}});
        let bytes = serialize_with_mutations(if is_legacy { &legacy_tag } else { &modern_tag }, &mutations);
        match DecodedChunk::from_nbt(&bytes, true, BiomeId::PLAINS) {
            Ok(Some(chunk)) => {
                let mut level = Level::new(0..32, true);
                chunk.insert_into(&mut level, IVec2::ZERO, true, BiomeId::PLAINS);
                let dirt_count = level.find_blocks("dirt").len();
                let expected_count = if is_legacy { 4096 } else { 256 };
                prop_assert!(!mutations.is_empty() || dirt_count == expected_count);
            }
            _ => prop_assert!(!mutations.is_empty()),
        }
    }

    #[test]
    fn a_mutated_schematic_is_rejected_or_loads_without_panicking(mutations in generate_mutations()) {
        let data = ByteArray::new(vec![0, -128, 1, 0, 0]);
        let palette = nbt!({"air": 0, "dirt": 128});
        let tag = nbt!({"Width": 2_i16, "Height": 1_i16, "Length": 2_i16, "Palette": palette, "BlockData": data});
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::none());
        encoder.write_all(&serialize_with_mutations(&tag, &mutations)).unwrap();
        let chunk = Schematic::from_bytes(&encoder.finish().unwrap())
            .map(|schematic| schematic.extract_chunk(IVec2::ZERO, BiomeId::PLAINS));
        prop_assert!(!mutations.is_empty() || chunk.unwrap().unwrap().iter_non_empty_sections().eq([4]));
    }

    #[test]
    fn chunk_data_is_read_only_from_within_the_region_file(
        location_table in prop::collection::vec(0..3u8, 8),
        body in prop::collection::vec(0..6u8, 0..24),
    ) {
        let region = Region::new([&location_table[..], &[0; 8184], &body].concat()).unwrap();
        for (chunk_position, _) in region.iter_chunk_entries() {
            let bytes = region.decompress_chunk(chunk_position, || Err(ReadError::Truncated));
            prop_assert!(bytes.is_err() || bytes.is_ok_and(|bytes| bytes.unwrap().len() < body.len()));
        }
    }
}
