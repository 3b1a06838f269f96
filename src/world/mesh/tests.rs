//! Meshes small levels, and compares the vertices with analytically derived values.

use glam::ivec3;

use super::*;
use crate::assets::resources::Resources;
use crate::minecraft::Vertex;
use crate::minecraft::biome::BiomeId;
use crate::world::level::iter_positions;
use crate::world::level::tests::create_level;

const FLOOR: ([i32; 3], [i32; 3], &str) = ([-99, -99, -99], [99, -1, 99], "stone");
const UP_NORMAL: [i8; 4] = [0, 127, 0, 0];

/// Returns a box for [`create_level`] that contains a single block.
fn create_block(position: [i32; 3], state: &str) -> ([i32; 3], [i32; 3], &str) {
    (position, position, state)
}

fn build_meshes(level: &Level, style: &TerrainSettings) -> Vec<SectionMesh> {
    mesh_level(level, &BakedModels::bake(&Resources::open_built_in(), level.iter_states()).unwrap(), style)
        .unwrap()
        .collect()
}

/// Returns every quad of `level`, with positions in world space.
fn build_quads(level: &Level, style: &TerrainSettings) -> Vec<Quad> {
    let quads = build_meshes(level, style).into_iter().flat_map(|mesh| {
        let to_world = move |vertex: Vertex| Vertex {
            position: (Vec3::from(vertex.position) + mesh.origin.as_vec3()).into(),
            ..vertex
        };
        [mesh.solid.quads, mesh.cutout.quads, mesh.translucent].concat().into_iter().map(move |quad| quad.map(to_world))
    });
    quads.collect()
}

/// Returns the top face of the block at `position`.
fn find_top_face(quads: &[Quad], position: [i32; 3]) -> Quad {
    let get_block_position = |vertex: &Vertex| {
        let center_offset = Vec3::from([0, 1, 2].map(|axis| f32::from(vertex.mid_block[axis]))) / 64.0;
        (Vec3::from(vertex.position) + center_offset).floor().as_ivec3()
    };
    *quads.iter().find(|quad| quad[0].normal[1] > 64 && get_block_position(&quad[0]) == position.into()).unwrap()
}

/// Sorts the vertices of a top face in the order north-west, north-east, south-west, south-east.
fn sort_corners(mut quad: Quad) -> Quad {
    quad.sort_by_key(|vertex| (-vertex.mid_block[2], -vertex.mid_block[0]));
    quad
}

#[test]
fn only_the_surface_of_the_ground_is_meshed() {
    let quads = build_quads(&create_level(&[FLOOR]), &TerrainSettings::default());
    assert_eq!(quads.len(), 48 * 48);
    for vertex in quads.as_flattened() {
        assert_eq!((vertex.normal, vertex.light, vertex.color, vertex.block_id), (UP_NORMAL, [8, 240], [255; 4], 1.0));
    }
    assert_eq!(sort_corners(find_top_face(&quads, [3, -1, -5]))[0].mid_block, [32, -32, 32, 0]);
}

#[test]
fn each_face_group_is_sorted_front_to_back() {
    let level = create_level(&[[0, 15, 7], [7, 0, 15], [15, 7, 0]].map(|position| create_block(position, "stone")));
    let GroupedQuads { quads, groups } = &build_meshes(&level, &TerrainSettings::default())[0].solid;
    for (face, group) in Face::ALL.into_iter().zip([0, 1, 2, 4, 5, 6]) {
        let distances =
            groups[group].clone().map(|index| face.to_normal().dot(quads[index as usize][0].position.into()));
        let expected = if group < 3 { [16.0, 8.0, 1.0] } else { [0.0, -7.0, -15.0] };
        assert_eq!(Vec::from_iter(distances), expected, "{face:?}");
    }
}

#[test]
fn each_occluder_darkens_a_vertex_by_20_percent() {
    let level = create_level(&[
        FLOOR,
        create_block([-1, 0, 0], "stone"),
        create_block([0, 0, -1], "stone"),
        create_block([1, 0, -1], "stone"),
    ]);
    let get_colors =
        |style| sort_corners(find_top_face(&build_quads(&level, &style), [0, -1, 0])).map(|vertex| vertex.color);
    assert_eq!(get_colors(TerrainSettings::default()), [102, 153, 204, 255].map(|gray| [gray, gray, gray, 255]));
    let separate_ao_style =
        TerrainSettings { uses_separate_ao: true, ambient_occlusion_level: 0.5, ..TerrainSettings::default() };
    assert_eq!(get_colors(separate_ao_style), [179, 204, 230, 255].map(|alpha| [255, 255, 255, alpha]));
}

#[test]
fn a_single_occluded_vertex_is_never_on_the_diagonal() {
    let quads = build_quads(&create_level(&[FLOOR, create_block([0; 3], "stone")]), &TerrainSettings::default());
    for position in [[1, -1, 1], [1, -1, -1], [-1, -1, 1], [-1, -1, -1]] {
        let [a, b, c, d] = find_top_face(&quads, position).map(|vertex| vertex.color[0]);
        assert_eq!((a, c, b.min(d)), (255, 255, 204));
    }
}

#[test]
fn vertex_light_is_the_mean_of_the_four_adjacent_cells() {
    let quads = build_quads(&create_level(&[FLOOR, create_block([0; 3], "torch")]), &TerrainSettings::default());
    // The levels are 14, 13, 13 and 12 on the torch's side, and 13, 12, 12 and 11 on the opposite side.
    assert_eq!(sort_corners(find_top_face(&quads, [1, -1, 0])).map(|vertex| vertex.light[0]), [208, 192, 208, 192]);
    let torch_vertex = find_top_face(&quads, [0; 3])[0];
    assert_eq!((torch_vertex.light, torch_vertex.mid_block[3]), ([224, 240], 14));
}

#[test]
fn faces_are_grouped_and_shaded_by_direction() {
    let style = TerrainSettings { uses_old_lighting: true, ..TerrainSettings::default() };
    let level = create_level(&[create_block([2, 3, 4], "stone"), create_block([5, 3, 4], "poppy")]);
    let [mesh] = &build_meshes(&level, &style)[..] else { panic!("expected 1 section mesh") };
    assert_eq!(mesh.solid.groups, [0..1, 1..2, 2..3, 3..3, 3..4, 4..5, 5..6]);
    assert_eq!(
        mesh.solid.quads.iter().map(|quad| quad[0].color[0]).collect::<Vec<_>>(),
        [153, 255, 204, 153, 128, 204]
    );
    assert_eq!((mesh.solid.quads[3][0].normal, mesh.cutout.groups[3].clone()), ([-127, 0, 0, 0], 0..4));
}

#[test]
fn still_water_has_a_two_sided_surface_at_eight_ninths() {
    let level =
        create_level(&[FLOOR, ([0, -2, 0], [0, -1, 0], "water[level=0]"), create_block([0, -1, 0], "seagrass")]);
    let quads = build_quads(&level, &TerrainSettings::default());
    let water_quads: Vec<_> = quads.iter().filter(|quad| quad[0].block_id == 9.0 && quad[0].normal[3] == 127).collect();
    assert_eq!(water_quads.iter().map(|quad| quad[0].normal[1]).collect::<Vec<_>>(), [127, -127]);
    for vertex in water_quads.into_iter().flatten() {
        assert!((vertex.position[1] + 1.0 / 9.0).abs() < 1e-5);
        assert_eq!((vertex.color, vertex.light), ([0x3F, 0x76, 0xE4, 255], [8, 240]));
    }
}

#[test]
fn flowing_water_slopes_downstream() {
    let level = create_level(&[
        FLOOR,
        create_block([0, -1, 0], "water[level=0]"),
        create_block([1, -1, 0], "water[level=4]"),
        create_block([2, -1, 0], "air"),
    ]);
    let corners = sort_corners(find_top_face(&build_quads(&level, &TerrainSettings::default()), [1, -1, 0]));
    // In ninths, the height is (10 × 8 + 4) / 11 upstream and (4 + 0) / 2 downstream.
    for (vertex, ninths) in corners.iter().zip([84.0 / 11.0, 2.0, 84.0 / 11.0, 2.0]) {
        assert!((vertex.position[1] + 1.0 - ninths / 9.0).abs() < 1e-5, "{vertex:?}");
    }
    assert!(corners[1].uv[1] > corners[0].uv[1] && corners[0].normal[0] > 0);
}

#[test]
fn faces_are_culled_between_identical_glass_but_not_between_glass_and_water() {
    let level = create_level(&[([0, 5, 0], [1, 5, 0], "red_stained_glass"), create_block([2, 5, 0], "water")]);
    let quads = build_quads(&level, &TerrainSettings::default());
    let find_faces = |x: f32| {
        let coplanar = quads.iter().filter(|quad| quad.iter().all(|vertex| (vertex.position[0] - x).abs() < 0.01));
        coplanar.map(|quad| (quad[0].block_id as i32, quad[0].normal[0])).collect::<Vec<_>>()
    };
    assert_eq!([1.0, 2.0, 3.0].map(find_faces), [vec![], vec![(95, 127), (9, -127)], vec![(9, 127), (9, -127)]]);
}

#[test]
fn tints_are_interpolated_across_a_biome_border() {
    let mut level = create_level(&[FLOOR, ([-99, 0, -99], [99, 0, 99], "water")]);
    for position in iter_positions(ivec3(0, 0, -16), ivec3(15, 0, 15)) {
        level.set_biome(position, BiomeId::from_name("swamp").unwrap());
    }
    let quads = build_quads(&level, &TerrainSettings::default());
    assert_eq!([-2, 0, 2].map(|x| sort_corners(find_top_face(&quads, [x, 0, 0]))[0].color[2]), [0xE4, 0xA4, 0x64]);
}

#[test]
fn mid_block_offsets_are_truncated() {
    let quads = build_quads(&create_level(&[FLOOR, create_block([0, -1, 0], "water")]), &TerrainSettings::default());
    // The surface height is 8/9, and 64 × (1/2 − 8/9) is −24.9.
    assert_eq!(sort_corners(find_top_face(&quads, [0, -1, 0]))[0].mid_block, [32, -24, 32, 0]);
}

#[test]
fn batched_meshing_matches_the_counts_and_quads_of_a_single_pass() {
    let level = create_level(&[
        FLOOR,
        ([-3, -1, 0], [20, 0, 1], "water"),
        create_block([0, 0, 2], "ice"),
        create_block([5, 17, 5], "poppy"),
    ]);
    let style = TerrainSettings::default();
    let models = BakedModels::bake(&Resources::open_built_in(), level.iter_states()).unwrap();
    let batched = TerrainMeshes::new(LevelMesher::new(&level, &models, &style), 600).unwrap();
    let expected = build_meshes(&level, &style);
    let translucent = expected.iter().map(|mesh| mesh.translucent.len()).sum();
    assert_eq!(batched.counts, QuadCounts { total: build_quads(&level, &style).len(), translucent });
    assert!(batched.eq(expected));
}
