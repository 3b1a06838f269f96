//! The values of the `renderStage` uniform.

use strum::VariantArray;

/// A value of `renderStage`. Each is also defined as the macro `MC_RENDER_STAGE_<name>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum RenderStage {
    None,
    Sky,
    Sunset,
    CustomSky,
    Sun,
    Moon,
    Stars,
    Void,
    TerrainSolid,
    TerrainCutoutMipped,
    TerrainCutout,
    Entities,
    BlockEntities,
    Destroy,
    Outline,
    Debug,
    HandSolid,
    TerrainTranslucent,
    Tripwire,
    Particles,
    Clouds,
    RainSnow,
    WorldBorder,
    HandTranslucent,
}
