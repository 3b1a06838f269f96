//! A lake among forested hills. The camera is on a mound on the south shore, with the morning sun to its right.

use glam::{DVec3, FloatExt, IVec2, ivec2};

use super::builder::LevelBuilder;
use super::primitives::{
    Column, GRASS, SEA_LEVEL, WATER, choose_weighted, get_ellipse_distance, get_falloff, get_polyline_distance,
    hash_column, iter_columns, map_columns, sample_noise, smoothstep, with_height,
};
use super::trees::Tree;
use super::{Generator, farm};
use crate::world::level::SECTION_SIZE;

pub const GENERATOR: Generator = Generator {
    height_range: 0..160,
    has_sky: true,
    camera_position: DVec3::new(0.5, 71.62, 0.5),
    yaw: 172.0,
    pitch: 4.0,
    generate_chunk,
    build_structures,
};

/// The polyline of the dirt path, from the camera's mound past the house to the pier.
const PATH: &[[f32; 2]] = &[
    [-3.0, 6.0],
    [-2.0, -4.0],
    [-5.0, -9.0],
    [-8.0, -15.0],
    [-10.0, -20.0],
    [-16.0, -22.0],
    [-9.0, -22.0],
    [-7.0, -25.0],
];

/// The center, the radius and the height of each mountain.
const PEAKS: &[([f32; 2], f32, f32)] = &[
    ([-34.0, -104.0], 44.0, 29.0),
    ([-76.0, -80.0], 42.0, 16.0),
    ([52.0, -100.0], 38.0, 17.0),
    ([0.0, -120.0], 32.0, 9.0),
];

/// The trees at fixed positions in the clearing in front of the camera, where no random trees are generated.
const FIXED_TREES: &[(Tree, [i32; 2])] = &[
    (Tree::GreatOak, [22, -16]),
    (Tree::Birch, [27, -27]),
    (Tree::Birch, [-27, -19]),
    (Tree::Birch, [7, -2]),
    (Tree::GreatOak, [-28, -30]),
    (Tree::Birch, [-12, -39]),
    (Tree::Spruce, [-21, -40]),
    (Tree::Oak, [14, -46]),
];

const TALL_GRASS: &[&str] = &["tall_grass[half=lower]", "tall_grass[half=upper]"];
const FLOWERS: &[&str] = &["poppy", "dandelion", "oxeye_daisy", "cornflower", "allium"];

/// Returns the signed distance from `position` to the shore. It is negative in the lake.
fn get_shore_distance(position: IVec2) -> f32 {
    let lake_distance = get_ellipse_distance(position, [9.0, -32.0], [17.0, 20.0]).min(get_ellipse_distance(
        position,
        [9.0, -53.0],
        [20.0, 13.0],
    ));
    let island_inset = -get_ellipse_distance(position, [14.0, -46.0], [3.5, 3.0]) * 1.5;
    (lake_distance + 2.0 * sample_noise(position, 11.0)).max(island_inset)
}

fn compute_elevation(position: IVec2) -> f32 {
    let shore_distance = get_shore_distance(position);
    if shore_distance < 0.0 {
        return SEA_LEVEL as f32 + 0.6 - 7.0 * smoothstep(1.5, -15.0, shore_distance) + shore_distance.max(-2.0) * 0.3;
    }
    let bank_height = 0.6 + 1.6 * smoothstep(0.0, 5.0, shore_distance);
    let hill_height = (6.0 + 4.0 * sample_noise(position, 42.0) + 1.8 * sample_noise(position, 15.0))
        * smoothstep(6.0, 56.0, shore_distance);
    // A ring of raised terrain hides the boundary of the generated chunks.
    let ring_height = 6.0 * smoothstep(70.0, 120.0, position.as_vec2().length());
    let peak_height: f32 =
        PEAKS.iter().map(|&(center, radius, height)| height * get_falloff(position, center, radius)).sum();
    let ridge_noise = if peak_height > 0.0 {
        0.36 * (0.5 - sample_noise(position, 19.0).abs()) + 0.09 * sample_noise(position, 6.0)
    } else {
        0.0
    };
    let base_elevation = SEA_LEVEL as f32
        + bank_height
        + hill_height
        + (ring_height + peak_height * (1.0 + ridge_noise)) * smoothstep(0.0, 30.0, shore_distance);
    let elevation_with_mound = base_elevation.lerp(69.9, get_falloff(position, [0.0, 3.0], 19.0));
    let farm_weight = smoothstep(14.0, 0.0, farm::get_distance(position)) * smoothstep(0.0, 2.5, shore_distance);
    elevation_with_mound.lerp(farm::GROUND_Y as f32 + 0.5, farm_weight)
}

fn compute_top_y(position: IVec2) -> i32 {
    compute_elevation(position) as i32
}

/// Returns whether the terrain at `position` is too high or too steep for soil.
fn is_rocky(position: IVec2, get_elevation: impl Fn(IVec2) -> f32) -> bool {
    let elevation = get_elevation(position);
    let compute_slope = || {
        let differences = [IVec2::X, IVec2::Y].map(|offset| get_elevation(position + offset) - elevation);
        differences.map(f32::abs).iter().sum::<f32>()
    };
    elevation > 70.0 && elevation + 12.0 * compute_slope() + 4.0 * sample_noise(position, 9.0) > 94.0
}

fn generate_chunk(chunk_position: IVec2) -> Vec<Column> {
    let origin = chunk_position * SECTION_SIZE;
    // Slopes are forward differences, which read each elevation three times, so the elevations are cached.
    let elevations: Vec<_> = iter_columns(origin, origin + SECTION_SIZE).map(compute_elevation).collect();
    let get_elevation = |position: IVec2| elevations[(position - origin).dot(ivec2(1, SECTION_SIZE + 1)) as usize];
    map_columns(chunk_position, |position| generate_column(position, get_elevation))
}

fn generate_column(position: IVec2, get_elevation: impl Fn(IVec2) -> f32) -> Column {
    let elevation = get_elevation(position);
    let top_y = elevation as i32;
    let biome = if top_y > 80 {
        "taiga"
    } else if get_shore_distance(position) > 22.0 && position.length_squared() > 900 {
        "forest"
    } else {
        "plains"
    };
    let create_stone_column = |top_y| Column::new(biome, "stone", top_y);
    if is_rocky(position, get_elevation) {
        return match sample_noise(position, 7.0) {
            noise if elevation + 3.0 * noise > 96.0 => create_stone_column(top_y - 2).with_run("snow_block", top_y),
            noise if noise > 0.35 => create_stone_column(top_y - 3).with_run("andesite", top_y),
            _ => create_stone_column(top_y),
        };
    }
    let soil = create_stone_column(top_y - 4).with_run("dirt", top_y - 1);
    let random = hash_column(position, 0);
    let sample_patch_noise = || sample_noise(position, 6.5);
    if top_y < SEA_LEVEL {
        let depth = SEA_LEVEL - top_y;
        let sediment = choose_weighted(sample_patch_noise(), &[(-0.35, "gravel"), (1.05, "sand")]).unwrap_or("clay");
        let mut column = soil.with_blocks(&[sediment]);
        if depth > 1 && random > 0.9 {
            column = column.with_blocks(&["seagrass"]);
        }
        column = column.with_run(WATER, SEA_LEVEL);
        if depth <= 3 && random < 0.3 * sample_noise(position, 8.0) - 0.02 {
            column = column.with_blocks(&["lily_pad"]);
        }
        return column;
    }
    if get_polyline_distance(position, PATH) < 0.7 + 0.5 * random {
        return soil.with_blocks(&["dirt_path"]);
    }
    if top_y == SEA_LEVEL {
        let beach = soil.with_blocks(&[if sample_patch_noise() < -0.5 { "gravel" } else { "sand" }]);
        let is_next_to_water = || {
            [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].iter().any(|&offset| compute_top_y(position + offset) < top_y)
        };
        if sample_patch_noise() > 0.2 && random < 0.6 && farm::get_distance(position) > 5.0 && is_next_to_water() {
            return beach.with_run("sugar_cane[age=0]", top_y + 2 + i32::from(random < 0.25));
        }
        return beach;
    }
    soil.with_blocks(&[GRASS]).with_blocks(choose_plant(position, random, biome))
}

/// Returns the blocks of the plant on the grass at `position`. Plants are dense only near the camera.
fn choose_plant(position: IVec2, random: f32, biome: &str) -> &'static [&'static str] {
    let density = 0.05 + 0.95 * get_falloff(position, [0.0, -10.0], 62.0);
    if random >= density || farm::get_distance(position) <= 0.0 || position.length_squared() <= 5 {
        return &[];
    }
    let flower_noise = sample_noise(position, 5.0) * 0.5 + 0.5 + 0.3 * hash_column(position, 2);
    let flower_index = (flower_noise * 6.0) as usize % FLOWERS.len();
    let tall_plant_weight = if position.length_squared() > 150 { 1.0 } else { 0.0 };
    let choices: [(f32, &[_]); _] = [
        (0.3, if biome == "taiga" { &["fern"] } else { &["short_grass"] }),
        (0.1 + 0.12 * sample_noise(position, 10.0).max(-0.6), &FLOWERS[flower_index..=flower_index]),
        (0.04 * tall_plant_weight, TALL_GRASS),
        (0.008 * tall_plant_weight, &["rose_bush[half=lower]", "rose_bush[half=upper]"]),
        (0.006 * tall_plant_weight, &["lilac[half=lower]", "lilac[half=upper]"]),
    ];
    choose_weighted(random / density, &choices).unwrap_or_default()
}

fn build_structures(builder: &mut LevelBuilder) {
    let get_surface = |position: IVec2| with_height(position, compute_top_y(position) + 1);
    farm::build_structures(builder);
    for position in [ivec2(-2, -9), ivec2(-7, -19)] {
        builder.add_lamp_post(get_surface(position), 2, "torch");
    }
    for &(tree, position) in FIXED_TREES {
        tree.build(builder, get_surface(position.into()));
    }
    for position in builder.iter_jittered_grid(6) {
        if let Some(tree) = choose_tree(position) {
            tree.build(builder, get_surface(position));
        }
    }
}

/// Returns the type of the random tree at `position`, if there is one.
fn choose_tree(position: IVec2) -> Option<Tree> {
    let elevation = compute_elevation(position);
    let is_in_clearing =
        get_ellipse_distance(position, [-2.0, -14.0], [33.0, 30.0]) < 0.0 || get_shore_distance(position) < 4.0;
    // The forest is dense only in front of the camera.
    let density = (0.05 + 0.9 * smoothstep(100.0, 55.0, position.as_vec2().distance([0.0, -62.0].into())))
        * smoothstep(-1.0, -0.2, sample_noise(position, 24.0));
    if is_in_clearing || hash_column(position, 3) > density || is_rocky(position, compute_elevation) {
        return None;
    }
    let spruce_probability = smoothstep(62.0, 77.0, elevation + 5.0 * sample_noise(position, 30.0));
    choose_weighted(
        hash_column(position, 4),
        &[(spruce_probability, Tree::Spruce), (0.3 * (1.0 - spruce_probability), Tree::Birch), (1.0, Tree::Oak)],
    )
}
