//! Shader stages, and the source text of a program.

/// A shader stage. The variants are in pipeline order.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::VariantArray, serde::Serialize, serde::Deserialize,
)]
pub enum Stage {
    Vertex,
    TessControl,
    TessEvaluation,
    Geometry,
    Fragment,
    Compute,
}

impl Stage {
    pub fn get_file_extension(self) -> &'static str {
        match self {
            Self::Vertex => "vsh",
            Self::TessControl => "tcs",
            Self::TessEvaluation => "tes",
            Self::Geometry => "gsh",
            Self::Fragment => "fsh",
            Self::Compute => "csh",
        }
    }
}

/// The translated stages of a program. Programs with equal texts compile to the same driver program.
pub type ProgramText = Vec<(Stage, String)>;
