//! A flat platform with shelves of sample blocks, and space in front of them for all non-terrain geometry.

use glam::{DVec3, IVec2, ivec3};

use super::Generator;
use super::builder::{LANTERN, LevelBuilder, format_slab, format_stairs};
use super::primitives::{
    Column, GRASS, WATER, choose_weighted, hash_column, map_columns, sample_noise, smoothstep, with_height,
};
use super::trees::Tree;

pub const GENERATOR: Generator = Generator {
    height_range: 0..128,
    has_sky: true,
    camera_position: DVec3::new(0.5, 67.6, 8.5),
    yaw: 180.0,
    pitch: 11.0,
    generate_chunk: |chunk_position| map_columns(chunk_position, generate_column),
    build_structures,
};

/// The Y coordinate of the blocks directly above the platform.
const BASE_Y: i32 = 64;

/// The space-separated states on each shelf, from left to right. The shelves are ordered from front to back.
const SHELVES: [&str; 3] = [
    "iron_block gold_block copper_block diamond_block emerald_block amethyst_block quartz_block obsidian ice \
     glowstone sea_lantern redstone_lamp[lit=true] magma_block",
    "coal_ore iron_ore copper_ore gold_ore redstone_ore[lit=false] lapis_ore emerald_ore diamond_ore cobblestone \
     mossy_cobblestone bricks prismarine_bricks purpur_block",
    "oak_log[axis=y] birch_log[axis=y] spruce_log[axis=z] oak_planks bookshelf hay_block[axis=y] pumpkin \
     grass_block[snowy=false] sand white_wool red_wool blue_wool \
     oak_leaves[distance=7,persistent=true,waterlogged=false]",
];

fn is_on_platform(position: IVec2) -> bool {
    position.x.abs() <= 12 && (-10..=10).contains(&position.y)
}

fn generate_column(position: IVec2) -> Column {
    let hill_height = (4.0 + 4.0 * sample_noise(position, 30.0)) * smoothstep(30.0, 110.0, position.as_vec2().length());
    let top_y = BASE_Y - 1 + hill_height as i32;
    let soil = Column::new("plains", "stone", top_y - 4).with_run("dirt", top_y - 1);
    if is_on_platform(position) {
        let tile = if (position.x + position.y) % 2 == 0 { "smooth_stone" } else { "polished_andesite" };
        return soil.with_blocks(&[tile]);
    }
    let column = soil.with_blocks(&[GRASS]);
    if position.length_squared() >= 1600 {
        return column;
    }
    let plants: [(f32, &[_]); _] = [(0.2, &["short_grass"]), (0.02, &["poppy"]), (0.02, &["dandelion"])];
    column.with_blocks(choose_weighted(hash_column(position, 0), &plants).unwrap_or_default())
}

fn build_structures(builder: &mut LevelBuilder) {
    builder.fill_box([-7, BASE_Y, -9], [7, BASE_Y + 4, -9], "stone_bricks");
    builder.fill_box([-7, BASE_Y + 5, -9], [7, BASE_Y + 5, -9], &format_slab("spruce", "bottom"));
    for x in [-6, -2, 2, 6] {
        builder.set_block([x, BASE_Y + 4, -8], "wall_torch[facing=south]");
    }
    for (shelf, row) in SHELVES.iter().zip(0..) {
        builder.fill_box([-6, BASE_Y, -6 - row], [6, BASE_Y + row, -6 - row], "stone_bricks");
        for (state, x) in shelf.split(' ').zip(-6..) {
            builder.set_block([x, BASE_Y + row + 1, -6 - row], state);
        }
    }
    builder.fill_box([-6, BASE_Y, -5], [6, BASE_Y, -5], &format_stairs("oak", "north", "bottom"));

    // The left side has a pool, with a beacon behind it.
    builder.fill_box([-11, BASE_Y - 3, -3], [-5, BASE_Y - 1, 3], "prismarine_bricks");
    builder.fill_box([-10, BASE_Y - 2, -2], [-6, BASE_Y - 1, 2], WATER);
    builder.set_block([-8, BASE_Y - 3, 0], "sea_lantern");
    builder.set_block([-9, BASE_Y, -1], "lily_pad");
    builder.fill_box([-11, BASE_Y, -8], [-9, BASE_Y, -6], "iron_block");
    builder.set_block([-10, BASE_Y + 1, -7], "beacon");

    // The right side has a stained glass wall, which casts colored shadows, and a row of flowers.
    for (color, z) in
        ["red_stained_", "orange_stained_", "yellow_stained_", "lime_stained_", "blue_stained_", ""].iter().zip(-5..)
    {
        builder.fill_box([9, BASE_Y, z], [9, BASE_Y + 2, z], &format!("{color}glass"));
    }
    for (flower, x) in ["poppy", "cornflower", "oxeye_daisy", "short_grass"].iter().zip(5..) {
        builder.stack_blocks([x, BASE_Y - 1, 2], &[GRASS, flower]);
    }
    builder.add_lamp_post([8, BASE_Y, -7], 2, LANTERN);

    builder.set_block([-3, BASE_Y, 3], "chest[facing=south,type=single,waterlogged=false]");
    builder.set_block([0, BASE_Y, 4], "oak_planks");
    builder.fill_connected([-5, BASE_Y, 0], [-5, BASE_Y, 0], "oak_fence");

    for (tree, x, z) in [(Tree::GreatOak, 17, -14), (Tree::Birch, -16, -12), (Tree::Spruce, -21, -19)] {
        tree.build(builder, ivec3(x, BASE_Y, z));
    }
    for position in builder.iter_jittered_grid(9) {
        if position.y < -20 && (1600..4900).contains(&position.length_squared()) {
            let (_, dirt_top_y) = generate_column(position).runs[1];
            let tree = if hash_column(position, 2) < 0.5 { Tree::Oak } else { Tree::Spruce };
            tree.build(builder, with_height(position, dirt_top_y + 2));
        }
    }
}
