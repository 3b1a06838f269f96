//! Iris's feature flags.

use strum::VariantArray;

/// A name for `iris.features.required` and `iris.features.optional`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", ascii_case_insensitive)]
pub enum Feature {
    SeparateHardwareSamplers,
    HigherShadowcolor,
    CustomImages,
    PerBufferBlending,
    ComputeShaders,
    #[strum(to_string = "TESSELLATION_SHADERS", serialize = "TESSELATION_SHADERS")]
    TessellationShaders,
    EntityTranslucent,
    ReversedCulling,
    BlockEmissionAttribute,
    CanDisableWeather,
    Ssbo,
    FadeVariable,
    TextureFiltering,
}
