//! Identifiers of textures and of their LabPBR maps.

use std::sync::Arc;

use super::resource_location::qualify_id;

/// Identifies a texture and its LabPBR maps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TextureId {
    White,
    BlockAtlas,
    /// A resource pack's texture, such as `minecraft:entity/pig/pig`.
    Resource(Arc<str>),
    /// A PNG file that the scene file references.
    Scene(Arc<str>),
}

impl TextureId {
    pub fn from_resource_id(id: &str) -> Self {
        Self::Resource(qualify_id(id).into())
    }
}

/// One of the three texture maps of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterialMap {
    Albedo,
    Normals,
    Specular,
}

impl MaterialMap {
    /// Returns the texel for a material that lacks this map: a flat normal, or zero smoothness and reflectance.
    pub fn get_neutral_texel(self) -> [u8; 4] {
        match self {
            Self::Normals => [127, 127, 255, 255],
            Self::Albedo | Self::Specular => [0; 4],
        }
    }
}
