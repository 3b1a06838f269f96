//! The pixels of a shot, at the precision at which they are stored and compared: [`Pixels`].

use glam::UVec2;

use crate::base::image::Image;
use crate::gpu_types::Format;
use crate::render::TextureReadback;

pub enum Pixels {
    /// The final image, or a buffer of at most 8 unsigned normalized bits per channel. Alpha is always 255.
    Unorm8(Image),
    /// Any other buffer, with its alpha.
    FullRange(TextureReadback),
}

impl Pixels {
    pub fn from_image(mut image: Image) -> Self {
        for pixel in &mut image.pixels {
            pixel[3] = 255;
        }
        Self::Unorm8(image)
    }

    pub fn from_readback(readback: TextureReadback) -> Self {
        use Format::{R3_G3_B2, R8, RG8, RGB5_A1, RGB8, RGB565, RGBA2, RGBA4, RGBA8};
        match readback.format {
            R8 | RG8 | RGB8 | RGBA8 | R3_G3_B2 | RGBA2 | RGBA4 | RGB565 | RGB5_A1 => {
                Self::from_image(readback.to_image())
            }
            _ => Self::FullRange(readback),
        }
    }

    pub fn get_size(&self) -> UVec2 {
        match self {
            Self::Unorm8(image) => UVec2::new(image.width, image.height),
            Self::FullRange(readback) => readback.size,
        }
    }

    /// Returns the channels of the pixel at `index`, in row-major order from the top left.
    pub fn get_values(&self, index: usize) -> [f64; 4] {
        match self {
            Self::Unorm8(image) => image.pixels[index].map(|channel| f64::from(channel) / 255.0),
            Self::FullRange(readback) => match &readback.integer_bits {
                Some(bits) => bits[index].map(|bits| readback.format.get_sample_type().decode(bits)),
                None => readback.texels[index].map(f64::from),
            },
        }
    }

    /// Converts the pixels to the format of a PNG reference. The error is the first color value that is out of range.
    pub fn try_to_unorm8(&self) -> Result<Self, f32> {
        match self {
            Self::Unorm8(image) => Ok(Self::Unorm8(image.clone())),
            Self::FullRange(readback) => match readback.find_clamped_value() {
                Some(value) => Err(value),
                None => Ok(Self::from_image(readback.to_image())),
            },
        }
    }

    /// Returns an image for the HTML report. If any value is out of range, each `v` is mapped to `|v| / (1 + |v|)`.
    pub fn to_preview(&self) -> Image {
        if let Ok(Self::Unorm8(image)) = self.try_to_unorm8() {
            return image;
        }
        let size = self.get_size();
        let tone_map = |value: f64| (255.0 - 255.0 / (1.0 + value.abs())).round() as u8;
        Image::from_fn(size.x, size.y, |x, y| self.get_values((y * size.x + x) as usize).map(tone_map))
    }
}
