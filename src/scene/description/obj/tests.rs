//! OBJ syntax, errors and triangulation.

use glam::{EulerRot, Quat, vec3};

use super::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn parse_vertices(text: &str) -> Vec<Vertex> {
    parse_obj(text, usize::MAX).unwrap()
}

fn format_face(positions: &[Vec3]) -> String {
    let vertices: String =
        positions.iter().map(|position| format!("v {} {} {}\n", position.x, position.y, position.z)).collect();
    let indices: String = (1..=positions.len()).map(|index| format!(" {index}")).collect();
    format!("{vertices}f{indices}\n")
}

/// Asserts that the triangles of the counter-clockwise `outline` all face +Z and have a total projected area of
/// `expected_area`, for each start vertex, winding and orientation.
#[track_caller]
fn assert_covered(outline: &[Vec3], expected_area: f32) {
    let angles = [[0.0, 0.0, 0.0], [90.0, 0.0, 0.0], [0.0, 90.0, 0.0], [180.0, 0.0, 0.0], [35.0, 130.0, 250.0]];
    for [x, y, z] in angles.map(|angles| angles.map(f32::to_radians)) {
        let rotation = Quat::from_euler(EulerRot::XYZ, x, y, z);
        for (start_index, winding) in itertools::iproduct!(0..outline.len(), [1.0, -1.0]) {
            let mut positions: Vec<_> = outline.iter().map(|point| rotation * *point + vec3(5.0, -7.0, 9.0)).collect();
            positions.rotate_left(start_index);
            if winding < 0.0 {
                positions.reverse();
            }
            let mut total_area = 0.0;
            for triangle in parse_vertices(&format_face(&positions)).as_chunks::<3>().0 {
                let [a, b, c] = triangle.map(|vertex| Vec3::from(vertex.position));
                let area = (b - a).cross(c - a).dot(rotation * Vec3::Z) * winding / 2.0;
                assert!(area > -1e-4, "a triangle of {positions:?} has the signed area {area}");
                total_area += area;
            }
            assert!((total_area - expected_area).abs() < 1e-3, "{positions:?} has the area {total_area}");
        }
    }
}

fn create_outline<const N: usize>(points: [[i8; 2]; N]) -> [Vec3; N] {
    points.map(|[x, y]| vec3(x.into(), y.into(), 0.0))
}

#[test]
fn concave_faces_are_covered_exactly_and_keep_their_winding() {
    assert_covered(&create_outline([[0, 1], [2, 0], [0, 3], [-2, 0]]), 4.0);
    assert_covered(&create_outline([[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]]), 7.0);
}

#[test]
fn collinear_and_repeated_vertices_do_not_fill_a_notch() {
    assert_covered(&create_outline([[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [1, 1], [1, 2], [0, 2], [0, 1]]), 3.0);
}

#[test]
fn a_hole_bridged_to_the_outline_is_not_filled() {
    let outline = [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]];
    assert_covered(&create_outline(outline), 8.0);
}

#[test]
fn a_non_planar_concave_face_is_covered_in_projection() {
    let mut outline = create_outline([[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]]);
    outline[2].z = 0.1;
    outline[5].z = -0.1;
    assert_covered(&outline, 7.0);
}

#[test]
fn a_face_with_no_area_yields_degenerate_triangles() {
    assert_eq!(parse_vertices(&format_face(&create_outline([[0, 0], [2, 0], [1, 0], [3, 0]]))).len(), 6);
}

#[test]
fn a_concave_face_keeps_the_attributes_of_each_vertex() {
    let text = "v 0 1 0\nv 2 0 0\nv 0 3 0\nv -2 0 0\nvt 0 0\nvt 2 1\nvt 0 -2\nvt -2 1\nf 2/2 3/3 4/4 1/1";
    assert!(parse_vertices(text).iter().all(|vertex| vertex.uv == vertex.position[..2]));
}

#[test]
fn attributes_do_not_leak_into_faces_that_omit_them() {
    let vertices = parse_vertices(&format!("{TRIANGLE}vt 1\nvn 1 0 0\nf 1/1/1 2/1/1 3/1/1\nf 1 2/0/0 3//"));
    assert!(vertices[..3].iter().all(|vertex| (vertex.uv, vertex.normal) == ([1.0; 2], [127, 0, 0, 0])));
    assert!(vertices[3..].iter().all(|vertex| (vertex.uv, vertex.normal) == ([0.5; 2], [0, 0, 127, 0])));
}

#[test]
fn comments_continuations_and_other_statements_do_not_change_the_mesh() {
    let expected = parse_vertices(&format!("{TRIANGLE}f 1 2 3"));
    for text in [
        "#a\nv 0 0 0 # origin\nv 1 0 0#x\n\n  # b\nv\t0 1 0\nf 1 2 3 # 4 5",
        "v 0 \\\n0 0\nv 1 0\\\n0\nv 0 1 0\nf 1 \\ \n 2 \\ # second\n# third\n3\\",
        "# saved in C:\\models\\\nv 0 0 0 # C:\\\nv 1 0 0\nv 0 1 0\nf 1 2 3",
        "v 0 0 0 1\nv 1 0 0 0.5 0.5 0.5\nv 0 1 0\nf -3 -2 -1\nv 9 9 9",
        "mtllib a.mtl\no\nusemtl\nf 1/1/1 2/2/2 3/3/3\nv 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\nf 1 2\ns off",
    ] {
        assert_eq!(parse_vertices(text), expected, "{text}");
    }
}

#[test]
fn errors_have_the_line_of_the_invalid_token() {
    for (statements, line, expected) in [
        ("v 1 2", 4, "`v` has 2 components, expected at least 3"),
        ("# comment\nvn 0 0,5 1", 5, "expected a number, found `0,5`"),
        ("v 0 \\\n0 1e99", 5, "`1e99` is not finite"),
        ("f 1 \\\n2 \\\n4", 6, "index 4 is out of range: there are 3 in the file"),
        ("f 0 1 2", 4, "index 0 is out of range"),
        ("f -4 1 2\nv 0 0 0", 4, "there are 3 before this face"),
        ("vt 0 0\nf 1/2 2/1 3/1", 5, "the `vt` index 2"),
        ("f 1 2 x", 4, "expected the index of a `v`, found `x`"),
        ("f 1 2 3\nf 1 2 3 1", 5, "limit of 2 triangles"),
    ] {
        let error = parse_obj(&format!("{TRIANGLE}{statements}"), 6).unwrap_err();
        assert!(error.line == Some(line) && error.message.contains(expected), "{statements}: {error:?}");
    }
}

#[test]
fn a_concave_face_that_exceeds_the_vertex_limit_is_rejected() {
    let text = format!("{TRIANGLE}f 1 2 3 1 3 2{}", " 1 2 3".repeat(MAX_CONCAVE_VERTICES / 3));
    assert!(parse_obj(&text, usize::MAX).unwrap_err().message.contains("concave face exceeds the limit"));
}
