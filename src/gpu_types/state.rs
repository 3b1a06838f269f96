//! Fixed-function state. Enums parse from their `shaders.properties` names, and have GL's constants as discriminants.

use strum::{Display, EnumString, VariantNames};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PipelineState {
    /// `None` disables the depth test.
    pub depth_test: Option<CompareFunction>,
    pub depth_write: bool,
    pub cull_back_faces: bool,
    /// Biases depth toward the camera, so that polygons pass the depth test against a coplanar surface.
    pub polygon_offset: bool,
    pub color_mask: [bool; 4],
    /// The states for front faces and for back faces. `None` disables the stencil test.
    pub stencil: Option<[StencilState; 2]>,
    pub alpha_test: AlphaTest,
}

impl Default for PipelineState {
    /// Returns the state of a full-screen pass.
    fn default() -> Self {
        Self {
            depth_test: None,
            depth_write: false,
            cull_back_faces: false,
            polygon_offset: false,
            color_mask: [true; 4],
            stencil: None,
            alpha_test: AlphaTest::OFF,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
#[repr(u32)]
pub enum CompareFunction {
    Never = glow::NEVER,
    Less = glow::LESS,
    Equal = glow::EQUAL,
    LEqual = glow::LEQUAL,
    Greater = glow::GREATER,
    NotEqual = glow::NOTEQUAL,
    GEqual = glow::GEQUAL,
    Always = glow::ALWAYS,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AlphaTest {
    pub compare: CompareFunction,
    pub reference: f32,
}

impl AlphaTest {
    pub const OFF: Self = Self { compare: CompareFunction::Always, reference: 0.0 };

    pub const fn greater_than(reference: f32) -> Self {
        Self { compare: CompareFunction::Greater, reference }
    }
}

/// The factors for source color, destination color, source alpha and destination alpha.
pub type BlendFactors = [BlendFactor; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", ascii_case_insensitive)]
#[repr(u32)]
pub enum BlendFactor {
    Zero = glow::ZERO,
    One = glow::ONE,
    SrcColor = glow::SRC_COLOR,
    OneMinusSrcColor = glow::ONE_MINUS_SRC_COLOR,
    DstColor = glow::DST_COLOR,
    OneMinusDstColor = glow::ONE_MINUS_DST_COLOR,
    SrcAlpha = glow::SRC_ALPHA,
    OneMinusSrcAlpha = glow::ONE_MINUS_SRC_ALPHA,
    DstAlpha = glow::DST_ALPHA,
    OneMinusDstAlpha = glow::ONE_MINUS_DST_ALPHA,
    SrcAlphaSaturate = glow::SRC_ALPHA_SATURATE,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StencilState {
    pub compare: CompareFunction,
    /// `None` selects the `stencil_ref` of the object that is drawn.
    pub reference: Option<u8>,
    /// The operations for when the stencil test fails, when the depth test fails, and when both pass.
    pub operations: [StencilOp; 3],
    pub read_mask: u8,
    pub write_mask: u8,
}

impl StencilState {
    pub const IGNORE: Self = Self {
        compare: CompareFunction::Always,
        reference: Some(0),
        operations: [StencilOp::Keep; 3],
        read_mask: 255,
        write_mask: 255,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", ascii_case_insensitive)]
#[repr(u32)]
pub enum StencilOp {
    Keep = glow::KEEP,
    Zero = glow::ZERO,
    Replace = glow::REPLACE,
    Incr = glow::INCR,
    IncrWrap = glow::INCR_WRAP,
    Decr = glow::DECR,
    DecrWrap = glow::DECR_WRAP,
    Invert = glow::INVERT,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub linear: bool,
    pub mipmap_filter: MipmapFilter,
    pub repeat: bool,
    /// Enables depth comparison, for a shadow sampler.
    pub compare: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MipmapFilter {
    #[default]
    Disabled,
    Nearest,
    Linear,
}
