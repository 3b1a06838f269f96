//! Trees and huge fungi: [`Tree::build`].

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::builder::LevelBuilder;
use super::primitives::{hash_column, iter_columns, with_height};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Tree {
    Oak,
    #[strum(to_string = "oak")]
    GreatOak,
    Birch,
    Spruce,
    Crimson,
    Warped,
}

impl Tree {
    /// Returns the minimum trunk height below the canopy, and the radius of each canopy layer from bottom to top.
    fn get_profile(self) -> (i32, &'static [f32]) {
        match self {
            Self::Oak => (2, &[2.4, 2.7, 1.9, 1.1]),
            Self::GreatOak => (3, &[2.6, 4.1, 4.3, 3.6, 2.7, 1.5]),
            Self::Birch => (3, &[1.7, 2.3, 2.1, 1.5, 1.1]),
            Self::Spruce => (1, &[2.6, 1.3, 2.2, 1.1, 1.5, 0.5, 1.1, 0.5]),
            Self::Crimson | Self::Warped => (5, &[2.9, 2.9, 2.4, 1.5]),
        }
    }

    /// Builds the tree at `base`, the cell above the ground.
    pub fn build(self, builder: &mut LevelBuilder, base: IVec3) {
        let (min_canopy_y, canopy_radii) = self.get_profile();
        let canopy_y = min_canopy_y + (hash_column(base.xz(), 1) * 2.5) as i32;
        let top_y = canopy_y + canopy_radii.len() as i32 - 3;
        let is_fungus = matches!(self, Self::Crimson | Self::Warped);
        let trunk_state = format!("{self}_{}[axis=y]", if is_fungus { "stem" } else { "log" });
        builder.fill_box(base - IVec3::Y, base + IVec3::Y * top_y, &trunk_state);

        let leaf_states: [_; 6] = std::array::from_fn(|index| {
            format!("{self}_leaves[distance={},persistent=false,waterlogged=false]", index + 1)
        });
        for (&radius, y) in canopy_radii.iter().zip(canopy_y..) {
            let extent = IVec2::splat(radius as i32);
            for offset in iter_columns(-extent, extent) {
                let position = base + with_height(offset, y);
                let roughness = if self == Self::Spruce { 0.0 } else { 0.25 };
                let random = hash_column(position.xz(), position.y);
                let radius_scale = (1.0 - roughness * random * random).max(1.0 / radius).min(1.0);
                if offset.as_vec2().length() > radius * radius_scale {
                    continue;
                }
                let trunk_distance = offset.abs().element_sum() + (y - top_y).max(0);
                let state = match self {
                    _ if is_fungus && random < 0.1 => "shroomlight",
                    Self::Crimson => "nether_wart_block",
                    Self::Warped => "warped_wart_block",
                    _ => &leaf_states[trunk_distance.clamp(1, 6) as usize - 1],
                };
                builder.set_block_if_air(position, state);
            }
        }
    }
}
