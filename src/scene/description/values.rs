//! Scene file value types that are validated during deserialization.

use glam::{DVec3, IVec3, Vec4};
use serde::Deserialize;

use crate::base::bounded::{Bounded, Fraction};
use crate::minecraft::WORLD_BORDER;

/// A number whose magnitude is at most the distance to the world border.
pub type BoundedNumber = Bounded<{ -WORLD_BORDER }, WORLD_BORDER>;

/// An array of three numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Vec<BoundedNumber>")]
pub struct Vector3(pub DVec3);

impl TryFrom<Vec<BoundedNumber>> for Vector3 {
    type Error = String;

    fn try_from(numbers: Vec<BoundedNumber>) -> Result<Self, String> {
        match numbers[..] {
            [x, y, z] => Ok(Self(DVec3::new(x.0, y.0, z.0))),
            _ => Err(format!("expected 3 numbers, found {}", numbers.len())),
        }
    }
}

impl Vector3 {
    /// Returns the position of the block that contains this point.
    pub fn to_block_position(self) -> IVec3 {
        self.0.floor().as_ivec3()
    }
}

/// An RGB or RGBA color. Alpha defaults to 1.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<Fraction>")]
pub struct Color(pub Vec4);

impl TryFrom<Vec<Fraction>> for Color {
    type Error = String;

    fn try_from(channels: Vec<Fraction>) -> Result<Self, String> {
        match channels[..] {
            [r, g, b] => Ok(Self(Vec4::new(r.to_f32(), g.to_f32(), b.to_f32(), 1.0))),
            [r, g, b, a] => Ok(Self(Vec4::new(r.to_f32(), g.to_f32(), b.to_f32(), a.to_f32()))),
            _ => Err(format!("expected 3 or 4 numbers, found {}", channels.len())),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a finite number or an array of 3 finite numbers")]
pub enum Scale {
    Uniform(BoundedNumber),
    PerAxis(Vector3),
}

impl Scale {
    pub fn to_vector(self) -> DVec3 {
        match self {
            Self::Uniform(factor) => DVec3::splat(factor.0),
            Self::PerAxis(factors) => factors.0,
        }
    }
}
