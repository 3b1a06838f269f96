//! Dense worlds at the maximum distance, with the address space limited to 4 GB.

#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

use glam::{IVec2, IVec3, ivec2};
use shadebox::world::level::iter_chunks_around;
use tempfile::TempDir;

use crate::common::{CommandOutput, run_command};
use crate::write::{self, Terrain};
use crate::{FLAT_TERRAIN, build_world, create_request};

const FOUR_GB_IN_KIB: u32 = 4_000_000;

/// Saves `section_count` sections of a 3D checkerboard of `block` and air, in each chunk within `distance` of the
/// origin.
fn save_checkerboard(block: &str, section_count: i32, distance: u32) -> TempDir {
    let get_block = |position: IVec3| if position.element_sum() % 2 == 0 { block } else { "air" };
    let chunk = Terrain { heights: 0..section_count, block: &get_block, ..FLAT_TERRAIN }.build_chunk(IVec2::ZERO);
    let encoded_chunk = write::encode_chunk(&chunk, 2);
    let directory = TempDir::new().unwrap();
    let chunks = iter_chunks_around(ivec2(0, 0), distance).map(|position| (position, encoded_chunk.clone()));
    write::write_regions(directory.path(), chunks);
    directory
}

/// Renders the sky above `world`. The thread counts are fixed because each thread reserves address space.
fn render_with_memory_limit(world: &Path, limit_kib: u32) -> CommandOutput {
    let arguments = "render starter --world . --distance 32 --camera 0,400,0,0,-90 --size 16x16 --frames 1 --jobs 2";
    let script = format!("ulimit -v {limit_kib} && exec \"$0\" {arguments} -o out.png");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_shadebox")]).current_dir(world);
    run_command(command.env("LP_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "4"))
}

#[track_caller]
fn assert_rejected(run: &CommandOutput, expected_cause: &str) {
    assert_eq!(run.exit_code, Some(2), "{}", run.stderr);
    assert!(run.stderr.contains("`--distance 32`") && run.stderr.contains(expected_cause), "{}", run.stderr);
}

#[test]
fn a_checkerboard_world_is_rejected() {
    let world = save_checkerboard("glowstone", 20, 32);
    assert_rejected(&render_with_memory_limit(world.path(), FOUR_GB_IN_KIB), "limit of 10324440 faces");
}

#[test]
fn terrain_just_above_the_face_limit_is_rejected_by_the_mesher() {
    let world = save_checkerboard("stone", 4, 8);
    assert_rejected(&render_with_memory_limit(world.path(), FOUR_GB_IN_KIB), "limit of 10324440 faces");
}

#[test]
fn terrain_just_below_the_face_limit_fits_in_4_gb_and_is_rejected_with_less() {
    let world = save_checkerboard("stone", 3, 8);
    let run = render_with_memory_limit(world.path(), FOUR_GB_IN_KIB);
    assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
    assert_rejected(&render_with_memory_limit(world.path(), FOUR_GB_IN_KIB / 2), "not available");
}

#[test]
fn too_many_block_entities_are_rejected() {
    let world = save_checkerboard("chest", 4, 2);
    let error = build_world(&create_request(world.path())).err().expect("the world is rejected").to_string();
    assert!(error.contains("`--distance 2`") && error.contains("50000 block entities"), "{error}");
}
