//! The shader loaders that shadebox emulates.

use serde::{Deserialize, Serialize};

/// The game's shader loader whose macros and defaults apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Loader {
    #[default]
    Iris,
    Optifine,
}
