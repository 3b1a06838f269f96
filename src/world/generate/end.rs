//! End islands with obsidian pillars, chorus plants and a purpur tower.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles, ivec2};

use super::Generator;
use super::builder::LevelBuilder;
use super::primitives::{
    Column, get_ellipse_distance, get_falloff, hash_column, iter_columns, map_columns, sample_noise, smoothstep,
    with_height,
};
use crate::minecraft::block::Face;

pub const GENERATOR: Generator = Generator {
    height_range: 16..112,
    has_sky: false,
    camera_position: DVec3::new(0.5, 66.62, 0.5),
    yaw: 184.0,
    pitch: 0.0,
    generate_chunk: |chunk_position| map_columns(chunk_position, generate_column),
    build_structures,
};

/// The center, the radii and the rim height of each island.
const ISLANDS: &[([f32; 2], [f32; 2], f32)] = &[
    ([-14.0, -26.0], [34.0, 46.0], 59.0),
    ([42.0, -44.0], [13.0, 13.0], 66.0),
    ([24.0, -84.0], [9.0, 8.0], 76.0),
    ([70.0, -70.0], [8.0, 9.0], 55.0),
];

/// The center, the radius and the top Y coordinate of each obsidian pillar.
const PILLARS: &[([i32; 2], i32, i32)] =
    &[([-24, -30], 3, 82), ([-13, -50], 3, 90), ([4, -46], 2, 77), ([-36, -48], 2, 86)];

/// Returns the Y coordinates of the bottom and top blocks of the island at `position`, if there is one.
fn compute_island_extent(position: IVec2) -> Option<(i32, i32)> {
    for &(center, radii, rim_height) in ISLANDS {
        let inset = -get_ellipse_distance(position, center, radii) + 2.0 * sample_noise(position, 8.0);
        if inset > 0.0 {
            let top_y = rim_height
                + (2.5 + sample_noise(position, 13.0)) * smoothstep(0.0, 8.0, inset)
                + 3.5 * get_falloff(position, [0.0, 2.0], 12.0);
            let bottom_y = rim_height - inset.powf(0.8) * (1.8 + 0.5 * sample_noise(position, 3.0));
            return Some((bottom_y as i32, top_y as i32));
        }
    }
    None
}

fn generate_column(position: IVec2) -> Column {
    match compute_island_extent(position) {
        Some((bottom_y, top_y)) => Column::new("the_end", "air", bottom_y - 1).with_run("end_stone", top_y),
        None => Column::new("the_end", "air", GENERATOR.height_range.end - 1),
    }
}

fn build_structures(builder: &mut LevelBuilder) {
    let get_surface = |x, z| compute_island_extent(ivec2(x, z)).map(|(_, top_y)| with_height(ivec2(x, z), top_y + 1));
    for &(center, radius, top_y) in PILLARS {
        let center = IVec2::from(center);
        let extent = IVec2::splat(radius);
        for offset in iter_columns(-extent, extent).filter(|offset| offset.length_squared() <= radius * radius + 1) {
            builder.fill_box(with_height(center + offset, 56), with_height(center + offset, top_y), "obsidian");
        }
        builder.stack_blocks(with_height(center, top_y + 1), &["bedrock", "end_rod[facing=up]"]);
    }
    let chorus_positions = [(-9, -12), (8, -15), (12, -24), (-15, -18), (-4, -27), (35, -38), (24, -84)];
    for base in chorus_positions.into_iter().filter_map(|(x, z)| get_surface(x, z)) {
        build_chorus_plant(builder, base, 3);
    }
    for base in [(-3, -9), (4, -10), (-1, -19), (5, -21)].into_iter().filter_map(|(x, z)| get_surface(x, z)) {
        builder.stack_blocks(base, &["purpur_pillar[axis=y]", "end_rod[facing=up]"]);
    }

    // Each floor of the tower is wider than the floor below.
    for (radius, y) in [(2, 68), (3, 73), (4, 78)] {
        let to_world = |x: i32, y, z: i32| IVec3::new(43 + x, y, -45 + z);
        builder.fill_box(to_world(-radius, y - 1, -radius), to_world(radius, y + 3, radius), "end_stone_bricks");
        builder.fill_box(to_world(-radius, y + 1, 0), to_world(radius, y + 2, 0), "purple_stained_glass");
        builder.fill_box(to_world(0, y + 1, -radius), to_world(0, y + 2, radius), "purple_stained_glass");
        let roof_min = to_world(-radius - 1, y + 4, -radius - 1);
        builder.fill_box(roof_min, to_world(radius + 1, y + 4, radius + 1), "purpur_block");
        for (x, z) in [(-1, -1), (-1, 1), (1, -1), (1, 1)] {
            let pillar_base = to_world(x * radius, y, z * radius);
            builder.fill_box(pillar_base, to_world(x * radius, y + 3, z * radius), "purpur_pillar[axis=y]");
            builder.set_block(to_world(x * (radius + 1), y + 5, z * (radius + 1)), "end_rod[facing=up]");
        }
    }
}

/// Builds a chorus plant at `base` recursively. `remaining_depth` limits how often the stem branches.
fn build_chorus_plant(builder: &mut LevelBuilder, base: IVec3, remaining_depth: i32) {
    let random = hash_column(base.xz(), base.y);
    let tip = base + IVec3::Y * (1 + (random * 2.0) as i32);
    builder.fill_connected(base, tip, "chorus_plant");
    if remaining_depth <= 0 {
        builder.set_block(tip, "chorus_flower[age=5]");
        return;
    }
    let side = Face::HORIZONTAL[(random * 64.0) as usize % Face::HORIZONTAL.len()];
    for (side, remaining_depth) in [(side, remaining_depth - 2), (side.to_opposite(), remaining_depth - 3)] {
        builder.fill_connected(tip + side.to_offset(), tip + side.to_offset(), "chorus_plant");
        build_chorus_plant(builder, tip + side.to_offset() * 2, remaining_depth);
    }
}
