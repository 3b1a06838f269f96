//! The block ids for a pack that has no `block.properties`.

use crate::minecraft::block::{SMALL_FLOWERS, TALL_FLOWERS};

/// Block patterns, and the numeric id from before 1.13 that the loaders still assign to them.
pub const LEGACY_IDS: &[(&str, i32)] = &[
    ("stone granite diorite andesite", 1),
    ("grass_block", 2),
    ("cobblestone", 4),
    ("water", 9),
    ("lava", 11),
    ("sand", 12),
    ("*_leaves", 18),
    ("sandstone", 24),
    ("short_grass seagrass sweet_berry_bush fern", 31),
    ("*_wool", 35),
    (SMALL_FLOWERS, 37),
    ("gold_block", 41),
    ("iron_block", 42),
    ("torch", 50),
    ("fire", 51),
    ("diamond_block", 57),
    ("wheat carrots potatoes", 59),
    ("redstone_torch", 76),
    ("ice", 79),
    ("glowstone", 89),
    ("*_stained_glass", 95),
    ("lily_pad", 111),
    ("redstone_lamp", 124),
    ("*_stained_glass_pane", 160),
    (TALL_FLOWERS, 175),
    ("tall_grass large_fern tall_seagrass", 175),
];
