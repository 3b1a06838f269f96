//! The vertex format of all geometry: [`Vertex`].

use bytemuck::{Pod, Zeroable};

/// The vertex layout that all geometry classes share. An attribute that a class lacks has the value that the loaders
/// substitute for it: see [`Vertex::default`].
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub color: [u8; 4],
    /// The coordinates in the bound texture; `v` increases downward.
    pub uv: [f32; 2],
    /// `mc_midTexCoord`: the mean of the quad's four `uv` values.
    pub mid_uv: [f32; 2],
    /// Block light and sky light, 0 to 240. Iris's terrain has at least 8.
    pub light: [i16; 2],
    /// `mc_Entity.x`.
    pub block_id: f32,
    /// The normal, then `mc_Entity.y`, which is 1 for a fluid. All four are scaled by 127.
    pub normal: [i8; 4],
    /// `at_tangent`, scaled by 127.
    pub tangent: [i8; 4],
    /// `at_midBlock`: 64 × (block center − vertex), then the block's emission.
    pub mid_block: [i8; 4],
}

impl Default for Vertex {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            color: [255; 4],
            uv: [0.5; 2],
            mid_uv: [0.5; 2],
            light: [240; 2],
            block_id: -1.0,
            normal: [0, 0, 127, 0],
            tangent: [127, 0, 0, 127],
            mid_block: [0; 4],
        }
    }
}

/// Four vertices, counter-clockwise from the front, drawn with [`QUAD_INDICES`].
pub type Quad = [Vertex; 4];

/// The vertex indices of a quad's two triangles.
pub const QUAD_INDICES: [u32; 6] = [0, 1, 2, 2, 3, 0];
