//! Converts the numeric IDs of blocks before 1.13, and of biomes before 1.18.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::BlockState;
use crate::minecraft::split_id;
use crate::world::level::BIOMES_PER_SECTION;

/// Keyed by the packed ID, `block_id << 4 | data_value`.
static BLOCK_STATES: LazyLock<FxHashMap<u16, BlockState>> = LazyLock::new(|| {
    let rows = include_str!("legacy_blocks.txt").lines().filter(|line| !line.starts_with('#'));
    let mut states = FxHashMap::default();
    let mut macros: Vec<(&str, String)> = Vec::new();
    for (key, template) in rows.filter_map(|row| row.split_once(' ')) {
        let template = macros.iter().fold(template.to_owned(), |template, (name, body)| template.replace(name, body));
        let Ok(block_id) = key.parse::<u16>() else {
            macros.push((key, template));
            continue;
        };
        for data_value in 0..16 {
            let state: BlockState =
                expand_choices(&template, data_value).parse().expect("`legacy_blocks.txt` has valid block states");
            states.insert(block_id << 4 | data_value, state.with_defaults());
        }
    }
    states
});

/// Returns the state for `packed_id`. An unknown block ID, such as a mod's, maps to the name `unknown:block_ID`.
pub fn get_block_state(packed_id: u16) -> BlockState {
    match BLOCK_STATES.get(&packed_id) {
        Some(state) => state.clone(),
        None => BlockState::new(&format!("unknown:block_{}", packed_id >> 4), []),
    }
}

/// Replaces each `{BIT choices...}` in `template` with the choice at index `data_value >> BIT`, masked to the number of
/// bits that the list needs.
fn expand_choices(template: &str, data_value: u16) -> String {
    let mut text = template.to_owned();
    while let Some((prefix, remainder)) = text.rsplit_once('{')
        && let Some((list, suffix)) = remainder.split_once('}')
    {
        let tokens: Vec<_> = list.split(' ').collect();
        let shift = tokens[0].parse::<u16>().expect("a choice list starts with a bit index");
        let choices = &tokens[1..];
        let index = usize::from(data_value >> shift) % choices.len().next_power_of_two();
        text = format!("{prefix}{}{suffix}", choices.get(index).unwrap_or(&choices[0]).replace('~', ""));
    }
    text
}

pub fn find_biome_by_id(numeric_id: i32) -> Option<BiomeId> {
    static BIOMES_BY_ID: LazyLock<FxHashMap<i32, BiomeId>> =
        LazyLock::new(|| iter_biomes().filter_map(|(id, _, name)| Some((id, BiomeId::from_name(name)?))).collect());
    BIOMES_BY_ID.get(&numeric_id).copied()
}

/// Looks up a current biome name, or a name from versions 1.13 to 1.17.
pub fn find_biome_by_name(name: &str) -> Option<BiomeId> {
    if let Some(biome) = BiomeId::from_name(name) {
        return Some(biome);
    }
    let (_, _, current_name) = iter_biomes().find(|(_, old_name, _)| *old_name == split_id(name).1)?;
    BiomeId::from_name(current_name)
}

/// Returns the biomes of the section at `section_y`. `chunk_biomes` has one biome per column or, since 1.15, one per
/// biome cell.
pub fn get_section_biomes(chunk_biomes: &[BiomeId], section_y: i32) -> Option<[BiomeId; BIOMES_PER_SECTION]> {
    if let Ok(columns) = <&[_; 256]>::try_from(chunk_biomes) {
        return Some(std::array::from_fn(|index| columns[((index & 12) + 2) * 16 + (index & 3) * 4 + 2]));
    }
    let sections = chunk_biomes.as_chunks().0;
    sections.get(section_y.max(0) as usize).or(sections.last()).copied()
}

/// Yields the numeric ID, the old name and the current name of each legacy biome.
fn iter_biomes() -> impl Iterator<Item = (i32, &'static str, &'static str)> {
    BIOMES.iter().flat_map(|(first_id, names)| {
        let names = names.split(' ').map(|name| name.split_once('>').unwrap_or((name, name)));
        (*first_id..).zip(names).map(|(id, (old_name, current_name))| (id, old_name, current_name))
    })
}

/// Runs of consecutive IDs, as the first ID and the names. `old>new` is a renamed or merged biome.
const BIOMES: &[(i32, &str)] = &[
    (
        0,
        "ocean plains desert mountains>windswept_hills forest taiga swamp river nether>nether_wastes the_end \
         frozen_ocean frozen_river snowy_tundra>snowy_plains snowy_mountains>snowy_plains mushroom_fields \
         mushroom_field_shore>mushroom_fields beach desert_hills>desert wooded_hills>forest taiga_hills>taiga \
         mountain_edge>windswept_hills jungle jungle_hills>jungle jungle_edge>sparse_jungle deep_ocean \
         stone_shore>stony_shore snowy_beach birch_forest birch_forest_hills>birch_forest dark_forest snowy_taiga \
         snowy_taiga_hills>snowy_taiga giant_tree_taiga>old_growth_pine_taiga \
         giant_tree_taiga_hills>old_growth_pine_taiga wooded_mountains>windswept_forest savanna savanna_plateau \
         badlands wooded_badlands_plateau>wooded_badlands badlands_plateau>badlands small_end_islands end_midlands \
         end_highlands end_barrens warm_ocean lukewarm_ocean cold_ocean deep_warm_ocean>warm_ocean \
         deep_lukewarm_ocean deep_cold_ocean deep_frozen_ocean",
    ),
    (127, "the_void"),
    (
        129,
        "sunflower_plains desert_lakes>desert gravelly_mountains>windswept_gravelly_hills flower_forest \
         taiga_mountains>taiga swamp_hills>swamp",
    ),
    (140, "ice_spikes"),
    (149, "modified_jungle>jungle"),
    (151, "modified_jungle_edge>sparse_jungle"),
    (
        155,
        "tall_birch_forest>old_growth_birch_forest tall_birch_hills>old_growth_birch_forest \
         dark_forest_hills>dark_forest snowy_taiga_mountains>snowy_taiga",
    ),
    (
        160,
        "giant_spruce_taiga>old_growth_spruce_taiga giant_spruce_taiga_hills>old_growth_spruce_taiga \
         modified_gravelly_mountains>windswept_gravelly_hills shattered_savanna>windswept_savanna \
         shattered_savanna_plateau>windswept_savanna eroded_badlands modified_wooded_badlands_plateau>wooded_badlands \
         modified_badlands_plateau>badlands bamboo_jungle bamboo_jungle_hills>bamboo_jungle soul_sand_valley \
         crimson_forest warped_forest basalt_deltas dripstone_caves lush_caves",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_data_value_selects_the_name_and_the_properties() {
        let legacy_ids = [(1, 3), (17, 6), (35, 14), (44, 13), (50, 5), (50, 2), (255, 0), (300, 2)];
        assert_eq!(
            legacy_ids.map(|(id, data)| get_block_state(id << 4 | data).to_string().replace("minecraft:", "")),
            [
                "diorite",
                "birch_log[axis=x]",
                "red_wool",
                "stone_brick_slab[type=top,waterlogged=false]",
                "torch",
                "wall_torch[facing=west]",
                "structure_block[mode=save]",
                "unknown:block_300"
            ]
        );
        assert_eq!(BLOCK_STATES.len(), 254 * 16);
    }

    #[test]
    fn every_legacy_biome_maps_to_a_current_biome() {
        for (id, old_name, _) in iter_biomes() {
            assert!(find_biome_by_id(id).is_some() && find_biome_by_name(old_name).is_some(), "{id}: {old_name}");
        }
        let names = [35, 50, 134, 158, 175].map(|id| find_biome_by_id(id).unwrap().get_biome().name);
        assert_eq!(names, ["savanna", "deep_frozen_ocean", "swamp", "snowy_taiga", "lush_caves"]);
    }
}
