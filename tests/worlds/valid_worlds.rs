//! Loading of valid saves, region files and schematics.

use std::fs;

use fastnbt::{IntArray, Value, nbt};
use glam::{DVec3, IVec2, IVec3, dvec3, ivec2, ivec3};
use shadebox::minecraft::Dimension;
use shadebox::scene::{SceneRequest, World};
use shadebox::world::level::{Light, hash_position, iter_positions};
use tempfile::TempDir;

use crate::common::create_temp_directory;
use crate::write::{self, Terrain, Version};
use crate::{FLAT_TERRAIN, build_world, create_request, get_block, load_world, save_chunks};

fn get_light(world: &World, position: impl Into<IVec3>) -> [u8; 2] {
    let Light { block, sky } = world.get_level().unwrap().get_light(position.into());
    [block, sky]
}

fn get_biome_name(world: &World, position: impl Into<IVec3>) -> &'static str {
    world.get_level().unwrap().get_biome(position.into()).get_biome().name
}

/// Selects an element of `states` by the hash of `position`.
fn choose_state(states: &[String], position: IVec3) -> &str {
    &states[hash_position(position) as usize % states.len()]
}

#[test]
fn blocks_biomes_and_light_are_decoded_in_every_chunk_format() {
    // These 20 states need 5 bits per index, which does not divide 64.
    let water_states = (0..16).map(|level| (format!("9:{level}"), format!("water[level={level}]")));
    let other_states =
        [("0:0", "air"), ("1:5", "andesite"), ("17:5", "spruce_log[axis=x]"), ("251:14", "red_concrete")];
    let (legacy_ids, names): (Vec<_>, Vec<_>) =
        water_states.chain(other_states.map(|(id, name)| (id.to_owned(), name.to_owned()))).unzip();
    let get_stored_light = |position: IVec3| [position.x & 15, (position.y + position.z) & 15].map(|level| level as u8);
    for version in [Version::V1_8, Version::V1_13, Version::V1_16, Version::V1_18, Version::V26_3] {
        let directory = TempDir::new().unwrap();
        let states = if version == Version::V1_8 { &legacy_ids } else { &names };
        let min_section = if version < Version::V1_18 { 0 } else { -1 };
        let terrain = Terrain {
            version,
            heights: min_section..2,
            block: &|position| choose_state(states, position),
            light: Some(&get_stored_light),
        };
        save_chunks(directory.path(), &terrain, [-33, 5], [-33, 5]);
        let world = load_world(&directory.path().join("r.-2.0.mca"));
        for position in iter_positions(ivec3(-528, min_section * 16, 80), ivec3(-513, 31, 95)) {
            assert_eq!(
                (&*get_block(&world, position), get_light(&world, position)),
                (choose_state(&names, position), get_stored_light(position)),
                "{version:?} {position}"
            );
        }
        let biome_names = [[-521, 9, 90], [-520, 99, 90]].map(|position| get_biome_name(&world, position));
        assert_eq!(biome_names, ["desert", "swamp"], "{version:?}");
        assert_eq!(get_light(&world, [-520, 40, 90]), [0, 15], "{version:?}");
    }
}

#[test]
fn every_compression_type_is_decoded() {
    let directory = TempDir::new().unwrap();
    let create_chunk = |x, compression_type| {
        (ivec2(x, 0), write::encode_chunk(&FLAT_TERRAIN.build_chunk(ivec2(x, 0)), compression_type))
    };
    fs::write(directory.path().join("c.4.0.mcc"), &create_chunk(4, 2).1[1..]).unwrap();
    let external_chunk = (ivec2(4, 0), vec![130]);
    let chunks = [create_chunk(0, 1), create_chunk(1, 2), create_chunk(2, 3), create_chunk(3, 4), external_chunk];
    write::write_regions(directory.path(), chunks);
    let world = load_world(directory.path());
    assert_eq!(world.get_warnings(), []);
    assert_eq!([0, 1, 2, 3, 4].map(|x| get_block(&world, [16 * x, 3, 0])), ["stone"; 5]);
}

#[test]
fn legacy_blocks_are_renamed_and_connected() {
    let directory = TempDir::new().unwrap();
    // The first blocks along X in a chunk are `states`, and all other blocks are `states[0]`.
    let create_row = |states: &'static [&str]| {
        move |position: IVec3| {
            states.get((position.x & 15 | position.y << 4 | position.z << 8) as usize).unwrap_or(&states[0])
        }
    };
    let get_id = create_row(&["0:0", "85:0", "85:0"]);
    let get_name = create_row(&["air", "grass", "stone_slab[type=top]", "redstone_ore"]);
    let terrain_1_8 = Terrain { version: Version::V1_8, block: &|position| get_id(position), ..FLAT_TERRAIN };
    let terrain_1_13 = Terrain { version: Version::V1_13, block: &|position| get_name(position), ..FLAT_TERRAIN };
    let chunks =
        [(ivec2(0, 0), terrain_1_8.build_chunk(ivec2(0, 0))), (ivec2(1, 0), terrain_1_13.build_chunk(ivec2(1, 0)))];
    write::write_regions(directory.path(), chunks.map(|(position, tag)| (position, write::encode_chunk(&tag, 2))));
    let world = load_world(directory.path());
    let expected_fence = "oak_fence[east=true,north=false,south=false,waterlogged=false,west=false]";
    assert_eq!(get_block(&world, [1, 0, 0]), expected_fence);
    let expected = ["short_grass", "smooth_stone_slab[type=top]", "redstone_ore[lit=false]"];
    assert_eq!([17, 18, 19].map(|x| get_block(&world, [x, 0, 0])), expected);
}

#[test]
fn unlit_chunks_are_lit_and_receive_light_from_lit_chunks() {
    let directory = TempDir::new().unwrap();
    // A tunnel along X, below a surface at y = 8.
    let get_tunnel_block = |position: IVec3| match position.to_array() {
        [30, 2, 8] => "torch",
        [0..31, 2, 8] | [_, 8..16, _] => "air",
        _ => "stone",
    };
    let lit_chunk =
        Terrain { block: &get_tunnel_block, light: Some(&|_| [9, 5]), ..FLAT_TERRAIN }.build_chunk(ivec2(0, 0));
    // A partially lit chunk has light arrays, but no `isLightOn` flag.
    let unlit_chunk =
        Terrain { block: &get_tunnel_block, light: Some(&|_| [0, 0]), ..FLAT_TERRAIN }.build_chunk(ivec2(1, 0));
    let Value::Compound(mut unlit_tags) = unlit_chunk else { panic!("the chunk is not a compound tag") };
    unlit_tags.remove("isLightOn");
    let chunks = [(ivec2(0, 0), lit_chunk), (ivec2(1, 0), Value::Compound(unlit_tags))];
    write::write_regions(directory.path(), chunks.map(|(position, tag)| (position, write::encode_chunk(&tag, 2))));
    let world = load_world(directory.path());
    let positions = [[15, 2, 8], [16, 2, 8], [28, 2, 8], [16, 8, 8], [15, 8, 8]];
    assert_eq!(positions.map(|position| get_light(&world, position)), [[9, 5], [8, 4], [12, 0], [8, 15], [9, 5]]);
}

#[test]
fn partially_generated_chunks_are_omitted() {
    let directory = TempDir::new().unwrap();
    let create_chunk = |x, extra_tags| {
        let tag = write::merge_compounds(FLAT_TERRAIN.build_chunk(ivec2(x, 0)), extra_tags);
        (ivec2(x, 0), write::encode_chunk(&tag, 2))
    };
    let incomplete_chunk = create_chunk(0, nbt!({"Status": "minecraft:carvers"}));
    let upgraded_chunk = create_chunk(1, nbt!({"Status": "empty", "below_zero_retrogen": {}}));
    write::write_regions(directory.path(), [incomplete_chunk, upgraded_chunk]);
    let world = load_world(directory.path());
    assert_eq!([0, 16].map(|x| get_block(&world, [x, 0, 0])), ["air", "stone"]);
}

#[test]
fn the_camera_starts_at_the_player_and_falls_back_to_the_spawn_point() {
    let create_player =
        |dimension| nbt!({"Pos": [5.5, 9.0, -3.25], "Rotation": [30.0_f32, 10.0_f32], "Dimension": dimension});
    let spawn = nbt!({"SpawnX": 20, "SpawnY": 64, "SpawnZ": 7});
    let create_level_data =
        |dimension| write::merge_compounds(spawn.clone(), nbt!({"Player": create_player(dimension)}));
    let player_camera = (dvec3(5.5, 10.62, -3.25), 30.0, 10.0);
    let spawn_camera = (dvec3(20.5, 5.62, 7.5), 0.0, 0.0);
    let cases = [
        (create_level_data(nbt!(0)), player_camera),
        (create_level_data(nbt!("minecraft:the_nether")), spawn_camera),
        (nbt!({"spawn": {"pos": IntArray::new(vec![20, 0, 7]), "dimension": "minecraft:overworld"}}), spawn_camera),
        (nbt!({"singleplayer_uuid": IntArray::new(vec![1, 0, 0, -1])}), player_camera),
    ];
    for (level_data, (position, yaw, pitch)) in cases {
        let player_file = write::encode_gzip_nbt(&create_player(nbt!("minecraft:overworld")));
        let directory = create_temp_directory(&[
            ("level.dat", write::encode_gzip_nbt(&nbt!({"Data": level_data}))),
            ("players/data/00000001-0000-0000-0000-0000ffffffff.dat", player_file.clone()),
            ("players/data/00000002-0000-0000-0000-000000000000.dat", player_file),
        ]);
        save_chunks(&directory.path().join("region"), &FLAT_TERRAIN, [0, -1], [1, 0]);
        let camera = load_world(directory.path()).get_initial_input().camera;
        assert!(camera.position.abs_diff_eq(position, 1e-9) && (camera.yaw, camera.pitch) == (yaw, pitch), "{camera}");
    }
}

#[test]
fn a_renamed_region_file_is_loaded_with_the_camera_facing_its_terrain() {
    let directory = TempDir::new().unwrap();
    save_chunks(directory.path(), &FLAT_TERRAIN, [100, -70], [101, -69]);
    fs::rename(directory.path().join("r.3.-3.mca"), directory.path().join("bug report.mca")).unwrap();
    let world = load_world(&directory.path().join("bug report.mca"));
    let camera = world.get_initial_input().camera;
    let ray = (0..60).map(|step| camera.position + camera.forward().as_dvec3() * f64::from(step));
    let blocks_on_ray: Vec<_> = ray.map(|point: DVec3| get_block(&world, point.floor().as_ivec3())).collect();
    assert!(blocks_on_ray[0] == "air" && blocks_on_ray.contains(&"stone".to_owned()), "{camera}");
}

#[test]
fn the_dimension_selects_the_region_directory() {
    let old_paths = [".", "DIM-1", "DIM1"].map(str::to_owned);
    let new_paths = ["overworld", "the_nether", "the_end"].map(|id| format!("dimensions/minecraft/{id}"));
    let block_names = ["stone", "netherrack", "end_stone"];
    for dimension_paths in [old_paths, new_paths] {
        let parent_directory = TempDir::new().unwrap();
        for (path, name) in dimension_paths.iter().zip(block_names) {
            let region_directory = parent_directory.path().join("My World").join(path).join("region");
            save_chunks(&region_directory, &Terrain { block: &|_| name, ..FLAT_TERRAIN }, IVec2::ZERO, IVec2::ZERO);
        }
        for (dimension, name) in [None, Some(Dimension::Nether), Some(Dimension::End)].into_iter().zip(block_names) {
            let world = build_world(&SceneRequest { dimension, ..create_request(parent_directory.path()) }).unwrap();
            let sky_light = if dimension.is_none() { 15 } else { 0 };
            assert_eq!((&*get_block(&world, [1, 1, 1]), get_light(&world, [1, 20, 1])), (name, [0, sky_light]));
        }
    }
}

#[test]
fn a_schematic_is_positioned_above_sea_level_and_lit() {
    // Palette IDs from 128 need a two-byte varint.
    let states: Vec<_> = (0..200).map(|index| format!("stone[n={index}]")).collect();
    let size = ivec3(19, 18, 5);
    let origin = ivec3(0, 64, 0);
    let get_state = |offset: IVec3| if offset == ivec3(0, 1, 2) { "torch" } else { choose_state(&states, offset) };
    for version in [2, 3] {
        let directory = create_temp_directory(&[("a.schem", write::encode_schematic(version, size, get_state))]);
        let world = load_world(&directory.path().join("a.schem"));
        for offset in iter_positions(IVec3::NEG_ONE, size) {
            let is_inside = offset.min_element() >= 0 && offset.cmplt(size).all();
            let expected = if is_inside { get_state(offset) } else { "air" };
            assert_eq!(get_block(&world, origin + offset), expected, "{offset}");
        }
        assert_eq!((get_light(&world, [-2, 65, 2]), get_biome_name(&world, [17, 80, 4])), ([12, 15], "desert"));
    }
    let ids = write::create_byte_array([1, 35].into_iter());
    let data = write::create_byte_array([0, 11].into_iter());
    let legacy_tag = nbt!({"Width": 1_i16, "Height": 2_i16, "Length": 1_i16, "Blocks": ids, "Data": data});
    let directory = create_temp_directory(&[("a.schematic", write::encode_gzip_nbt(&legacy_tag))]);
    assert_eq!(get_block(&load_world(&directory.path().join("a.schematic")), [0, 65, 0]), "blue_wool");
}

#[test]
fn chunks_are_reloaded_around_a_moving_camera() {
    let directory = TempDir::new().unwrap();
    save_chunks(directory.path(), &FLAT_TERRAIN, [26, 0], [36, 0]);
    let request = SceneRequest { camera: "420,9,8,0,0".parse().ok(), ..create_request(directory.path()) };
    let initial_world = build_world(&request).unwrap();
    assert!(initial_world.reload_chunks_around(dvec3(430.0, 99.0, 8.0)).unwrap().is_none());
    let moved_world = initial_world.reload_chunks_around(dvec3(560.0, 9.0, 8.0)).unwrap().unwrap();
    assert_eq!(
        [&initial_world, &moved_world].map(|world| [420, 560].map(|x| get_block(world, [x, 0, 0]))),
        [["stone", "air"], ["air", "stone"]]
    );
    assert!(
        moved_world.has_same_source(&initial_world)
            && moved_world.get_initial_input() == initial_world.get_initial_input()
    );
    assert!(!moved_world.has_same_source(&load_world(directory.path())));
}
