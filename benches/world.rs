//! Measures world loading and meshing: `scripts/bench world [REGION_FILE...]`.
//!
//! It compares the time and the decoded blocks of each region file with prismarine-provider-anvil, and then measures a
//! generated save at two sizes. The directory of a region file must be named after its game version. Each shadebox time
//! is the median of three new processes.

mod common;
#[path = "../tests/worlds/write.rs"]
mod write;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use glam::{IVec2, IVec3, ivec2};
use rayon::prelude::*;
use serde::Deserialize;
use shadebox::minecraft::TerrainSettings;
use shadebox::minecraft::block::BlockState;
use shadebox::scene::{Scene, SceneRequest, World};
use shadebox::world::level::hash_position;

use self::common::{Result, measure_medians, measure_peak_memory, print_table_header, run_command};
use self::write::{Terrain, Version};

/// The distance in chunks from the center of a region to its corners.
const REGION_RADIUS: u32 = 23;
/// The old and the current name of each block that was renamed after the versions of the region files.
const RENAMED_BLOCKS: [(&str, &str); 2] = [("grass", "short_grass"), ("grass_path", "dirt_path")];

/// The output of `prismarine.cjs`.
#[derive(Deserialize)]
struct Baseline {
    seconds: f64,
    blocks: Vec<(IVec3, String)>,
}

fn main() -> Result<()> {
    let arguments = common::get_arguments();
    if let [flag, world_path, x, z, distance] = &arguments[..]
        && flag == "--once"
    {
        let center_chunk = ivec2(x.parse()?, z.parse()?);
        return print_load_times(&create_request(Path::new(world_path), center_chunk, distance.parse()?));
    }
    print_table_header(&["Region", "Size", "Loading", "Meshing", "prismarine, decoding", "Ratio", "Matching blocks"]);
    let mut all_blocks_match = true;
    for region_path in arguments.iter().map(Path::new) {
        all_blocks_match &= compare_region(region_path)?;
    }

    println!();
    print_table_header(&["Generated save", "Loading and meshing", "Peak memory"]);
    let [small_time, small_memory] = measure_generated_save(ivec2(10, 10), 6)?;
    let [large_time, large_memory] = measure_generated_save(ivec2(25, 40), 23)?;
    println!("| 100 chunks | {:.0} ms | {small_memory:.0} MB |", small_time * 1e3);
    println!(
        "| 1,000 chunks | {:.0} ms ({:.1}×) | {large_memory:.0} MB ({:.1}×) |",
        large_time * 1e3,
        large_time / small_time,
        large_memory / small_memory,
    );
    if all_blocks_match { Ok(()) } else { Err("some blocks differ from those that prismarine decodes".into()) }
}

/// Prints the table row of the region at `region_path`. Returns whether all sampled blocks match the baseline.
fn compare_region(region_path: &Path) -> Result<bool> {
    let version = region_path
        .parent()
        .and_then(Path::file_name)
        .ok_or("the directory of a region file must be named after its game version")?;
    let script_path = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/prismarine.cjs");
    let stdout = run_command(Command::new("node").arg(script_path).arg(version).arg(region_path), false)?;
    let baseline: Baseline = serde_json::from_slice(&stdout)?;
    let first_position = baseline.blocks[0].0;
    let center_chunk = (ivec2(first_position.x, first_position.z) >> 9) * 32 + 16;
    let [load_time, mesh_time] =
        measure_load_times(&mut create_load_command(region_path, center_chunk, REGION_RADIUS)?)?;

    let world = World::build(Scene::read(&create_request(region_path, center_chunk, REGION_RADIUS))?)?;
    let level = world.get_level().ok_or("the world has no blocks")?;
    let mut match_count = 0;
    for (position, expected_text) in &baseline.blocks {
        let actual = level.get_block(*position);
        let expected: BlockState = expected_text.parse()?;
        let expected_name = RENAMED_BLOCKS
            .iter()
            .find(|(old_name, _)| *old_name == expected.get_path())
            .map_or(expected.get_path(), |(_, new_name)| new_name);
        let has_properties = expected_text.contains('[');
        if actual.get_path() == expected_name
            && (!has_properties || actual.iter_properties().eq(expected.iter_properties()))
        {
            match_count += 1;
        } else {
            eprintln!("at {position}: shadebox decodes {actual}, and prismarine decodes {expected}");
        }
    }
    println!(
        "| {} | {:.1} MB | {:.0} ms | {:.0} ms | {:.0} ms | {:.2} | {match_count} of {} |",
        version.display(),
        region_path.metadata()?.len() as f64 / 1e6,
        load_time * 1e3,
        mesh_time * 1e3,
        baseline.seconds * 1e3,
        (load_time + mesh_time) / baseline.seconds,
        baseline.blocks.len(),
    );
    Ok(match_count == baseline.blocks.len())
}

/// Generates a save of `size` chunks, with hills, ores and grass but no stored light. Returns the seconds and the peak
/// memory in MB to load and mesh it.
fn measure_generated_save(size: IVec2, distance: u32) -> Result<[f64; 2]> {
    let get_block = |position: IVec3| {
        let height = 64 + (6.0 * (position.x as f32 / 9.0).sin() + 6.0 * (position.z as f32 / 13.0).cos()) as i32;
        match (position.y - height, hash_position(position) % 16) {
            (..-3, 0) => "coal_ore",
            (..-3, _) => "stone",
            (..0, _) => "dirt",
            (0, _) => "grass_block[snowy=false]",
            (1, 0) => "short_grass",
            _ => "air",
        }
    };
    let terrain = Terrain { version: Version::V1_18, heights: 0..5, block: &get_block, light: None };
    let chunks: Vec<_> = (0..size.element_product())
        .into_par_iter()
        .map(|index| ivec2(index % size.x, index / size.x))
        .map(|position| (position, write::encode_chunk(&terrain.build_chunk(position), 2)))
        .collect();
    let save_directory = tempfile::tempdir()?;
    write::write_regions(save_directory.path(), chunks);
    let mut command = create_load_command(save_directory.path(), size / 2, distance)?;
    Ok([measure_load_times(&mut command)?.iter().sum(), measure_peak_memory(&command)?])
}

fn create_request(world_path: &Path, center_chunk: IVec2, distance: u32) -> SceneRequest {
    let camera = format!("{},100,{},0,0", center_chunk.x * 16, center_chunk.y * 16).parse().ok();
    SceneRequest { world: Some(world_path.to_owned()), camera, distance, ..SceneRequest::default() }
}

/// Creates a command that runs [`print_load_times`] in a new process.
fn create_load_command(world_path: &Path, center_chunk: IVec2, distance: u32) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--once").arg(world_path);
    command.args([center_chunk.x, center_chunk.y, distance as i32].map(|value| value.to_string()));
    Ok(command)
}

fn measure_load_times(command: &mut Command) -> Result<[f64; 2]> {
    measure_medians(|| Ok(serde_json::from_slice(&run_command(command, false)?)?))
}

/// Prints a JSON array of the seconds spent in loading (including lighting, models and the atlas) and in meshing.
fn print_load_times(request: &SceneRequest) -> Result<()> {
    let start = Instant::now();
    let world = World::build(Scene::read(request)?)?;
    let load_time = start.elapsed().as_secs_f64();
    std::hint::black_box(world.mesh_terrain(&TerrainSettings::default())?.count());
    let mesh_time = start.elapsed().as_secs_f64() - load_time;
    println!("{:?}", [load_time, mesh_time]);
    Ok(())
}
