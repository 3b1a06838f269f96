//! A custom mesh that a scene file declares: [`Object`].

use glam::Vec4;

use crate::minecraft::{TextureId, Vertex};

/// One `[[object]]` table of a scene file.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// The name of the pack's `gbuffers_*` program that draws the object.
    pub program: String,
    /// The source location of the `program` key or, if that is absent, of the table header.
    pub source_location: crate::base::diagnostic::Place,
    pub mesh: ObjectMesh,
    /// From model space to world space.
    pub transform: glam::DMat4,
    pub texture: TextureId,
    pub color: Vec4,
    pub culls_back_faces: bool,
    pub is_translucent: bool,
    pub order: i32,
    pub stencil_ref: u8,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ObjectMesh {
    /// Three vertices per triangle.
    Triangles(Vec<Vertex>),
    /// Interleaved vertex data. The attribute at location `i` has `attributes[i]` floats.
    Raw { primitive: Primitive, attributes: Vec<u8>, floats: Vec<f32> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Primitive {
    Points,
    Lines,
    #[default]
    Triangles,
    TriangleStrip,
}
