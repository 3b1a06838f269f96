//! Maps block names to those of 1.21.1, the game version that is reported to shader packs: [`upgrade_block_state`].

use super::BlockState;
use crate::minecraft::resource_location::{DEFAULT_NAMESPACE, split_id};

/// The first data version of 1.14, in which `stone_slab` became a new block.
const DATA_VERSION_1_14: i32 = 1901;

/// Converts `state`, which was saved at `data_version`, to 1.21.1. `data_version` is 0 if it is unknown.
pub fn upgrade_block_state(state: BlockState, data_version: i32) -> BlockState {
    let name = match split_id(state.name()) {
        (DEFAULT_NAMESPACE, "grass") => "short_grass",
        (DEFAULT_NAMESPACE, "grass_path") => "dirt_path",
        (DEFAULT_NAMESPACE, "sign") => "oak_sign",
        (DEFAULT_NAMESPACE, "wall_sign") => "oak_wall_sign",
        (DEFAULT_NAMESPACE, "iron_chain") => "chain",
        (DEFAULT_NAMESPACE, "stone_slab") if (1..DATA_VERSION_1_14).contains(&data_version) => "smooth_stone_slab",
        (DEFAULT_NAMESPACE, "cauldron") if state.get_property("level").is_some_and(|level| level != "0") => {
            "water_cauldron"
        }
        (DEFAULT_NAMESPACE, path) if path.ends_with("_wall") => {
            // Before 1.16, the sides of a wall were booleans instead of heights.
            let sides = state.iter_properties().filter(|(key, _)| matches!(*key, "north" | "east" | "south" | "west"));
            return state.with_properties(sides.map(|(side, value)| match value {
                "true" => (side, "low"),
                "false" => (side, "none"),
                _ => (side, value),
            }));
        }
        _ => return state,
    };
    BlockState::new(name, state.iter_properties())
}
