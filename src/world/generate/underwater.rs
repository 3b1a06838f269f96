//! A shallow, warm sea, with coral, kelp and a ruin lit by sea lanterns.

use glam::{DVec3, IVec2};

use super::Generator;
use super::builder::LevelBuilder;
use super::primitives::{
    Column, SEA_LEVEL, WATER, get_ellipse_distance, get_falloff, hash_column, map_columns, sample_noise,
};

pub const GENERATOR: Generator = Generator {
    height_range: 0..80,
    has_sky: true,
    camera_position: DVec3::new(0.5, 57.6, 0.5),
    yaw: 190.0,
    pitch: -2.0,
    generate_chunk: |chunk_position| map_columns(chunk_position, generate_column),
    build_structures,
};

/// The block and the plant of each coral type.
const CORALS: &[[&str; 2]] = &[
    ["tube_coral_block", "tube_coral[waterlogged=true]"],
    ["brain_coral_block", "brain_coral[waterlogged=true]"],
    ["horn_coral_block", "horn_coral[waterlogged=true]"],
    ["fire_coral_block", "fire_coral[waterlogged=true]"],
];

fn generate_column(position: IVec2) -> Column {
    let floor = (53.6 + 1.3 * sample_noise(position, 14.0) + 1.5 * get_falloff(position, [0.0, 2.0], 9.0)) as i32;
    let sediment = if sample_noise(position, 9.0) > 0.6 { "gravel" } else { "sand" };
    let sea_bed = Column::new("warm_ocean", "stone", floor - 3).with_run(sediment, floor);
    let random = hash_column(position, 0);
    // Water fog hides distant plants, so their density decreases with the distance from the camera.
    let density = 0.02 + get_falloff(position, [0.0, -8.0], 56.0);
    // The line of sight from the camera to the ruin is kept clear.
    let is_in_sight_line = get_ellipse_distance(position, [1.5, -6.0], [3.0, 11.0]) < 0.0;
    let reef_weight = get_falloff(position, [-5.0, -7.0], 5.0)
        + get_falloff(position, [7.0, -6.0], 4.5)
        + density * (sample_noise(position, 5.0) - 0.4).max(0.0);
    let column = if reef_weight > 0.2 && !is_in_sight_line {
        let coral_index = (hash_column(position.div_euclid(IVec2::splat(2)), 1) * CORALS.len() as f32) as usize;
        let [block, plant] = CORALS[coral_index];
        let coral = sea_bed.with_run(block, floor + 1 + (reef_weight * (1.0 + 2.0 * random)) as i32);
        if hash_column(position, 2) < 0.6 { coral.with_blocks(&[plant]) } else { coral }
    } else if random < 0.07 * density && !is_in_sight_line && position.length_squared() > 30 {
        let stem_top_y = SEA_LEVEL - 2 - (hash_column(position, 2) * 4.0) as i32;
        sea_bed.with_run("kelp_plant", stem_top_y).with_blocks(&["kelp[age=20]"])
    } else if random < 0.13 * density && !is_in_sight_line {
        sea_bed.with_blocks(&["tall_seagrass[half=lower]", "tall_seagrass[half=upper]"])
    } else if random < 0.3 * density {
        sea_bed.with_blocks(&["seagrass"])
    } else {
        sea_bed
    };
    column.with_run(WATER, SEA_LEVEL)
}

fn build_structures(builder: &mut LevelBuilder) {
    builder.fill_box([-2, 51, -17], [6, 54, -12], "prismarine_bricks");
    builder.fill_box([-2, 55, -17], [6, SEA_LEVEL, -12], WATER);
    for (x, z, top_y) in [(-1, -13, 59), (5, -13, 59), (-1, -16, 56), (5, -16, 57)] {
        builder.fill_box([x, 55, z], [x, top_y, z], "prismarine_bricks");
        builder.set_block([x, 57, z], "sea_lantern");
    }
    builder.fill_box([-1, 60, -13], [5, 60, -13], "prismarine_bricks");
    builder.stack_blocks([2, 54, -15], &["sea_lantern", "gold_block"]);
}
