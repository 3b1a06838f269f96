//! Samples and compares pixels.

use glam::{UVec2, Vec2, Vec3, Vec4, uvec2};
use shadebox::render::TextureReadback;

/// A texture readback that is sampled at coordinates in texels, with the origin at the top left corner.
pub struct SampledBuffer {
    pub readback: TextureReadback,
}

impl SampledBuffer {
    pub fn get_size(&self) -> UVec2 {
        self.readback.size
    }

    /// Returns the texel that contains `point`, clamped to the edge.
    pub fn sample_nearest(&self, point: Vec2) -> Vec4 {
        let texel = point.as_uvec2().min(self.get_size() - 1);
        self.readback.get_texel(texel.x, texel.y).into()
    }

    pub fn sample_rgb(&self, point: Vec2) -> Vec3 {
        self.sample_nearest(point).truncate()
    }

    pub fn sample_linear(&self, point: Vec2) -> Vec4 {
        let corner = (point - 0.5).floor();
        let fraction = (point - 0.5).fract_gl();
        let sample_row = |left: Vec2| self.sample_nearest(left).lerp(self.sample_nearest(left + Vec2::X), fraction.x);
        sample_row(corner).lerp(sample_row(corner + Vec2::Y), fraction.y)
    }
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32, location: impl std::fmt::Debug) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "at {location:?}: expected {expected} ± {tolerance}, found {actual}"
    );
}

/// Asserts that `before` and `after` are equal at `pixels`, except for the last bit of a half float.
#[track_caller]
pub fn assert_unchanged(before: &SampledBuffer, after: &SampledBuffer, pixels: &[Vec2]) {
    for &pixel in pixels {
        let expected = before.sample_rgb(pixel);
        let actual = after.sample_rgb(pixel);
        assert!(
            expected.abs_diff_eq(actual, 0.003 * expected.max_element()),
            "pixel {pixel} changed from {expected} to {actual}"
        );
    }
}

/// Iterates over the pixel centers of an image of `size` in row-major order, starting at the top left corner.
pub fn iter_pixel_centers(size: UVec2) -> impl Iterator<Item = Vec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y).as_vec2() + 0.5))
}

/// Returns whether the first `expected.len()` channels of `actual` are within `tolerance` of `expected`.
pub fn is_near(actual: [f32; 4], expected: &[f32], tolerance: f32) -> bool {
    actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() <= tolerance)
}

#[track_caller]
pub fn assert_texel_near(actual: [f32; 4], expected: &[f32], tolerance: f32) {
    assert!(is_near(actual, expected, tolerance), "expected {expected:?}, found {actual:?}");
}

/// Returns `source` blended over `destination` with `alpha`.
pub fn blend_over(source: [f32; 3], alpha: f32, destination: [f32; 3]) -> [f32; 3] {
    [0, 1, 2].map(|channel| source[channel] * alpha + destination[channel] * (1.0 - alpha))
}

pub fn to_rgb([r, g, b, _]: [f32; 4]) -> [f32; 3] {
    [r, g, b]
}
