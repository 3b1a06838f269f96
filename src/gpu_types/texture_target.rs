//! OpenGL texture targets.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(ascii_case_insensitive)]
#[repr(u32)]
pub enum TextureTarget {
    #[strum(serialize = "TEXTURE_1D")]
    Texture1D = glow::TEXTURE_1D,
    #[strum(serialize = "TEXTURE_2D")]
    Texture2D = glow::TEXTURE_2D,
    #[strum(serialize = "TEXTURE_3D")]
    Texture3D = glow::TEXTURE_3D,
    #[strum(serialize = "TEXTURE_RECTANGLE")]
    Rectangle = glow::TEXTURE_RECTANGLE,
}

impl TextureTarget {
    /// Returns the target that a sampler or image of the GLSL type `type_name` requires.
    pub fn from_glsl_type(type_name: &str) -> Option<Self> {
        match &type_name.trim_end_matches("Shadow")[type_name.find(|character: char| character.is_ascii_digit())?..] {
            "1D" => Some(Self::Texture1D),
            "2D" => Some(Self::Texture2D),
            "3D" => Some(Self::Texture3D),
            "2DRect" => Some(Self::Rectangle),
            _ => None,
        }
    }
}
