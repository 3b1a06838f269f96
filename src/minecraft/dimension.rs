//! The dimensions, and their fixed properties.

use serde::{Deserialize, Serialize};

/// One of the game's three dimensions. A pack may have separate programs for each.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Dimension {
    #[default]
    Overworld,
    Nether,
    End,
}

impl Dimension {
    /// Returns the dimension's id in the game, without the namespace.
    pub fn id(self) -> &'static str {
        match self {
            Self::Overworld => "overworld",
            Self::Nether => "the_nether",
            Self::End => "the_end",
        }
    }

    /// Returns the numeric id from before 1.16, which directory names such as `world-1` still use.
    pub fn number(self) -> i32 {
        match self {
            Self::Overworld => 0,
            Self::Nether => -1,
            Self::End => 1,
        }
    }
}

/// The fixed properties of a dimension.
pub struct DimensionType {
    pub has_skylight: bool,
    pub has_ceiling: bool,
    pub ambient_light: f32,
    pub min_y: i32,
    pub height: i32,
    pub logical_height: i32,
    pub cloud_height: Option<f32>,
}

impl DimensionType {
    pub const fn from_dimension(dimension: Dimension) -> Self {
        const END: DimensionType = DimensionType {
            has_skylight: false,
            has_ceiling: false,
            ambient_light: 0.0,
            min_y: 0,
            height: 256,
            logical_height: 256,
            cloud_height: None,
        };
        match dimension {
            Dimension::Overworld => Self {
                has_skylight: true,
                min_y: -64,
                height: 384,
                logical_height: 384,
                cloud_height: Some(192.0),
                ..END
            },
            Dimension::Nether => Self { has_ceiling: true, ambient_light: 0.1, logical_height: 128, ..END },
            Dimension::End => END,
        }
    }
}
