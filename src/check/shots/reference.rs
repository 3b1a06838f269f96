//! Reads and encodes reference images: PNG or OpenEXR files with optional frame count and driver metadata.

use std::error::Error;
use std::io::Cursor;
use std::num::NonZeroU32;

use exr::prelude::{
    self as exr_io, AnyChannel, AttributeValue, FlatSamples, ReadChannels, ReadLayers, Text, WritableImage,
};
use glam::UVec2;

use super::pixels::Pixels;
use crate::base::image::{self, Image, MAX_IMAGE_DIMENSION};
use crate::base::vfs::{FileError, FileTree};
use crate::gpu_types::{DriverInfo, Format, SampleType};
use crate::project::manifest::Shot;
use crate::render::TextureReadback;

/// Relative to the pack's root.
pub const DIRECTORY: &str = "shots";
/// In lookup order.
pub const EXTENSIONS: [&str; 2] = ["exr", "png"];
const FRAME_COUNT_KEY: &str = "shadebox frames";
const DRIVER_KEY: &str = "shadebox driver";
/// Marks an OpenEXR file whose unsigned channels store signed integers, for which the format has no type.
const SIGNED_KEY: &str = "shadebox signed";
const CHANNEL_NAMES: [&str; 4] = ["R", "G", "B", "A"];

/// The image of a shot with its metadata: either the stored reference or a new rendering.
pub struct ShotImage {
    pub pixels: Pixels,
    /// The number of frames until the image converged. `None` if the shot sets `frames`.
    pub frame_count: Option<NonZeroU32>,
    pub driver_name: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read the reference `{path}`: {cause}")]
pub struct ReadError {
    pub path: String,
    pub cause: FileError,
}

/// Returns the path of the reference of `shot`, relative to the pack's root.
pub fn get_path(shot: &Shot, extension: &str) -> String {
    format!("{DIRECTORY}/{}.{extension}", shot.name.value)
}

pub fn format_driver(driver: &DriverInfo) -> String {
    format!("{} with OpenGL {}", driver.renderer, driver.version)
}

impl ShotImage {
    /// Reads the reference of `shot` from `files`. Returns `None` if it does not exist.
    pub fn read_reference(files: &FileTree, shot: &Shot) -> Result<Option<Self>, ReadError> {
        for extension in EXTENSIONS {
            let path = get_path(shot, extension);
            let file = match files.read(&path) {
                Err(FileError::Missing) => continue,
                Err(cause) => return Err(ReadError { path, cause }),
                Ok(file) => file,
            };
            let decoded = if extension == "exr" { Self::from_exr(&file) } else { Self::from_png(&file) };
            return match decoded {
                Ok(image) => Ok(Some(image)),
                Err(error) => Err(ReadError { path, cause: FileError::Unreadable(error.to_string()) }),
            };
        }
        Ok(None)
    }

    pub fn get_extension(&self) -> &'static str {
        match self.pixels {
            Pixels::Unorm8(_) => "png",
            Pixels::FullRange(_) => "exr",
        }
    }

    /// Encodes the image in the format that [`Self::get_extension`] returns.
    pub fn encode_file(&self) -> Vec<u8> {
        let mut metadata = Vec::new();
        if let Some(frame_count) = self.frame_count {
            metadata.push((FRAME_COUNT_KEY, frame_count.to_string()));
        }
        if let Some(driver_name) = &self.driver_name {
            metadata.push((DRIVER_KEY, driver_name.clone()));
        }
        match &self.pixels {
            Pixels::Unorm8(image) => image.to_stored_png(metadata),
            Pixels::FullRange(readback) => encode_exr(readback, metadata),
        }
    }

    fn from_png(file: &[u8]) -> Result<Self, Box<dyn Error>> {
        let pixels = Pixels::from_image(Image::from_png(file)?);
        let frame_count = image::read_png_text(file, FRAME_COUNT_KEY).and_then(|text| text.parse().ok());
        Ok(Self { pixels, frame_count, driver_name: image::read_png_text(file, DRIVER_KEY) })
    }

    fn from_exr(file: &[u8]) -> Result<Self, Box<dyn Error>> {
        for header in exr_io::MetaData::read_from_buffered(file, false)?.headers {
            let (width, height) = header.layer_size.into();
            if width.max(height) > MAX_IMAGE_DIMENSION as usize || header.channels.list.len() != CHANNEL_NAMES.len() {
                return Err(
                    format!("expected 4 channels, and a width and height of at most {MAX_IMAGE_DIMENSION}").into()
                );
            }
        }
        let reader = exr_io::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
        let layer = reader.all_attributes().from_buffered(Cursor::new(file))?.layer_data;
        let get_text = |keyword: &str| match layer.attributes.other.get(&Text::from(keyword))? {
            AttributeValue::Text(text) => Some(text.to_string()),
            _ => None,
        };
        let channels = &layer.channel_data.list;
        let format = match channels.iter().all(|channel| matches!(channel.sample_data, FlatSamples::U32(_))) {
            true if get_text(SIGNED_KEY).is_some() => Format::RGBA32I,
            true => Format::RGBA32UI,
            false => Format::RGBA32F,
        };
        let mut bits = vec![[0; 4]; layer.size.area()];
        for (channel_index, name) in CHANNEL_NAMES.into_iter().enumerate() {
            let Some(channel) = channels.iter().find(|channel| channel.name.eq(name)) else {
                return Err(format!("the channel `{name}` is missing").into());
            };
            for (texel, sample) in bits.iter_mut().zip(channel.sample_data.values()) {
                texel[channel_index] = if format.is_integer() { sample.to_u32() } else { sample.to_f32().to_bits() };
            }
        }
        let size = UVec2::new(layer.size.width() as u32, layer.size.height() as u32);
        let frame_count = get_text(FRAME_COUNT_KEY).and_then(|text| text.parse().ok());
        let pixels = Pixels::FullRange(TextureReadback::from_bits(size, format, bits));
        Ok(Self { pixels, frame_count, driver_name: get_text(DRIVER_KEY) })
    }
}

/// Encodes `readback` losslessly, with `metadata` as text attributes.
fn encode_exr(readback: &TextureReadback, mut metadata: Vec<(&'static str, String)>) -> Vec<u8> {
    let channels = CHANNEL_NAMES.into_iter().enumerate().map(|(index, name)| match &readback.integer_bits {
        Some(bits) => AnyChannel::new(name, FlatSamples::U32(bits.iter().map(|texel| texel[index]).collect())),
        None => AnyChannel::new(name, FlatSamples::F32(readback.texels.iter().map(|texel| texel[index]).collect())),
    });
    let size = (readback.size.x as usize, readback.size.y as usize);
    let channels = exr_io::AnyChannels::sort(channels.collect());
    let mut image = exr_io::Image::from_encoded_channels(size, exr_io::Encoding::SMALL_LOSSLESS, channels);
    if readback.format.get_sample_type() == SampleType::Signed {
        metadata.push((SIGNED_KEY, "true".to_owned()));
    }
    for (keyword, text) in metadata {
        // OpenEXR text is Latin-1.
        if let Some(text) = Text::new_or_none(text) {
            image.layer_data.attributes.other.insert(keyword.into(), AttributeValue::Text(text));
        }
    }
    let mut file = Cursor::new(Vec::new());
    image.write().to_buffered(&mut file).expect("the image is not empty, and a write to memory cannot fail");
    file.into_inner()
}
