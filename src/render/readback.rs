//! Reads a texture back to the CPU, and converts it to an 8-bit image or an EXR file: [`TextureReadback`].

use std::io::Cursor;

use exr::prelude::{SpecificChannels, Vec2, WritableImage};
use glam::UVec2;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::image::Image;
use crate::gl::{self, CurrentContext};
use crate::gpu_types::Format;
use crate::plan::{Plan, TextureKey};

/// The texels of a texture in row-major order, top row first, with the values that a shader would read.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureReadback {
    pub size: UVec2,
    pub format: Format,
    pub texels: Vec<[f32; 4]>,
    /// The exact texels of an integer format. `texels` rounds them to 24 significant bits.
    pub integer_bits: Option<Vec<[u32; 4]>>,
}

/// A texture, and the pass after which it is read back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CapturePoint {
    pub texture: TextureKey,
    /// An index into [`Plan::passes`].
    pub pass_index: usize,
}

impl CapturePoint {
    /// Resolves the buffer or image `buffer_name` after the last pass called `pass_name`, or at the end of the frame if
    /// `pass_name` is `None`.
    pub fn new(plan: &Plan, buffer_name: &str, pass_name: Option<&str>) -> Result<Self> {
        let pass_index = match pass_name {
            Some(pass_name) => find_last_pass(plan, pass_name)?,
            None => plan.passes.len() - 1,
        };
        let texture = match buffer_name.parse() {
            Ok(render_target) => plan.passes[pass_index].flips.get_current_texture(render_target),
            Err(_) => TextureKey::Image(buffer_name.into()),
        };
        if plan.textures.contains_key(&texture) {
            return Ok(Self { texture, pass_index });
        }
        let keys = plan.textures.keys().filter(|key| matches!(key, TextureKey::Buffer(..) | TextureKey::Image(_)));
        let mut available_names: Vec<_> = keys.map(|key| key.to_base_name()).collect();
        available_names.dedup();
        let error = Diagnostic::error(format!("the frame does not use a buffer named `{buffer_name}`"));
        Err(error.with_help(format!("available buffers: {}", available_names.join(", "))).into_input_error())
    }
}

/// Returns the index of the last pass called `pass_name`.
fn find_last_pass(plan: &Plan, pass_name: &str) -> Result<usize> {
    plan.passes.iter().rposition(|pass| pass.name == pass_name).ok_or_else(|| {
        Diagnostic::error(format!("the frame has no pass named `{pass_name}`"))
            .with_help("`shadebox inspect` lists the passes")
            .with_suggestion(pass_name, plan.passes.iter().map(|pass| &pass.name))
            .into_input_error()
    })
}

impl TextureReadback {
    pub(super) fn from_texture(context: &CurrentContext<'_>, texture: &gl::Texture) -> Self {
        let size = texture.size.truncate();
        context.insert_memory_barrier();
        let bits = context.read_texture_region_bits(texture, UVec2::ZERO, size);
        Self::from_bits(size, texture.format, flip_rows(&bits, size))
    }

    /// Decodes the 32 `bits` of each channel, which are floats unless `format` is an integer format.
    pub fn from_bits(size: UVec2, format: Format, bits: Vec<[u32; 4]>) -> Self {
        let sample_type = format.get_sample_type();
        let texels = bits.iter().map(|channels| channels.map(|bits| sample_type.decode(bits) as f32)).collect();
        Self { size, format, texels, integer_bits: format.is_integer().then_some(bits) }
    }

    /// Returns the texel in column `x` and row `y`, counted from the top left.
    pub fn get_texel(&self, x: u32, y: u32) -> [f32; 4] {
        self.texels[(y * self.size.x + x) as usize]
    }

    /// Converts the texels to 8 bits, clamping values to 0..=1, or to 0..=255 for an integer format.
    pub fn to_image(&self) -> Image {
        let scale = self.get_byte_scale();
        Image::from_fn(self.size.x, self.size.y, |x, y| self.get_texel(x, y).map(|value| (value * scale).round() as u8))
    }

    /// Returns the first red, green or blue value that [`Self::to_image`] clamps.
    pub fn find_clamped_value(&self) -> Option<f32> {
        let scale = self.get_byte_scale();
        let mut values = self.texels.iter().flat_map(|texel| &texel[..3]).copied();
        values.find(|value| (value * scale).round() < 0.0 || (value * scale).round() > 255.0)
    }

    fn get_byte_scale(&self) -> f32 {
        if self.format.is_integer() { 1.0 } else { 255.0 }
    }

    /// Encodes the texels as an EXR file with 32-bit float RGBA channels.
    pub fn to_exr(&self) -> Vec<u8> {
        let channels =
            SpecificChannels::rgba(|Vec2(x, y)| <(f32, f32, f32, f32)>::from(self.get_texel(x as u32, y as u32)));
        let image = exr::prelude::Image::from_channels((self.size.x as usize, self.size.y as usize), channels);
        let mut file = Cursor::new(Vec::new());
        image.write().to_buffered(&mut file).expect("the image is not empty, and writing to a `Vec` cannot fail");
        file.into_inner()
    }
}

/// Reverses the row order of `pixels`, which converts GL's bottom-up order to top-down order.
pub(super) fn flip_rows<T: Copy>(pixels: &[T], size: UVec2) -> Vec<T> {
    pixels.chunks(size.x as usize).rev().flatten().copied().collect()
}
