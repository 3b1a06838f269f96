//! The values of `entityId`, `blockEntityId` and `currentRenderedItemId` in a draw: [`DrawIds`].

use super::UNMAPPED;
use crate::minecraft::class::GeometryClass;
use crate::minecraft::loader::Loader;

/// Each id is `None` if it does not apply to the draw, and −1 if it applies and the pack does not map the object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawIds {
    pub entity: Option<i32>,
    pub block_entity: Option<i32>,
    pub item: Option<i32>,
}

impl DrawIds {
    /// Returns the entity, block entity and item ids as shaders read them. `class` is `None` outside geometry passes.
    pub fn encode(self, loader: Loader, class: Option<GeometryClass>) -> [i32; 3] {
        let ids = [self.entity, self.block_entity, self.item];
        match (loader, class) {
            (Loader::Optifine, _) => ids.map(|id| id.unwrap_or(UNMAPPED)),
            // Iris replaces the uniforms with a vertex attribute of unsigned 16-bit integers.
            (Loader::Iris, Some(class)) if class.has_entity_format() => ids.map(|id| (id.unwrap_or(0) as u16).into()),
            // Other geometry is drawn after the entity's id has been reset. Only lightning sets the uniform again.
            (Loader::Iris, Some(GeometryClass::Lightning)) => [self.entity.unwrap_or(0), UNMAPPED, UNMAPPED],
            (Loader::Iris, _) => [0, UNMAPPED, UNMAPPED],
        }
    }
}
