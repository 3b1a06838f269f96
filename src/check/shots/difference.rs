//! The difference metric for two images. Stored tolerances are values of this metric, so it must not change.

use glam::Vec4;

use super::pixels::Pixels;
use crate::base::image::Image;

/// The difference between a reference image and a new image, after a 3×3 box blur of the signed channel deltas.
///
/// Drivers differ in dithering and by one pixel at edges. The blur cancels the first and attenuates the second.
pub struct Difference<'a> {
    reference: &'a Pixels,
    /// For each pixel, the largest absolute blurred delta of its channels, from 0 to 1.
    magnitudes: Vec<f32>,
    /// Whether every channel of every pixel is equal. `magnitudes` cannot show this, since the blur can cancel deltas.
    pub is_identical: bool,
}

impl<'a> Difference<'a> {
    /// Returns `None` if `reference` and `actual` have different sizes.
    pub fn new(reference: &'a Pixels, actual: &Pixels) -> Option<Self> {
        if reference.get_size() != actual.get_size() {
            return None;
        }
        let [width, height] = reference.get_size().to_array().map(|extent| extent as usize);
        let compute_pixel_deltas = |index| {
            let reference_values = reference.get_values(index);
            let actual_values = actual.get_values(index);
            std::array::from_fn(|channel| compute_delta(reference_values[channel], actual_values[channel]))
        };
        let deltas: Vec<[f32; 4]> = (0..width * height).map(compute_pixel_deltas).collect();
        let get_window =
            |center: usize, extent: usize| [center.saturating_sub(1), center, (center + 1).min(extent - 1)];
        let blur_pixel = |index| {
            let mut sum = Vec4::ZERO;
            for y in get_window(index / width, height) {
                for x in get_window(index % width, width) {
                    sum += Vec4::from(deltas[y * width + x]);
                }
            }
            sum.abs().max_element() / 9.0
        };
        let is_identical = deltas.iter().all(|delta| *delta == [0.0; 4]);
        Some(Self { reference, magnitudes: (0..width * height).map(blur_pixel).collect(), is_identical })
    }

    /// Returns the root mean square, which detects both a small global difference and a large local difference.
    pub fn compute_rms(&self) -> f64 {
        let sum_of_squares: f64 = self.magnitudes.iter().map(|&magnitude| f64::from(magnitude).powi(2)).sum();
        (sum_of_squares / self.magnitudes.len() as f64).sqrt()
    }

    /// Returns the reference in dark gray, overlaid with small differences in red and large differences in yellow.
    pub fn to_heatmap(&self) -> Image {
        /// The magnitude that maps to pure red.
        const RED_MAGNITUDE: f32 = 0.04;
        let reference = self.reference.to_preview();
        let pixels = reference.pixels.iter().zip(&self.magnitudes).map(|(&[r, g, b, _], magnitude)| {
            let gray = (f32::from(r) + f32::from(g) + f32::from(b)) / 9.0;
            let intensity = (magnitude / RED_MAGNITUDE).sqrt();
            let color = [255.0, (intensity - 1.0).clamp(0.0, 2.0) * 127.5, 0.0];
            let [r, g, b] = color.map(|channel| (gray + (channel - gray) * intensity.min(1.0)) as u8);
            [r, g, b, 255]
        });
        Image { pixels: pixels.collect(), ..reference }
    }
}

/// Returns `actual - reference`, clamped to the range -1 to 1. If either magnitude exceeds 1, the delta is relative to
/// the larger magnitude.
fn compute_delta(reference: f64, actual: f64) -> f32 {
    if reference == actual || reference.is_nan() && actual.is_nan() {
        return 0.0;
    }
    let delta = (actual - reference) / reference.abs().max(actual.abs()).max(1.0);
    if delta.is_nan() { 1.0 } else { delta.clamp(-1.0, 1.0) as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_pixels(width: u32, height: u32, get_pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Pixels {
        Pixels::from_image(Image::from_fn(width, height, get_pixel))
    }

    #[test]
    fn deltas_above_one_are_relative_to_the_larger_value() {
        assert_eq!([compute_delta(0.25, 0.5), compute_delta(2.0, 8.0), compute_delta(-4.0, -2.0)], [0.25, 0.75, 0.5]);
        assert_eq!([compute_delta(f64::INFINITY, f64::INFINITY), compute_delta(f64::NAN, f64::NAN)], [0.0, 0.0]);
        assert_eq!(
            [compute_delta(1.0, f64::INFINITY), compute_delta(f64::NAN, 0.0), compute_delta(-5.0, 5.0)],
            [1.0; 3]
        );
    }

    /// Returns the difference between a gray image and a copy whose green channel comes from `get_green`.
    fn compute_rms_against_gray(get_green: impl Fn(u32, u32) -> u8) -> f64 {
        let gray = create_pixels(100, 100, |_, _| [100; 4]);
        Difference::new(&gray, &create_pixels(100, 100, |x, y| [100, get_green(x, y), 100, 0])).unwrap().compute_rms()
    }

    #[test]
    fn blur_preserves_a_uniform_delta_and_attenuates_dither_to_one_ninth() {
        assert_eq!(compute_rms_against_gray(|_, _| 100), 0.0);
        assert!((compute_rms_against_gray(|_, _| 151) - 0.2).abs() < 1e-6);
        assert!((compute_rms_against_gray(|x, y| if (x + y) % 2 == 0 { 151 } else { 49 }) - 0.2 / 9.0).abs() < 1e-6);
    }

    #[test]
    fn blur_distributes_a_single_pixel_delta_over_nine_pixels() {
        let expected = (9.0 * (0.2f64 / 9.0).powi(2) / 10_000.0).sqrt();
        assert!((compute_rms_against_gray(|x, y| if (x, y) == (5, 5) { 151 } else { 100 }) - expected).abs() < 1e-9);
    }

    #[test]
    fn heatmap_highlights_only_changed_pixels() {
        let reference = create_pixels(9, 1, |_, _| [90; 4]);
        let actual = create_pixels(9, 1, |x, _| [if x < 3 { 255 } else { 90 }; 4]);
        let heatmap = Difference::new(&reference, &actual).unwrap().to_heatmap();
        assert_eq!([heatmap.pixel(0, 0), heatmap.pixel(8, 0)], [[255, 255, 0, 255], [30, 30, 30, 255]]);
        assert!(Difference::new(&reference, &create_pixels(1, 9, |_, _| [90; 4])).is_none());
    }
}
