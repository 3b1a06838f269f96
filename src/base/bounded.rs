//! Numbers in TOML files that are range-checked during deserialization.

use serde::Deserialize;

/// A number from `MIN` to `MAX` inclusive, and therefore finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Bounded<const MIN: i32, const MAX: i32>(pub f64);

pub type Fraction = Bounded<0, 1>;

impl<const MIN: i32, const MAX: i32> TryFrom<f64> for Bounded<MIN, MAX> {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        if !(MIN.into()..=MAX.into()).contains(&number) {
            return Err(format!("expected a number from {MIN} to {MAX}, found {number:?}"));
        }
        Ok(Self(number))
    }
}

impl<const MIN: i32, const MAX: i32> Bounded<MIN, MAX> {
    pub fn to_f32(self) -> f32 {
        self.0 as f32
    }
}
