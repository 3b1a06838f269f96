//! The numeric ids that a pack assigns to blocks, items and entities: [`IdMaps`].

mod draw_ids;
mod legacy;
mod tags;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

pub use self::draw_ids::DrawIds;
pub use self::tags::{BlockTag, TagFile, TagSource, iter_built_in_rows};
use super::block::{BlockState, RenderLayer, is_default_value};
use super::loader::Loader;
use super::resource_location::qualify_id;
use crate::base::diagnostic::{Code, Diagnostic, Result};

/// The id of a block, item or entity that the pack does not list.
const UNMAPPED: i32 = -1;

/// The keys and values of a properties file, in file order.
type PropertyPairs<'a> = &'a [(String, String)];

/// The contents of `block.properties`, `item.properties` and `entity.properties`. The default has none of these files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IdMaps {
    blocks: Option<Rules<i32>>,
    layers: Rules<RenderLayer>,
    items: Option<FxHashMap<String, i32>>,
    entities: Option<FxHashMap<String, i32>>,
    /// The tags that [`Self::load_tag`] has resolved, by qualified id.
    tags: FxHashMap<String, BlockTag>,
    /// Warnings about entries that match no block.
    pub warnings: Vec<Diagnostic>,
}

/// Rules that map block states to a value. Each list is in file order.
#[derive(Clone, Debug, Default, PartialEq)]
struct Rules<T> {
    /// Keyed by the block's qualified id.
    block_rules: FxHashMap<String, Vec<Rule<T>>>,
    /// Each rule with the qualified id of its tag.
    tag_rules: Vec<(String, Rule<T>)>,
}

#[derive(Clone, Debug, PartialEq)]
struct Rule<T> {
    /// Pairs of a property and its accepted values, which are comma-separated.
    conditions: Vec<(String, String)>,
    value: T,
}

impl IdMaps {
    /// Parses the pairs of each file, which are `None` if the pack lacks that file. Invalid entries are skipped.
    /// A `%tag` entry matches no block until it is passed to [`Self::load_tag`].
    pub fn new(
        block_pairs: Option<PropertyPairs>,
        item_pairs: Option<PropertyPairs>,
        entity_pairs: Option<PropertyPairs>,
    ) -> Self {
        let parse_ids = |pairs, prefix| iter_entries(pairs, prefix).map(|(name, id)| (qualify_id(name), id)).collect();
        Self {
            blocks: block_pairs.map(|pairs| Rules::new(iter_entries(pairs, "block."))),
            layers: Rules::new(iter_entries(block_pairs.unwrap_or_default(), "layer.")),
            items: item_pairs.map(|pairs| parse_ids(pairs, "item.")),
            entities: entity_pairs.map(|pairs| parse_ids(pairs, "entity.")),
            ..Self::default()
        }
    }

    /// Looks up the blocks of `entry`, a `%tag` in the value of `key` in `block.properties`. Returns a warning if the
    /// entry can match no block.
    pub fn load_tag(&mut self, key: &str, entry: &str, resources: &dyn TagSource) -> Result<Option<Diagnostic>> {
        if key.starts_with("layer.") {
            let warning = Code::UnresolvedTag.warning(format!("`{entry}` is ignored, since `{key}` accepts no tags"));
            return Ok(Some(warning.with_help("list the blocks by name")));
        }
        let tag_id = parse_entry(entry).0;
        if !key.starts_with("block.") || self.tags.contains_key(&tag_id) {
            return Ok(None);
        }
        let Some(tag) = BlockTag::resolve(&tag_id, resources)? else {
            let warning =
                Code::UnresolvedTag.warning(format!("the block tag `{tag_id}` is unknown, and matches no block"));
            let warning = warning.with_help(
                "if a mod or a later game version defines it, add that jar to `--resources` or the scene's `resources`",
            );
            let known_names = iter_built_in_rows().map(|(name, _)| name);
            return Ok(Some(warning.with_suggestion(tag_id.trim_start_matches("minecraft:"), known_names)));
        };
        self.tags.insert(tag_id, tag);
        Ok(None)
    }

    /// Returns the value of `mc_Entity.x` and `blockEntityId` for `state`.
    pub fn get_block_id(&self, state: &BlockState) -> i32 {
        let id = match &self.blocks {
            Some(rules) => rules.get(state, &self.tags),
            None => get_legacy_id(state),
        };
        id.unwrap_or(UNMAPPED)
    }

    /// Returns the id of the default state of `state`'s block, ignoring its properties, or `None` if that is unlisted.
    pub fn get_default_state_id(&self, state: &BlockState) -> Option<i32> {
        match &self.blocks {
            Some(rules) => rules.find(state, &self.tags, |key, value| is_default_value(state.name(), key, value)),
            None => get_legacy_id(state),
        }
    }

    /// Returns the render layer that a `layer.*` key assigns to `state`.
    pub fn get_layer_override(&self, state: &BlockState) -> Option<RenderLayer> {
        self.layers.get(state, &FxHashMap::default())
    }

    pub fn get_item_id(&self, name: &str) -> i32 {
        get_id_by_name(self.items.as_ref(), name)
    }

    pub fn get_entity_id(&self, name: &str) -> i32 {
        get_id_by_name(self.entities.as_ref(), name)
    }

    /// Returns the id of the camera's player. Under Iris, `current_player` takes precedence over `player`.
    pub fn get_current_player_id(&self, loader: Loader) -> i32 {
        match self.entities.as_ref().and_then(|ids| ids.get("minecraft:current_player")) {
            Some(id) if loader == Loader::Iris => *id,
            _ => self.get_entity_id("player"),
        }
    }
}

fn get_legacy_id(state: &BlockState) -> Option<i32> {
    state.find_in_table(legacy::LEGACY_IDS)
}

fn get_id_by_name(ids: Option<&FxHashMap<String, i32>>, name: &str) -> i32 {
    ids.map_or(0, |ids| ids.get(&qualify_id(name)).copied().unwrap_or(UNMAPPED))
}

/// Returns each entry of each line `<prefix><value> = entries`, with that value. A repeated key replaces the earlier
/// line.
fn iter_entries<'a, T: std::str::FromStr + Copy>(
    pairs: PropertyPairs<'a>,
    prefix: &str,
) -> impl Iterator<Item = (&'a str, T)> {
    let lines: IndexMap<_, _> =
        pairs.iter().filter_map(|(key, entries)| Some((key.strip_prefix(prefix)?, entries))).collect();
    let lines = lines.into_iter().filter_map(|(key, entries)| Some((key.parse().ok()?, entries)));
    lines.flat_map(|(value, entries)| entries.split_whitespace().map(move |entry| (entry, value)))
}

/// Parses an `entry` of the form `[%][namespace:]name[:property=value]...` into its qualified id and its conditions.
/// The id of a tag is case-insensitive.
fn parse_entry(entry: &str) -> (String, Vec<(String, String)>) {
    let mut parts = entry.trim_start_matches('%').split(':').peekable();
    let first_part = parts.next().unwrap_or_default();
    let id = match parts.next_if(|part| !part.contains('=')) {
        Some(path) => format!("{first_part}:{path}"),
        None => qualify_id(first_part),
    };
    let conditions = parts.filter_map(|part| part.split_once('=')).map(|(key, values)| (key.into(), values.into()));
    (if entry.starts_with('%') { id.to_lowercase() } else { id }, conditions.collect())
}

impl<T: Copy + Default> Rules<T> {
    /// Builds the rules from `entries` in the form that [`parse_entry`] accepts.
    fn new<'a>(entries: impl Iterator<Item = (&'a str, T)>) -> Self {
        let mut rules = Self::default();
        for (entry, value) in entries {
            let (id, conditions) = parse_entry(entry);
            let rule = Rule { conditions, value };
            if entry.starts_with('%') {
                rules.tag_rules.push((id, rule));
            } else {
                rules.block_rules.entry(id).or_default().push(rule);
            }
        }
        rules
    }

    fn get(&self, state: &BlockState, tags: &FxHashMap<String, BlockTag>) -> Option<T> {
        self.find(state, tags, |key, value| state.get_property(key).is_none_or(|actual| actual == value))
    }

    /// Returns the value of the first rule for `state`'s block whose conditions pass `has_property(key, value)`.
    fn find(
        &self,
        state: &BlockState,
        tags: &FxHashMap<String, BlockTag>,
        has_property: impl Fn(&str, &str) -> bool,
    ) -> Option<T> {
        let block_rules = self.block_rules.get(state.name()).into_iter().flatten();
        let tag_rules = self
            .tag_rules
            .iter()
            .filter(|(id, _)| tags.get(id).is_some_and(|tag| tag.contains(state)))
            .map(|(_, rule)| rule);
        let is_satisfied = |(key, values): &(String, String)| values.split(',').any(|value| has_property(key, value));
        block_rules.chain(tag_rules).find(|rule| rule.conditions.iter().all(is_satisfied)).map(|rule| rule.value)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    struct NoTagFiles;

    impl TagSource for NoTagFiles {
        fn read_tag_files(&self, _: &[String]) -> Result<Vec<TagFile>> {
            Ok(Vec::new())
        }
    }

    /// Builds the maps of a pack in which all three files contain `lines`.
    fn build_maps(lines: &[(&str, &str)]) -> IdMaps {
        let pairs: Vec<_> = lines.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
        let mut maps = IdMaps::new(Some(&pairs), Some(&pairs), Some(&pairs));
        for (key, value) in lines {
            for entry in value.split_whitespace().filter(|entry| entry.starts_with('%')) {
                maps.load_tag(key, entry, &NoTagFiles).unwrap();
            }
        }
        maps
    }

    fn get_block_ids<const N: usize>(maps: &IdMaps, states: [&str; N]) -> [i32; N] {
        states.map(|state| maps.get_block_id(&state.parse().unwrap()))
    }

    #[test]
    fn first_matching_entry_takes_precedence() {
        let maps = build_maps(&[
            ("block.9", "wheat:age=6,7 minecraft:tall_grass:half=upper mod:stone"),
            ("block.2", "wheat\tstone:lit=true tall_grass"),
            ("block.x", "dirt"),
        ]);
        assert_eq!(
            get_block_ids(&maps, ["wheat[age=7]", "wheat[age=5]", "stone", "mod:stone", "dirt"]),
            [9, 2, 2, 9, -1]
        );
        assert_eq!(get_block_ids(&maps, ["tall_grass[half=upper]", "tall_grass[half=lower]"]), [9, 2]);
    }

    #[test]
    fn names_take_precedence_over_tags_and_repeated_keys_replace() {
        let maps = build_maps(&[
            ("block.1", "%leaves %minecraft:logs:axis=y %unknown"),
            ("block.2", "stone"),
            ("block.2", "birch_leaves"),
        ]);
        let states = ["oak_leaves", "birch_leaves", "oak_log[axis=y]", "oak_log[axis=x]", "stone"];
        assert_eq!(get_block_ids(&maps, states), [1, 2, 1, -1, -1]);
    }

    #[test]
    fn default_state_id_ignores_the_given_properties() {
        let maps = build_maps(&[
            ("block.1", "lantern:hanging=true furnace:lit=true end_rod:facing=north oak_leaves:distance=1,2"),
            ("block.2", "lantern:hanging=false furnace:lit=false:facing=north end_rod:facing=up oak_leaves:distance=7"),
        ]);
        for state in ["lantern", "furnace[lit=true]", "end_rod", "oak_leaves"] {
            assert_eq!(maps.get_default_state_id(&state.parse().unwrap()), Some(2), "{state}");
        }
        assert_eq!(maps.get_default_state_id(&"stone".parse().unwrap()), None);
    }

    proptest! {
        #![proptest_config(crate::base::testing::create_seeded_config())]

        #[test]
        fn invalid_entries_do_not_affect_later_entries(invalid_entries in "[%:=,aé ]{0,24}") {
            let maps = build_maps(&[("block.1", &invalid_entries), ("block.2", &format!("{invalid_entries} stone"))]);
            prop_assert_eq!(get_block_ids(&maps, ["stone", "dirt"]), [2, -1]);
        }
    }

    #[test]
    fn missing_files_fall_back_to_legacy_ids() {
        let maps = IdMaps::default();
        assert_eq!(
            get_block_ids(&maps, ["water[level=0]", "birch_leaves", "red_stained_glass", "kelp"]),
            [9, 18, 95, -1]
        );
        assert_eq!((maps.get_item_id("torch"), maps.get_entity_id("pig")), (0, 0));
    }

    #[test]
    fn last_item_entry_takes_precedence_and_layer_keys_override_layers() {
        let maps = build_maps(&[("item.1", "torch"), ("item.2", "minecraft:torch"), ("layer.cutout_mipped", "ice")]);
        assert_eq!((maps.get_item_id("torch"), maps.get_item_id("stick"), maps.get_entity_id("torch")), (2, -1, -1));
        assert_eq!(
            ["ice", "stone"].map(|name| maps.get_layer_override(&name.parse().unwrap())),
            [Some(RenderLayer::Cutout), None]
        );
    }
}
