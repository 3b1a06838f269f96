//! Decodes a section's palette of block states, and the bit-packed indices into it.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;

use fastnbt::borrow::LongArray;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use super::nbt::ReadError;
use crate::minecraft::block::BlockState;
use crate::world::level::CellArray;

/// A state in a palette: a compound with a name and properties or, since 26.3, a name alone for the default state.
pub struct PaletteEntry(pub BlockState);

struct PaletteEntryVisitor;

impl<'de> Deserialize<'de> for PaletteEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PaletteEntryVisitor)
    }
}

impl<'de> Visitor<'de> for PaletteEntryVisitor {
    type Value = PaletteEntry;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a block state")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<PaletteEntry, E> {
        Ok(PaletteEntry(BlockState::new(name, []).with_defaults()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<PaletteEntry, A::Error> {
        let mut name = None;
        let mut properties = BTreeMap::new();
        while let Some(key) = map.next_key()? {
            match key {
                // In a list of compounds, a string is wrapped in a compound under the empty key.
                "Name" | "id" | "" => name = Some(map.next_value()?),
                "Properties" | "properties" => properties = map.next_value()?,
                _ => {
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        let name = name.ok_or_else(|| de::Error::missing_field("Name"))?;
        if properties.is_empty() { self.visit_str(name) } else { Ok(PaletteEntry(BlockState::new(name, properties))) }
    }
}

/// Unpacks `index_count` indices into a palette of `palette_length` entries. Each index has the smallest sufficient bit
/// width, but at least `min_bits`.
///
/// Before 1.16, an index could span two longs. The length of `data` determines which layout applies.
pub fn unpack_indices(
    data: Option<LongArray>,
    palette_length: usize,
    min_bits: usize,
    index_count: usize,
) -> Result<Vec<u16>, ReadError> {
    let longs: Vec<u64> = match &data {
        Some(array) => array.iter().map(|long| long as u64).collect(),
        None => Vec::new(),
    };
    let bits = min_bits.max(palette_length.next_power_of_two().ilog2() as usize);
    let spanning_bits = longs.len() * 64 / index_count;
    let mut indices = Vec::with_capacity(index_count + 64);
    if bits <= 16 && longs.len() == index_count.div_ceil(64 / bits) {
        for long in longs {
            indices.extend((0..64 / bits).map(|slot| (long >> (slot * bits) & ((1 << bits) - 1)) as u16));
        }
        indices.truncate(index_count);
    } else if (bits..=16).contains(&spanning_bits) && spanning_bits * index_count == longs.len() * 64 {
        indices.extend((0..index_count).map(|slot| {
            let long_index = slot * spanning_bits / 64;
            let shift = slot * spanning_bits % 64;
            let next_long = longs.get(long_index + 1).copied().unwrap_or(0);
            let pair = u128::from(longs[long_index]) | u128::from(next_long) << 64;
            (pair >> shift & ((1 << spanning_bits) - 1)) as u16
        }));
    } else {
        return Err(ReadError::corrupt("a section's data length does not match its palette size"));
    }
    if indices.iter().max().is_none_or(|&max_index| usize::from(max_index) >= palette_length) {
        return Err(ReadError::corrupt("a section's palette index is out of range"));
    }
    Ok(indices)
}

/// Builds the palette and the palette indices of a section. `get_id` maps a cell index to a block ID, and `get_state`
/// maps each distinct ID to its state.
pub fn build_palette<Id: Copy + Eq + Hash>(
    get_id: impl Fn(usize) -> Id,
    get_state: impl Fn(Id) -> BlockState,
) -> (Vec<BlockState>, CellArray<u16>) {
    let mut ids = IndexSet::<Id, FxBuildHasher>::default();
    let mut previous_entry = None;
    let blocks = CellArray::from_fn(|cell_index| {
        let id = get_id(cell_index);
        if let Some((previous_id, palette_index)) = previous_entry
            && id == previous_id
        {
            return palette_index;
        }
        let palette_index = ids.insert_full(id).0 as u16;
        previous_entry = Some((id, palette_index));
        palette_index
    });
    (ids.into_iter().map(get_state).collect(), blocks)
}
