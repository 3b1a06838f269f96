//! The property values of each block's default state: [`is_default_value`].

use super::BlockState;

/// Block patterns, and the `key=value` pairs that override [`COMMON_DEFAULTS`] for those blocks.
const EXCEPTIONS: &[(&str, &str)] = &[
    ("*shulker_box *_bud amethyst_cluster end_rod *lightning_rod", "facing=up"),
    ("hopper", "facing=down"),
    ("observer", "facing=south"),
    ("nether_portal", "axis=x"),
    ("*_mushroom_block mushroom_stem", "north=true east=true south=true west=true"),
    ("fire vine glow_lichen chorus_plant sculk_vein", "up=false down=false"),
    ("water_cauldron powder_snow_cauldron", "level=1"),
    ("light", "level=15"),
    ("structure_block", "mode=load"),
];

/// The defaults other than `false` and `0`. If a key has several values here, no block accepts more than one of them.
const COMMON_DEFAULTS: &str = "attachment=floor axis=y candles=1 delay=1 distance=7 down=true drag=true east=false \
    east=none eggs=1 enabled=true face=wall facing=north flower_amount=1 half=bottom half=lower hinge=left \
    instrument=harp layers=1 leaves=none mode=compare north=false north=none orientation=north_up part=foot pickles=1 \
    sculk_sensor_phase=inactive shape=north_south shape=straight south=false south=none thickness=tip tilt=none \
    trial_spawner_state=inactive type=bottom type=normal type=single up=true vault_state=inactive \
    vertical_direction=up west=false west=none";

/// Returns whether the property `key` has `value` in the default state of the block `block_name`.
pub fn is_default_value(block_name: &str, key: &str, value: &str) -> bool {
    let state = BlockState::new(block_name, []).with_defaults();
    if let Some(default_value) = state.get_property(key) {
        return value == default_value;
    }
    let exceptions = EXCEPTIONS.iter().filter(|(patterns, _)| state.matches_any(patterns)).map(|(_, pairs)| *pairs);
    for pairs in exceptions.chain([COMMON_DEFAULTS]) {
        let default_values: Vec<_> =
            pairs.split_whitespace().filter_map(|pair| pair.strip_prefix(key)?.strip_prefix('=')).collect();
        if !default_values.is_empty() {
            return default_values.contains(&value);
        }
    }
    matches!(value, "false" | "0")
}
