//! Tests the `points` pack, whose geometry shader converts a triangle to four points.

use glam::UVec2;

use crate::harness::{COLOR, TestPack, is_near};

/// The image's width and height. At this size the points do not touch, and no edge is close to a pixel center.
const IMAGE_SIZE: usize = 241;
const GEOMETRY_SHADER_PATH: &str = "shaders/gbuffers_points.gsh";

/// A rasterized point: its center in clip space, its color, and its width in pixels.
type Square = ([f32; 2], [f32; 3], f32);

/// Asserts that the image of `pack` equals the background everywhere except in `squares`.
fn assert_squares(pack: TestPack, squares: &[Square]) {
    let size = UVec2::splat(IMAGE_SIZE as u32);
    let frame = pack.capture_frame(size);
    let background = pack.with_replacement(GEOMETRY_SHADER_PATH, "EmitVertex();", "").capture_frame(size);
    let half_size = IMAGE_SIZE as f32 / 2.0;
    for (pixel, actual) in frame.get_final_buffers()[COLOR].iter().enumerate() {
        let position = [(pixel % IMAGE_SIZE) as f32 + 0.5 - half_size, half_size - (pixel / IMAGE_SIZE) as f32 - 0.5];
        let covers_pixel = |center: [f32; 2], width: f32| {
            (0..2).all(|axis| (position[axis] - center[axis] * half_size).abs() < width / 2.0)
        };
        let square = squares.iter().find(|(center, _, width)| covers_pixel(*center, *width));
        let expected = square.map_or(&background.get_final_buffers()[COLOR][pixel][..], |(_, color, _)| color);
        assert!(is_near(*actual, expected, 0.003), "at {position:?}: expected {expected:?}, found {actual:?}");
    }
}

const EDGE_MIDPOINTS: [Square; 3] =
    [([0.5, 0.0], [1.0, 0.0, 0.0], 3.0), ([0.0, 0.5], [0.0, 1.0, 0.0], 9.0), ([0.0, 0.0], [0.0, 0.0, 1.0], 15.0)];

/// The geometry stage reads and writes a struct where the other stages declare separate varyings, so this also tests
/// that varyings are matched by location.
#[test]
fn a_triangle_emits_its_edge_midpoints_and_its_centroid() {
    let centroid = ([1.0 / 6.0; 2], [1.0 / 3.0; 3], 9.0);
    assert_squares(TestPack::from_bundled("points"), &[&EDGE_MIDPOINTS[..], &[centroid]].concat());
}

#[test]
fn each_invocation_emits_one_point() {
    let pack =
        TestPack::from_bundled("points").with_replacement(GEOMETRY_SHADER_PATH, "invocations = 4", "invocations = 2");
    assert_squares(pack, &EDGE_MIDPOINTS[..2]);
}
