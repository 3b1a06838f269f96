//! Texture formats, and the pixel layouts of raw texture files.

use strum::{Display, EnumString, VariantArray, VariantNames};

/// One row of the format table.
struct FormatInfo {
    bytes_per_texel: u32,
    encoding: Encoding,
    renderable_fallback: Option<Format>,
}

/// How a format stores its channels.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Normalized,
    Float,
    Signed,
    Unsigned,
    Depth,
    DepthStencil,
}

macro_rules! define_formats {
    (@fallback) => { None };
    (@fallback $fallback:ident) => { Some(Format::$fallback) };
    ($($name:ident $bytes_per_texel:literal $encoding:ident $(=> $fallback:ident)?;)*) => {
        /// A sized internal format, with GL's constant as its discriminant.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantArray, VariantNames)]
        #[strum(ascii_case_insensitive)]
        #[allow(non_camel_case_types, reason = "the names match those in packs and in GL")]
        #[repr(u32)]
        pub enum Format { $($name = glow::$name),* }

        impl Format {
            fn get_info(self) -> FormatInfo {
                match self {
                    $(Self::$name => FormatInfo {
                        bytes_per_texel: $bytes_per_texel,
                        encoding: Encoding::$encoding,
                        renderable_fallback: define_formats!(@fallback $($fallback)?),
                    }),*
                }
            }
        }
    };
}

// Columns: GL's name, bytes per texel, encoding, and after `=>` the renderable fallback of a three-channel format.
define_formats! {
    R8                  1 Normalized;
    RG8                 2 Normalized;
    RGB8                3 Normalized => RGBA8;
    RGBA8               4 Normalized;
    R8_SNORM            1 Normalized;
    RG8_SNORM           2 Normalized;
    RGB8_SNORM          3 Normalized => RGBA8_SNORM;
    RGBA8_SNORM         4 Normalized;
    R8I                 1 Signed;
    RG8I                2 Signed;
    RGB8I               3 Signed => RGBA8I;
    RGBA8I              4 Signed;
    R8UI                1 Unsigned;
    RG8UI               2 Unsigned;
    RGB8UI              3 Unsigned => RGBA8UI;
    RGBA8UI             4 Unsigned;
    R16                 2 Normalized;
    RG16                4 Normalized;
    RGB16               6 Normalized => RGBA16;
    RGBA16              8 Normalized;
    R16_SNORM           2 Normalized;
    RG16_SNORM          4 Normalized;
    RGB16_SNORM         6 Normalized => RGBA16_SNORM;
    RGBA16_SNORM        8 Normalized;
    R16F                2 Float;
    RG16F               4 Float;
    RGB16F              6 Float => RGBA16F;
    RGBA16F             8 Float;
    R16I                2 Signed;
    RG16I               4 Signed;
    RGB16I              6 Signed => RGBA16I;
    RGBA16I             8 Signed;
    R16UI               2 Unsigned;
    RG16UI              4 Unsigned;
    RGB16UI             6 Unsigned => RGBA16UI;
    RGBA16UI            8 Unsigned;
    R32F                4 Float;
    RG32F               8 Float;
    RGB32F             12 Float => RGBA32F;
    RGBA32F            16 Float;
    R32I                4 Signed;
    RG32I               8 Signed;
    RGB32I             12 Signed => RGBA32I;
    RGBA32I            16 Signed;
    R32UI               4 Unsigned;
    RG32UI              8 Unsigned;
    RGB32UI            12 Unsigned => RGBA32UI;
    RGBA32UI           16 Unsigned;
    R3_G3_B2            1 Normalized => RGBA8;
    RGBA2               1 Normalized;
    RGBA4               2 Normalized;
    RGB565              2 Normalized => RGBA8;
    RGB5_A1             2 Normalized;
    RGB10_A2            4 Normalized;
    RGB10_A2UI          4 Unsigned;
    R11F_G11F_B10F      4 Float;
    RGB9_E5             4 Float => RGBA16F;
    DEPTH_COMPONENT32F  4 Depth;
    DEPTH32F_STENCIL8   8 DepthStencil;
}

/// The type of value that a shader samples from a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleType {
    Float,
    Signed,
    Unsigned,
    Depth,
    DepthStencil,
}

impl SampleType {
    /// Returns the value of a channel, given its 32 `bits` as GL transfers them.
    pub fn decode(self, bits: u32) -> f64 {
        match self {
            Self::Signed => bits.cast_signed().into(),
            Self::Unsigned => bits.into(),
            Self::Float | Self::Depth | Self::DepthStencil => f32::from_bits(bits).into(),
        }
    }
}

impl Format {
    /// Parses the name of a color format, as a pack writes it.
    pub fn parse(name: &str) -> Option<Self> {
        let format = if name.eq_ignore_ascii_case("RGBA") { Some(Self::RGBA8) } else { name.parse().ok() };
        format.filter(|format| !format.is_depth())
    }

    /// Returns the size of a texel in bytes, excluding any padding by the driver.
    pub fn get_texel_size(self) -> u32 {
        self.get_info().bytes_per_texel
    }

    pub fn get_sample_type(self) -> SampleType {
        match self.get_info().encoding {
            Encoding::Normalized | Encoding::Float => SampleType::Float,
            Encoding::Signed => SampleType::Signed,
            Encoding::Unsigned => SampleType::Unsigned,
            Encoding::Depth => SampleType::Depth,
            Encoding::DepthStencil => SampleType::DepthStencil,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.get_sample_type(), SampleType::Signed | SampleType::Unsigned)
    }

    /// Returns whether the format can store a NaN or an infinity. Depth formats cannot, since writes are clamped.
    pub fn can_store_nan(self) -> bool {
        self.get_info().encoding == Encoding::Float
    }

    /// Returns whether this is a color format that stores fixed-point values from 0, or -1, to 1.
    pub fn is_normalized(self) -> bool {
        self.get_info().encoding == Encoding::Normalized
    }

    pub fn is_depth(self) -> bool {
        matches!(self.get_sample_type(), SampleType::Depth | SampleType::DepthStencil)
    }

    /// Returns whether GL supports image load and store for the format.
    pub fn supports_image_load_store(self) -> bool {
        self.get_renderable_fallback().is_none()
            && !matches!(self, Self::RGBA2 | Self::RGBA4 | Self::RGB5_A1)
            && !self.is_depth()
    }

    /// For a three-channel format that GL does not require to be renderable, returns a four-channel format that can
    /// represent all its values.
    pub fn get_renderable_fallback(self) -> Option<Self> {
        self.get_info().renderable_fallback
    }
}

/// The memory layout of a pixel: the `format` and `type` parameters of a GL pixel transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelLayout {
    pub channels: Channels,
    pub component: Component,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", ascii_case_insensitive)]
#[repr(u32)]
pub enum Channels {
    Red = glow::RED,
    Rg = glow::RG,
    Rgb = glow::RGB,
    Bgr = glow::BGR,
    Rgba = glow::RGBA,
    Bgra = glow::BGRA,
    RedInteger = glow::RED_INTEGER,
    RgInteger = glow::RG_INTEGER,
    RgbInteger = glow::RGB_INTEGER,
    BgrInteger = glow::BGR_INTEGER,
    RgbaInteger = glow::RGBA_INTEGER,
    BgraInteger = glow::BGRA_INTEGER,
}

macro_rules! define_component_types {
    (unpacked: $($unpacked:ident $channel_size:literal)*; packed: $($packed:ident $pixel_size:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
        #[strum(ascii_case_insensitive)]
        #[allow(non_camel_case_types, reason = "the names match those in packs and in GL")]
        #[repr(u32)]
        pub enum Component { $($unpacked = glow::$unpacked,)* $($packed = glow::$packed,)* }

        impl Component {
            fn get_pixel_size(self, channel_count: u64) -> u64 {
                match self {
                    $(Self::$unpacked => $channel_size * channel_count,)*
                    $(Self::$packed => $pixel_size,)*
                }
            }
        }
    };
}

// Each name is followed by its size in bytes: per channel if unpacked, and per pixel if packed.
define_component_types! {
    unpacked: BYTE 1 UNSIGNED_BYTE 1 SHORT 2 UNSIGNED_SHORT 2 HALF_FLOAT 2 INT 4 UNSIGNED_INT 4 FLOAT 4;
    packed:
    UNSIGNED_BYTE_3_3_2 1          UNSIGNED_BYTE_2_3_3_REV 1
    UNSIGNED_SHORT_5_6_5 2         UNSIGNED_SHORT_5_6_5_REV 2
    UNSIGNED_SHORT_4_4_4_4 2       UNSIGNED_SHORT_4_4_4_4_REV 2
    UNSIGNED_SHORT_5_5_5_1 2       UNSIGNED_SHORT_1_5_5_5_REV 2
    UNSIGNED_INT_8_8_8_8 4         UNSIGNED_INT_8_8_8_8_REV 4
    UNSIGNED_INT_10_10_10_2 4      UNSIGNED_INT_2_10_10_10_REV 4
    UNSIGNED_INT_10F_11F_11F_REV 4 UNSIGNED_INT_5_9_9_9_REV 4
}

impl PixelLayout {
    pub const RGBA8: Self = Self { channels: Channels::Rgba, component: Component::UNSIGNED_BYTE };
    pub const RGBA32F: Self = Self { channels: Channels::Rgba, component: Component::FLOAT };

    /// Returns the size of a pixel in bytes.
    pub fn get_pixel_size(self) -> u64 {
        self.component.get_pixel_size(self.channels.get_count())
    }
}

impl Channels {
    fn get_count(self) -> u64 {
        match self {
            Self::Red | Self::RedInteger => 1,
            Self::Rg | Self::RgInteger => 2,
            Self::Rgb | Self::Bgr | Self::RgbInteger | Self::BgrInteger => 3,
            Self::Rgba | Self::Bgra | Self::RgbaInteger | Self::BgraInteger => 4,
        }
    }
}
