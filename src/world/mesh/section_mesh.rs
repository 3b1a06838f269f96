//! The output of meshing one section: [`SectionMesh`].

use std::ops::Range;

use glam::{IVec3, Vec3};

use crate::minecraft::Quad;

/// The terrain of one 16³ section.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SectionMesh {
    /// The section's minimum corner in world space. Vertex positions are relative to it.
    pub origin: IVec3,
    /// The minimum and maximum corners of the bounding box of the vertices.
    pub bounds: [Vec3; 2],
    pub solid: GroupedQuads,
    pub cutout: GroupedQuads,
    /// Unsorted. The renderer sorts these quads by distance from the camera.
    pub translucent: Vec<Quad>,
}

/// Quads grouped by normal direction, so that a back-facing group can be culled as a unit.
///
/// Each group is sorted by descending position along its normal. That is front to back for any camera that sees the
/// group, which minimizes overdraw.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupedQuads {
    pub quads: Vec<Quad>,
    /// Consecutive ranges of `quads`, for the normals +X, +Y, +Z, not axis-aligned, −X, −Y and −Z.
    pub groups: [Range<u32>; 7],
}
