//! A cavern without sky light, with a lava lake, ore veins and a walkway.

use glam::{DVec3, IVec2, ivec2};

use super::Generator;
use super::builder::{HANGING_LANTERN, LevelBuilder};
use super::primitives::{
    Column, LAVA, WATER, choose_weighted, get_ellipse_distance, get_falloff, hash_column, map_columns, sample_noise,
    smoothstep, with_height,
};

pub const GENERATOR: Generator = Generator {
    height_range: 0..48,
    has_sky: false,
    camera_position: DVec3::new(0.5, 17.62, 0.5),
    yaw: 176.0,
    pitch: 6.0,
    generate_chunk: |chunk_position| map_columns(chunk_position, generate_column),
    build_structures,
};

/// The Y coordinate of the top block of the lava lake and of the water pool.
const FLUID_LEVEL: i32 = 11;
const ORES: &[&str] = &[
    "coal_ore",
    "iron_ore",
    "gold_ore",
    "diamond_ore",
    "copper_ore",
    "redstone_ore[lit=false]",
    "lapis_ore",
    "emerald_ore",
];

/// Returns the Y coordinates of the top floor block and the bottom ceiling block. They are equal inside the walls.
fn compute_floor_and_ceiling(position: IVec2) -> (i32, i32) {
    let wall_distance = get_ellipse_distance(position, [0.0, -13.0], [19.0, 23.0]) + 2.5 * sample_noise(position, 7.0);
    let openness = smoothstep(1.0, -7.0, wall_distance)
        * (1.0 - get_falloff(position, [-9.0, -21.0], 4.5))
        * (1.0 - get_falloff(position, [12.0, -14.0], 4.0));
    let basin_depth = 4.5 * get_falloff(position, [3.0, -17.0], 14.0) + 4.0 * get_falloff(position, [-9.0, -8.0], 6.5);
    let floor = 13.4 + 0.8 * sample_noise(position, 5.0) - basin_depth + 2.4 * get_falloff(position, [0.0, 2.0], 8.0);
    let ceiling = 25.0 + 2.0 * sample_noise(position, 6.0) - 5.0 * hash_column(position, 1).powi(24);
    let apply_openness = |height: f32| (18.0 + (height - 18.0) * openness) as i32;
    (apply_openness(floor), apply_openness(ceiling))
}

/// Returns the rock at `position` and `y`: stone, with ore veins and patches of deepslate and andesite.
fn choose_rock(position: IVec2, y: i32) -> &'static str {
    let sheared = position + ivec2(y * 2, -y);
    match sample_noise(sheared, 2.6) {
        vein_noise if vein_noise > 0.66 => {
            ORES[(hash_column(sheared.div_euclid(IVec2::splat(6)), 0) * ORES.len() as f32) as usize]
        }
        _ if y <= FLUID_LEVEL + 1 => "deepslate[axis=y]",
        _ if sample_noise(sheared, 8.0) > 0.3 => "andesite",
        _ => "stone",
    }
}

fn generate_column(position: IVec2) -> Column {
    let (floor, ceiling) = compute_floor_and_ceiling(position);
    let max_y = GENERATOR.height_range.end - 1;
    let create_stone_column = |top_y| Column::new("dripstone_caves", "stone", top_y);
    if position.abs().max_element() > 48 {
        return create_stone_column(max_y);
    }
    let append_rock = |column: Column, top_y| {
        (column.get_top_y() + 1..=top_y).fold(column, |column, y| column.with_blocks(&[choose_rock(position, y)]))
    };
    let is_near_pool = get_falloff(position, [-9.0, -8.0], 7.0) > 0.0;
    let random = hash_column(position, 0);
    let mut column = append_rock(create_stone_column(FLUID_LEVEL - 5), floor - 1).with_blocks(&[if is_near_pool {
        "moss_block"
    } else {
        choose_rock(position, floor)
    }]);
    if floor < FLUID_LEVEL {
        column = column.with_run(if is_near_pool { WATER } else { LAVA }, FLUID_LEVEL);
    } else if is_near_pool && ceiling > floor + 2 {
        let plant = choose_weighted(random, &[(0.25, &["short_grass"][..]), (0.08, &["red_mushroom"])]);
        column = column.with_blocks(plant.unwrap_or_default());
    }
    if is_near_pool && random > 0.9 && ceiling > floor + 6 {
        let vine =
            ["cave_vines[age=25,berries=true]", "cave_vines_plant[berries=false]", "cave_vines_plant[berries=true]"];
        column = column.with_run("air", ceiling - 4).with_blocks(&vine);
    }
    append_rock(column.with_run("air", ceiling - 1), 28).with_run("stone", max_y)
}

fn build_structures(builder: &mut LevelBuilder) {
    let get_surface = |x, z| with_height(ivec2(x, z), compute_floor_and_ceiling(ivec2(x, z)).0 + 1);
    for (x, z) in
        [(-3, -5), (5, -6), (12, -9), (-7, -14), (-13, -16), (11, -19), (-8, -29), (-2, -30), (4, -30), (10, -28)]
    {
        builder.set_block(get_surface(x, z), "torch");
    }
    for (x, z) in [(8, -9), (9, -10), (9, -8)] {
        builder.stack_blocks(get_surface(x, z), &["amethyst_block", "amethyst_cluster[facing=up,waterlogged=false]"]);
    }

    // A walkway on timber frames crosses the far end.
    builder.fill_box([-14, 15, -26], [14, 15, -24], "oak_planks");
    builder.fill_connected([-12, 16, -24], [12, 16, -24], "oak_fence");
    for x in [-5, 1, 7] {
        builder.fill_box([x, 8, -24], [x, 19, -24], "oak_log[axis=y]");
        builder.set_block([x + 3, 19, -24], HANGING_LANTERN);
        builder.set_block([x, 18, -23], "wall_torch[facing=south]");
    }
    builder.fill_box([-14, 20, -24], [14, 20, -24], "oak_log[axis=x]");
    builder.fill_box([6, FLUID_LEVEL + 1, -19], [6, 28, -19], "lava[level=8]");
}
