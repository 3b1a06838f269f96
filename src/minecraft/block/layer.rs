//! The render layers of terrain.

/// The terrain pass that draws a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum RenderLayer {
    #[default]
    Solid,
    #[strum(serialize = "cutout", serialize = "cutout_mipped")]
    Cutout,
    Translucent,
}
