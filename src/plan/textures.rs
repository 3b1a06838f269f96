//! Descriptors of the textures and storage buffers that a frame needs.

use std::fmt;

use glam::{UVec2, UVec3};
use ustr::Ustr;

use crate::base::diagnostic::Place;
use crate::gpu_types::{Format, PixelLayout, TextureTarget};
use crate::minecraft::samplers::NOISE_SAMPLER;
use crate::minecraft::{COLOR_BUFFER_COUNT, RenderTarget};

/// One of a color buffer's two textures. A pass reads one while it draws to the other. A frame starts on `Main`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PingPongSlot {
    Main,
    Alt,
}

/// The set of color buffers whose current texture is [`PingPongSlot::Alt`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FlipState(u64);

impl FlipState {
    pub fn flip(&mut self, buffer: RenderTarget) {
        self.0 ^= Self::get_bit_mask(buffer);
    }

    /// Returns the texture that holds the latest contents of `buffer`.
    pub fn get_current_texture(self, buffer: RenderTarget) -> TextureKey {
        TextureKey::Buffer(
            buffer,
            if self.0 & Self::get_bit_mask(buffer) == 0 { PingPongSlot::Main } else { PingPongSlot::Alt },
        )
    }

    /// Returns the texture of `buffer` that a full-screen pass draws to.
    pub fn get_back_texture(self, buffer: RenderTarget) -> TextureKey {
        Self(!self.0).get_current_texture(buffer)
    }

    fn get_bit_mask(buffer: RenderTarget) -> u64 {
        match buffer {
            RenderTarget::Color(index) => 1 << index,
            RenderTarget::ShadowColor(index) => 1 << (COLOR_BUFFER_COUNT + index),
            RenderTarget::Depth(_) | RenderTarget::ShadowDepth(_) => 0,
        }
    }
}

/// Identifies a texture, and is stable across reloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TextureKey {
    Buffer(RenderTarget, PingPongSlot),
    /// A custom image, identified by its name in `image.<name>`.
    Image(Ustr),
    /// A custom texture, identified by the properties key that declares it.
    File(Ustr),
    Noise,
    /// The render target of `final`.
    Screen,
}

impl TextureKey {
    /// Returns the name that a pack uses for the texture, which is the same for a buffer's main and alt textures.
    pub fn to_base_name(self) -> String {
        if let Self::Buffer(buffer, _) = self { buffer.to_string() } else { self.to_string() }
    }
}

impl fmt::Display for TextureKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Buffer(buffer, PingPongSlot::Main) => write!(f, "{buffer}"),
            Self::Buffer(buffer, PingPongSlot::Alt) => write!(f, "{buffer}.alt"),
            Self::Image(name) | Self::File(name) => write!(f, "{name}"),
            Self::Noise => f.write_str(NOISE_SAMPLER),
            Self::Screen => write!(f, "screen"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextureDescriptor {
    pub target: TextureTarget,
    pub format: Format,
    pub size: Size,
    pub has_mipmaps: bool,
    pub content: InitialContent,
    /// The location of the key that declares the texture or its size, if there is one.
    pub location: Option<Place>,
}

/// The contents of a texture after loading.
#[derive(Clone, Debug, PartialEq)]
pub enum InitialContent {
    Color([f32; 4]),
    Noise,
    /// The path of a PNG file in the pack, which also determines the texture's size.
    Png(String),
    Raw(String, PixelLayout),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size(pub [Extent; 3]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Pixels(u32),
    /// A fraction of the screen size.
    Relative(f32),
}

impl Size {
    pub const SCREEN: Self = Self::new_2d(Extent::Relative(1.0), Extent::Relative(1.0));

    pub const fn new_2d(width: Extent, height: Extent) -> Self {
        Self([width, height, Extent::Pixels(1)])
    }

    pub const fn new_square(side_length: u32) -> Self {
        Self::new_2d(Extent::Pixels(side_length), Extent::Pixels(side_length))
    }

    /// Resolves the size for `screen_size`. Relative extents are truncated, and each extent is at least 1.
    pub fn to_pixels(self, screen_size: UVec2) -> UVec3 {
        let screen_size = screen_size.extend(1);
        UVec3::from_array(std::array::from_fn(|axis| match self.0[axis] {
            Extent::Pixels(pixels) => pixels.max(1),
            Extent::Relative(fraction) => ((screen_size[axis] as f32 * fraction) as u32).max(1),
        }))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let axis_count = if self.0[2] == Extent::Pixels(1) { 2 } else { 3 };
        let extents = self.0[..axis_count].iter().zip(["W", "H", ""]).map(|(extent, symbol)| match extent {
            Extent::Pixels(pixels) => pixels.to_string(),
            Extent::Relative(1.0) => symbol.to_owned(),
            Extent::Relative(fraction) => format!("{fraction}{symbol}"),
        });
        write!(f, "{}", extents.collect::<Vec<_>>().join("×"))
    }
}

/// A shader storage buffer.
#[derive(Clone, Debug, PartialEq)]
pub struct StorageBufferDescriptor {
    /// The size of one element, in bytes.
    pub element_size: u64,
    /// The number of elements along each axis: 1×1 for a fixed size, or relative to the screen.
    pub dimensions: Size,
    /// The path of a file in the pack that initializes the start of the buffer.
    pub initial_data_path: Option<String>,
    pub location: Place,
}
