//! One entry of a draw list: [`Draw`].

use std::sync::Arc;

use glam::{DVec3, Mat4, Vec4};

use crate::minecraft::ids::DrawIds;
use crate::minecraft::{GeometryClass, Quad, TextureId};
use crate::scene::frame_state::FrameState;

/// One batch of geometry other than terrain.
#[derive(Clone, Debug)]
pub struct Draw {
    pub class: GeometryClass,
    /// The renderer reuses the uploaded buffer while consecutive frames draw the same allocation.
    pub quads: Arc<[Quad]>,
    /// From model space to player space (world space minus the camera position), or to view space for the hands.
    pub transform: Mat4,
    pub texture: TextureId,
    pub texture_matrix: Mat4,
    /// Multiplies each vertex color.
    pub color: Vec4,
    pub entity_color: Vec4,
    pub ids: DrawIds,
}

impl Draw {
    pub(super) fn new(class: GeometryClass, quads: &Arc<[Quad]>, texture: TextureId) -> Self {
        Self {
            class,
            quads: quads.clone(),
            transform: Mat4::IDENTITY,
            texture,
            texture_matrix: Mat4::IDENTITY,
            color: Vec4::ONE,
            entity_color: Vec4::ZERO,
            ids: DrawIds::default(),
        }
    }

    /// Translates the draw so that its model-space origin is at the world position `origin`.
    pub(super) fn with_origin(self, origin: DVec3, frame: &FrameState) -> Self {
        Self { transform: Mat4::from_translation((origin - frame.camera_position).as_vec3()) * self.transform, ..self }
    }
}
