//! Resource packs, block and entity models, and the block atlas. It makes no GL call.

pub mod atlas;
pub mod entity_models;
mod material;
pub mod model;
pub mod primitives;
pub mod resources;
mod tags;

pub use self::material::Material;
