//! 8-bit RGBA images, with PNG encoding and decoding.

use std::io::Cursor;

use glam::UVec2;

/// The maximum width or height of an image, in pixels.
pub const MAX_IMAGE_DIMENSION: u32 = 16384;

/// An 8-bit RGBA image in row-major order, top row first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("the file is not a valid PNG: {0}")]
    Invalid(#[from] png::DecodingError),
    #[error("the width or height exceeds the limit of {} pixels", MAX_IMAGE_DIMENSION)]
    TooLarge,
}

/// Parses `WIDTHxHEIGHT`.
pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let parse_dimension =
        |text: &str| text.parse().ok().filter(|dimension| (1..=MAX_IMAGE_DIMENSION).contains(dimension));
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let Some(width) = parse_dimension(width)
        && let Some(height) = parse_dimension(height)
    {
        return Ok(UVec2::new(width, height));
    }
    Err(format!("expected WIDTHxHEIGHT, each from 1 to {MAX_IMAGE_DIMENSION}"))
}

/// Returns the text of the iTXt chunk with `keyword`, as [`Image::to_stored_png`] writes it.
pub fn read_png_text(png_bytes: &[u8], keyword: &str) -> Option<String> {
    let reader = png::Decoder::new(Cursor::new(png_bytes)).read_info().ok()?;
    reader.info().utf8_text.iter().find(|chunk| chunk.keyword == keyword)?.get_text().ok()
}

impl Image {
    /// Creates an image whose pixel in column `x` and row `y` is `get_pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut get_pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let pixels = (0..width * height).map(|index| get_pixel(index % width, index / width)).collect();
        Self { width, height, pixels }
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.width + x) as usize]
    }

    /// Returns the decoded size of `png` in bytes, or `None` if its header is invalid or exceeds the dimension limit.
    pub fn decoded_bytes(png: &[u8]) -> Option<u64> {
        let (width, height) = png::Decoder::new(Cursor::new(png)).read_header_info().ok()?.size();
        if width.max(height) > MAX_IMAGE_DIMENSION {
            return None;
        }
        Some(4 * u64::from(width) * u64::from(height))
    }

    /// Decodes a PNG of any color type and bit depth.
    pub fn from_png(bytes: &[u8]) -> Result<Self, ImageError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        if width.max(height) > MAX_IMAGE_DIMENSION {
            return Err(ImageError::TooLarge);
        }
        let mut samples = vec![0; reader.output_buffer_size().ok_or(ImageError::TooLarge)?];
        let pixels = match reader.next_frame(&mut samples)?.color_type {
            png::ColorType::GrayscaleAlpha => {
                samples.as_chunks().0.iter().map(|&[gray, alpha]| [gray, gray, gray, alpha]).collect()
            }
            _ => samples.as_chunks().0.to_vec(),
        };
        Ok(Self { width, height, pixels })
    }

    /// Returns the red, green and blue samples of each pixel.
    pub fn opaque_samples(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect()
    }

    /// Encodes an RGB PNG with fast compression. Alpha is discarded.
    pub fn to_opaque_png(&self) -> Vec<u8> {
        self.encode_png(png::Compression::Fast, [])
    }

    /// Encodes an RGB PNG with high compression, for long-term storage. `texts` are `(keyword, text)` iTXt chunks.
    pub fn to_stored_png(&self, texts: impl IntoIterator<Item = (&'static str, String)>) -> Vec<u8> {
        self.encode_png(png::Compression::High, texts)
    }

    fn encode_png(
        &self,
        compression: png::Compression,
        texts: impl IntoIterator<Item = (&'static str, String)>,
    ) -> Vec<u8> {
        let samples = self.opaque_samples();
        let mut png_bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut png_bytes, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(compression);
        for (keyword, text) in texts {
            encoder.add_itxt_chunk(keyword.to_owned(), text).expect("adding a text chunk only stores it");
        }
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&samples))
            .expect("`pixels` has `width * height` elements, and writing to a `Vec` cannot fail");
        png_bytes
    }
}
