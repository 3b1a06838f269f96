//! Maps a buffer's values to displayable colors: [`DisplayTransform::apply`].

use crate::base::image::Image;
use crate::render::TextureReadback;

pub const NAN_COLOR: [u8; 4] = [255, 0, 255, 255];
pub const INFINITY_COLOR: [u8; 4] = [0, 255, 255, 255];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DisplayTransform {
    /// The index of the channel to display as grayscale, or `None` for RGB.
    pub channel: Option<usize>,
    /// The exposure in stops, which is applied before `range`.
    pub exposure: f32,
    /// The values that map to black and to white.
    pub range: [f32; 2],
}

impl Default for DisplayTransform {
    fn default() -> Self {
        Self { channel: None, exposure: 0.0, range: [0.0, 1.0] }
    }
}

impl DisplayTransform {
    /// Converts `readback` to an image. A texel with NaN or infinity in any channel becomes [`NAN_COLOR`] or
    /// [`INFINITY_COLOR`].
    pub fn apply(&self, readback: &TextureReadback) -> Image {
        let gain = self.exposure.exp2();
        let [black, white] = self.range;
        let channels = self.get_displayed_channels(readback);
        let to_byte = |value: f32| ((value * gain - black) / (white - black) * 255.0 + 0.5) as u8;
        let to_color = |texel: &[f32; 4]| {
            if texel.iter().any(|value| value.is_nan()) {
                NAN_COLOR
            } else if texel.iter().any(|value| value.is_infinite()) {
                INFINITY_COLOR
            } else {
                let [red, green, blue] = channels.map(|channel| to_byte(texel[channel]));
                [red, green, blue, 255]
            }
        };
        let pixels = readback.texels.iter().map(to_color).collect();
        Image { width: readback.size.x, height: readback.size.y, pixels }
    }

    /// Returns the minimum and maximum finite value in the displayed channels of `readback`.
    pub fn get_finite_range(&self, readback: &TextureReadback) -> Option<[f32; 2]> {
        let channels = self.get_displayed_channels(readback);
        let values = readback.texels.iter().flat_map(|texel| channels.map(|channel| texel[channel]));
        let ranges = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
        ranges.reduce(|[min, max], [other_min, other_max]| [min.min(other_min), max.max(other_max)])
    }

    /// Returns the indices of the channels that are displayed as red, green and blue.
    fn get_displayed_channels(&self, readback: &TextureReadback) -> [usize; 3] {
        match self.channel {
            Some(channel) => [channel; 3],
            None if readback.format.is_depth() => [0; 3],
            None => [0, 1, 2],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu_types::Format;

    #[test]
    fn applies_exposure_range_and_channel_and_marks_non_finite_texels() {
        let texels = vec![[1.0, 2.0, 9.0, 0.5], [0.0, 0.0, 0.0, f32::NAN], [f32::NEG_INFINITY, 0.0, -1.0, 1.0]];
        let readback = TextureReadback { size: glam::uvec2(3, 1), format: Format::RGBA32F, texels, integer_bits: None };
        let transform = DisplayTransform { channel: None, exposure: 1.0, range: [1.0, 6.0] };
        assert_eq!(transform.apply(&readback).pixels, [[51, 153, 255, 255], NAN_COLOR, INFINITY_COLOR]);
        assert_eq!(transform.get_finite_range(&readback), Some([-1.0, 9.0]));
        let alpha_transform = DisplayTransform { channel: Some(3), ..DisplayTransform::default() };
        assert_eq!(alpha_transform.apply(&readback).pixels[0], [128, 128, 128, 255]);
    }
}
