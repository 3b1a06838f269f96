//! A block's name and properties: [`BlockState`].

mod default_state;
mod face;
mod layer;
mod properties;
pub mod renames;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use default_state::is_default_value;
pub use face::{Face, FaceSet};
pub use layer::RenderLayer;
pub use properties::{BlockProperties, BlockShape, FluidState, FluidType, RandomOffset, Tint};

use super::resource_location::{qualify_id, split_id};

/// Patterns for [`BlockState::matches_any`].
pub const SMALL_FLOWERS: &str = "dandelion poppy blue_orchid allium azure_bluet red_tulip orange_tulip white_tulip \
                                 pink_tulip oxeye_daisy cornflower lily_of_the_valley wither_rose torchflower";
pub const TALL_FLOWERS: &str = "sunflower lilac rose_bush peony pitcher_plant";

/// Block patterns, and the properties that [`BlockState::with_defaults`] adds to those blocks.
const DEFAULT_PROPERTIES: &[(&str, &str)] = &[
    ("water lava", "level=0"),
    ("grass_block podzol mycelium", "snowy=false"),
    ("*_log *_wood *_hyphae *crimson_stem *warped_stem *_pillar", "axis=y"),
    ("*redstone_ore redstone_lamp *furnace smoker *candle *candle_cake *_bulb", "lit=false"),
    ("redstone_*torch *campfire", "lit=true"),
    ("cave_vines*", "berries=false"),
    (TALL_FLOWERS, "half=lower"),
    ("tall_grass large_fern tall_seagrass small_dripleaf *_door", "half=lower"),
    ("wheat carrots potatoes beetroots nether_wart sweet_berry_bush", "age=0"),
    ("*_slab", "type=bottom,waterlogged=false"),
    ("*_stairs", "facing=north,half=bottom,shape=straight,waterlogged=false"),
    ("*_wall", "up=true"),
    ("*_coral *_fan sea_pickle conduit", "waterlogged=true"),
    ("snow", "layers=1"),
    ("farmland", "moisture=0"),
];

/// A block in one state, such as `minecraft:oak_log[axis=y]`. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockState {
    name: Arc<str>,
    /// Sorted by key.
    properties: Arc<[(Box<str>, Box<str>)]>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a block state such as `minecraft:oak_log[axis=y]`")]
pub struct ParseBlockStateError(String);

impl BlockState {
    /// Creates a state of the block `name`. If a key is repeated in `properties`, its last value takes precedence.
    pub fn new<'a>(name: &str, properties: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let sorted_properties: BTreeMap<_, _> = properties.into_iter().collect();
        let properties = sorted_properties.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        Self { name: qualify_id(name).into(), properties }
    }

    /// Returns the block's id with its namespace, such as `minecraft:oak_log`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the block's id without its namespace, such as `oak_log`.
    pub fn get_path(&self) -> &str {
        split_id(&self.name).1
    }

    pub fn iter_properties(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties.iter().map(|(key, value)| (&**key, &**value))
    }

    pub fn get_property(&self, key: &str) -> Option<&str> {
        self.iter_properties().find(|(other_key, _)| *other_key == key).map(|(_, value)| value)
    }

    /// Returns this state with the properties in `changes` added or replaced.
    pub fn with_properties<'a>(&'a self, changes: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self::new(&self.name, self.iter_properties().chain(changes))
    }

    /// Returns this state with the game's default for each missing property that shader packs or lighting depend on.
    pub fn with_defaults(self) -> Self {
        let Some(defaults) = self.find_in_table(DEFAULT_PROPERTIES) else { return self };
        let defaults = defaults.split(',').filter_map(|pair| pair.split_once('='));
        Self::new(&self.name, defaults.chain(self.iter_properties()))
    }

    /// Returns whether [`Self::get_path`] matches any of the space-separated `patterns`. Each may have one `*`.
    pub fn matches_any(&self, patterns: &str) -> bool {
        let path = self.get_path();
        patterns.split_ascii_whitespace().any(|pattern| match pattern.split_once('*') {
            Some((prefix, suffix)) => path.strip_prefix(prefix).is_some_and(|rest| rest.ends_with(suffix)),
            None => pattern == path,
        })
    }

    /// Returns the value in the first row of `table` whose patterns [match](Self::matches_any) this block.
    pub fn find_in_table<T: Copy>(&self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(patterns, _)| self.matches_any(patterns)).map(|(_, value)| *value)
    }
}

impl Default for BlockState {
    fn default() -> Self {
        Self::new("air", [])
    }
}

impl FromStr for BlockState {
    type Err = ParseBlockStateError;

    fn from_str(text: &str) -> Result<Self, ParseBlockStateError> {
        parse_block_state(text).ok_or_else(|| ParseBlockStateError(text.to_owned()))
    }
}

fn parse_block_state(text: &str) -> Option<BlockState> {
    let (name, property_list) = match text.split_once('[') {
        Some((name, rest)) => (name, rest.strip_suffix(']')?),
        None => (text, ""),
    };
    let pairs: Vec<_> = property_list.split_terminator(',').map(|pair| pair.split_once('=')).collect::<Option<_>>()?;
    if !pairs.iter().chain([&split_id(name)]).all(|(left, right)| is_identifier(left) && is_identifier(right)) {
        return None;
    }
    Some(BlockState::new(name, pairs))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'..=b'/'))
}

impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<_> = self.iter_properties().map(|(key, value)| format!("{key}={value}")).collect();
        if pairs.is_empty() { f.write_str(&self.name) } else { write!(f, "{}[{}]", self.name, pairs.join(",")) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn parsing_adds_the_namespace_and_sorts_properties() {
        let state: BlockState = "oak_stairs[half=top,facing=east]".parse().unwrap();
        assert_eq!(state.to_string(), "minecraft:oak_stairs[facing=east,half=top]");
        assert_eq!((state.get_property("half"), state.get_property("shape")), (Some("top"), None));
        assert!(
            state.matches_any("stone *_stairs")
                && state.matches_any("oak_*")
                && !state.matches_any("oak stairs oak_s*_stairs")
        );
    }

    #[test]
    fn malformed_states_are_rejected() {
        for text in ["", "stone[", "stone[a]", "stone[a=]", "Stone", "a:b:c", "stone[a=b]c"] {
            assert_eq!(text.parse::<BlockState>(), Err(ParseBlockStateError(text.to_owned())));
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::create_seeded_config())]

        #[test]
        fn parsed_states_round_trip_through_display(text in r"[ab:é]{1,3}(\[([ab]=[ab=]?,?){0,3}\]?)?") {
            if let Ok(state) = text.parse::<BlockState>() {
                prop_assert_eq!(state.to_string().parse(), Ok(state));
            }
        }
    }
}
