//! A decoded texture with its LabPBR maps: [`Material`].

use crate::base::diagnostic::Diagnostic;
use crate::base::image::Image;

/// A texture with its LabPBR maps. Each is a mip chain, largest level first; a missing map has no levels.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub albedo: Vec<Image>,
    pub normals: Vec<Image>,
    pub specular: Vec<Image>,
    /// Whether filtering is linear instead of nearest.
    pub is_linear: bool,
    /// Whether texture coordinates are clamped instead of repeated.
    pub is_clamped: bool,
    /// One warning for each map that is missing because its file is invalid.
    pub warnings: Vec<Diagnostic>,
}

impl Material {
    /// Creates a material with one level, no LabPBR maps, nearest filtering and repeat wrapping.
    pub fn from_albedo(albedo: Image) -> Self {
        Self {
            albedo: vec![albedo],
            normals: Vec::new(),
            specular: Vec::new(),
            is_linear: false,
            is_clamped: false,
            warnings: Vec::new(),
        }
    }
}
