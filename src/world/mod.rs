//! Voxel data: chunks, lighting, saves, landscape generation and meshing. This module makes no GL calls.

pub mod generate;
pub mod level;
pub mod limits;
pub mod mesh;
pub mod save;

use self::level::Level;
use crate::base::diagnostic::Diagnostic;
use crate::minecraft::Camera;

/// A level with computed light, its default camera, and the warnings from loading it.
pub struct LoadedLevel {
    pub level: Level,
    pub camera: Camera,
    pub warnings: Vec<Diagnostic>,
}
