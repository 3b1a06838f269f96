//! The particle types that a scene file can name.

/// A particle type. Its serialized name is its Minecraft ID.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParticleKind {
    Bubble,
    CampfireCosySmoke,
    Flame,
    HappyVillager,
}
