//! A ledge over a sea of lava, with a portal, a fortress bridge and forests of fungus.

use glam::{DVec3, FloatExt, IVec2, ivec2};

use super::Generator;
use super::builder::LevelBuilder;
use super::primitives::{
    Column, LAVA, choose_weighted, get_ellipse_distance, get_falloff, hash_column, map_columns, sample_noise,
    smoothstep, with_height,
};
use super::trees::Tree;

pub const GENERATOR: Generator = Generator {
    height_range: 16..80,
    has_sky: false,
    camera_position: DVec3::new(0.5, 40.62, 0.5),
    yaw: 178.0,
    pitch: 4.0,
    generate_chunk: |chunk_position| map_columns(chunk_position, generate_column),
    build_structures,
};

const LAVA_LEVEL: i32 = 31;
const FIRE: &str = "fire[age=0,east=false,north=false,south=false,up=false,west=false]";

/// Returns the Y coordinates of the top floor block and the bottom ceiling block. They are equal inside the pillars
/// and the outer walls.
fn compute_floor_and_ceiling(position: IVec2) -> (i32, i32) {
    let shore_distance =
        get_ellipse_distance(position, [3.0, -38.0], [17.0, 29.0]) + 3.0 * sample_noise(position, 12.0);
    let land_height = 28.0
        + 6.0 * smoothstep(-4.0, 5.0, shore_distance)
        + (5.0 + 4.0 * sample_noise(position, 21.0)) * smoothstep(5.0, 30.0, shore_distance);
    let floor = land_height.lerp(38.9, get_falloff(position, [0.0, 2.0], 13.0));
    let ceiling = 61.0 + 5.0 * sample_noise(position, 17.0) + 1.5 * sample_noise(position, 5.0);
    let pillar_weight = get_falloff(position, [-19.0, -52.0], 13.0) + get_falloff(position, [31.0, -33.0], 12.0);
    let wall_weight = smoothstep(45.0, 95.0, position.as_vec2().distance([0.0, -25.0].into()))
        * (0.9 + 0.5 * sample_noise(position, 26.0));
    let solid_weight = pillar_weight + wall_weight;
    let blend_toward_middle = |height: f32| height.lerp(48.0, (solid_weight * 1.25).min(1.0)) as i32;
    (blend_toward_middle(floor), blend_toward_middle(ceiling))
}

/// Returns the type of fungus in the forest that contains `position`, or `None` outside the forests.
fn find_forest_type(position: IVec2) -> Option<Tree> {
    let is_inside =
        |center, radii| get_ellipse_distance(position, center, radii) + 3.0 * sample_noise(position, 4.0) < 0.0;
    if is_inside([-26.0, -26.0], [17.0, 22.0]) {
        Some(Tree::Crimson)
    } else if is_inside([26.0, -17.0], [11.0, 12.0]) {
        Some(Tree::Warped)
    } else {
        None
    }
}

fn generate_column(position: IVec2) -> Column {
    let (floor, ceiling) = compute_floor_and_ceiling(position);
    let random = hash_column(position, 0);
    let patch_noise = sample_noise(position, 4.5);
    let (biome, soil, decorations): (_, _, &[(f32, &[_])]) = match find_forest_type(position) {
        Some(Tree::Crimson) => ("crimson_forest", "crimson_nylium", &[(0.2, &["crimson_roots"])]),
        Some(_) => ("warped_forest", "warped_nylium", &[(0.2, &["warped_roots"])]),
        None if floor <= LAVA_LEVEL + 1 && patch_noise > -0.2 => ("nether_wastes", "magma_block", &[]),
        None if patch_noise < -0.7 => ("nether_wastes", "soul_sand", &[]),
        None if random > 0.97 => ("nether_wastes", "nether_quartz_ore", &[]),
        None => ("nether_wastes", "netherrack", &[(0.012, &[FIRE])]),
    };
    let mut column = Column::new(biome, "netherrack", floor - 1).with_blocks(&[soil]).with_run(LAVA, LAVA_LEVEL);
    if floor >= LAVA_LEVEL && ceiling > floor + 2 && position.length_squared() > 16 {
        column = column.with_blocks(choose_weighted(random, decorations).unwrap_or_default());
    }
    let glowstone_thickness = if ceiling > floor + 12 {
        let cluster_noise = sample_noise(position, 5.5).min(sample_noise(position, 16.0) + 0.6);
        ((cluster_noise - 0.8) * (10.0 + 30.0 * random)).ceil().max(0.0)
    } else {
        0.0
    };
    column
        .with_run("air", ceiling - 1 - glowstone_thickness as i32)
        .with_run("glowstone", ceiling - 1)
        .with_run("netherrack", GENERATOR.height_range.end - 1)
}

fn build_structures(builder: &mut LevelBuilder) {
    let get_surface = |position: IVec2| with_height(position, compute_floor_and_ceiling(position).0 + 1);
    builder.fill_box([-13, 30, -14], [-8, 35, -11], "basalt[axis=y]");
    builder.fill_box([-12, 36, -13], [-9, 40, -13], "obsidian");
    builder.fill_box([-11, 37, -13], [-10, 39, -13], "nether_portal[axis=x]");

    builder.fill_box([-30, 41, -44], [40, 42, -41], "nether_bricks");
    for x in (-18..36).step_by(12) {
        builder.fill_box([x, 26, -44], [x + 1, 43, -41], "nether_bricks");
        builder.fill_box([x - 1, 39, -44], [x + 2, 40, -41], "nether_bricks");
        builder.fill_box([x - 3, 40, -44], [x + 4, 40, -41], "nether_bricks");
        builder.stack_blocks([x, 43, -41], &["netherrack", FIRE]);
    }
    for position in [ivec2(12, -29), ivec2(-4, -56)] {
        let (_, ceiling) = compute_floor_and_ceiling(position);
        builder.fill_box(with_height(position, LAVA_LEVEL + 1), with_height(position, ceiling), "lava[level=8]");
    }
    for position in builder.iter_jittered_grid(7).filter(|position| position.length_squared() > 500) {
        if let Some(tree) = find_forest_type(position)
            && (LAVA_LEVEL + 1..42).contains(&get_surface(position).y)
        {
            tree.build(builder, get_surface(position));
        }
    }
}
