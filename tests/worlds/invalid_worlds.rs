//! Worlds that are corrupt or too large, and paths that are not worlds.

use std::fs::{self, File};

use fastnbt::{LongArray, nbt};
use glam::{IVec3, ivec2};
use shadebox::minecraft::Dimension;
use shadebox::scene::SceneRequest;
use tempfile::TempDir;

use crate::common::{create_temp_directory, render_image, run_shadebox};
use crate::{FLAT_TERRAIN, build_world, create_request, get_block, load_world, save_chunks, write};

fn get_load_error(request: &SceneRequest) -> String {
    build_world(request).err().expect("the world is rejected").to_string()
}

#[test]
fn an_invalid_chunk_is_reported_and_the_other_chunks_are_loaded() {
    let valid_chunk = write::encode_chunk(&FLAT_TERRAIN.build_chunk(ivec2(0, 0)), 2);
    let encode_section = |states| write::encode_chunk(&nbt!({"sections": [{"Y": 0_i8, "block_states": states}]}), 3);
    let palette = nbt!([{"Name": "stone"}, {"Name": "dirt"}]);
    let cases = [
        ([&valid_chunk[..40], &[0xFF; 40]].concat(), "corrupt"),
        ([&[9], &valid_chunk[1..]].concat(), "compression type 9 is unknown"),
        (vec![130], "cannot read `c.1.0.mcc`"),
        (vec![3, 42, 42], "truncated"),
        ([vec![2], write::compress_zlib(&vec![0; 17 << 20])].concat(), "limit of 16 MiB"),
        ([&b"\x04LZ4Block\x26"[..], &[0, 0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 0]].concat(), "limit of 16 MiB"),
        ([vec![3], [10, 0, 0].repeat(100_000)].concat(), "nesting depth exceeds"),
        (encode_section(nbt!({"palette": palette.clone()})), "does not match its palette size"),
        (encode_section(nbt!({"palette": palette, "data": LongArray::new(vec![7; 256])})), "index is out of range"),
    ];
    for (invalid_chunk, expected_cause) in cases {
        let directory = TempDir::new().unwrap();
        write::write_regions(directory.path(), [(ivec2(1, 0), invalid_chunk), (ivec2(0, 0), valid_chunk.clone())]);
        let world = load_world(directory.path());
        let [warning] = world.get_warnings() else { panic!("{expected_cause}: {:?}", world.get_warnings()) };
        for expected in ["chunk (1, 0)", "r.0.0.mca", expected_cause] {
            assert!(warning.message.contains(expected), "{warning}");
        }
        assert_eq!([0, 16].map(|x| get_block(&world, [x, 0, 0])), ["stone", "air"]);
    }
}

#[test]
fn a_truncated_save_is_partially_loaded_and_not_modified() {
    let directory = create_temp_directory(&[
        ("level.dat", "junk"),
        ("region/r.0.-1.mca", "short"),
        ("region/r.-1.0.mca", ""),
        ("session.lock", "☃"),
    ]);
    save_chunks(&directory.path().join("region"), &FLAT_TERRAIN, [0, 0], [2, 0]);
    File::options().write(true).open(directory.path().join("region/r.0.0.mca")).unwrap().set_len(3 * 4096 + 9).unwrap();
    // Minecraft locks this file while the save is open.
    let lock_file = File::open(directory.path().join("session.lock")).unwrap();
    lock_file.lock().unwrap();
    let read_timestamps = || {
        let entries = walkdir::WalkDir::new(directory.path()).sort_by_file_name().into_iter().flatten();
        Vec::from_iter(entries.map(|entry| (entry.metadata().unwrap().modified().unwrap(), entry.into_path())))
    };
    let initial_timestamps = read_timestamps();
    let output_directory = TempDir::new().unwrap();
    let world_path = directory.path().to_str().unwrap();
    let arguments = ["render", "solid", "--world", world_path, "--size", "8x8", "--distance", "2", "-o", "a.png"];
    let run = run_shadebox(output_directory.path(), &arguments);
    assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
    for expected in ["level.dat` is skipped", "r.0.-1.mca` is skipped", "chunks (1, 0), (2, 0) of"] {
        assert!(run.stderr.contains(expected), "{}", run.stderr);
    }
    assert!(!run.stderr.contains("r.-1.0.mca") && read_timestamps() == initial_timestamps);
    assert_eq!(get_block(&load_world(directory.path()), [0, 0, 0]), "stone");
}

#[test]
fn a_path_with_no_loadable_terrain_is_rejected_with_its_name() {
    let valid_schematic = write::encode_schematic(2, IVec3::ONE, |_| "stone");
    let data = write::create_byte_array([0].into_iter());
    let oversized_tag =
        nbt!({"Width": -1_i16, "Height": 99_i16, "Length": -1_i16, "Palette": {"stone": 0}, "BlockData": data});
    let directory = create_temp_directory(&[
        ("notes.txt", vec![]),
        ("r.0.0.mca", vec![7; 9000]),
        ("short.mca", vec![0; 100]),
        ("cut.schem", valid_schematic[..30].to_vec()),
        ("huge.schem", write::encode_gzip_nbt(&oversized_tag)),
        ("newer.schem", write::encode_schematic(4, IVec3::ONE, |_| "stone")),
        ("saves/a/level.dat", vec![]),
        ("saves/b/level.dat", vec![]),
        ("wrapper/a/level.dat", vec![]),
        ("wrapper/_backup/level.dat", vec![]),
    ]);
    let cases = [
        ("absent", "no such file"),
        ("notes.txt", "expected a Java Edition save"),
        ("r.0.0.mca", "no readable, fully generated chunk: chunk"),
        ("short.mca", "truncated"),
        ("cut.schem", "corrupt"),
        ("huge.schem", "65535x99x65535 is invalid for a block count of 1"),
        ("newer.schem", "version 4"),
        ("saves", "contains multiple worlds"),
        ("wrapper", "the overworld has no .mca files"),
        ("saves/a", "the overworld has no .mca files"),
    ];
    for (name, expected_cause) in cases {
        let error = get_load_error(&create_request(&directory.path().join(name)));
        assert!(error.contains(name) && error.contains(expected_cause), "{error}");
    }
    let save_directory = directory.path().join("saves/a");
    save_chunks(&save_directory.join("region"), &FLAT_TERRAIN, [0, 0], [0, 0]);
    let nether_request = SceneRequest { dimension: Some(Dimension::Nether), ..create_request(&save_directory) };
    assert!(get_load_error(&nether_request).contains("DIM-1/region"));
}

#[test]
fn layout_detection_terminates_on_symlink_cycles() {
    let directory = create_temp_directory(&[("cycle/notes.txt", "")]);
    let cycle_directory = directory.path().join("cycle");
    for index in 0..300 {
        std::os::unix::fs::symlink(&cycle_directory, cycle_directory.join(index.to_string())).unwrap();
    }
    assert!(get_load_error(&create_request(&cycle_directory)).contains("cycle"));
}

#[test]
fn a_scene_in_a_pack_cannot_reference_paths_outside_the_pack() {
    let directory = create_temp_directory(&[("pack/shaders/shaders.properties", ""), ("art/assets/a", "")]);
    save_chunks(&directory.path().join("outside/region"), &FLAT_TERRAIN, [0, 0], [0, 0]);
    let absolute_path_scene = format!("world = '{}'", directory.path().join("outside").display());
    for scene in ["world = '../outside'", &absolute_path_scene, "resources = ['../art']"] {
        fs::write(directory.path().join("pack/scene.toml"), scene).unwrap();
        let error = render_image(directory.path(), &["pack"]).unwrap_err();
        assert!(error.contains("outside the pack") && error.contains("scene.toml:1"), "{error}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../outside", directory.path().join("pack/link")).unwrap();
        fs::write(directory.path().join("pack/scene.toml"), "world = 'link'").unwrap();
        assert!(render_image(directory.path(), &["pack"]).unwrap_err().contains("outside the pack"));
    }
}
