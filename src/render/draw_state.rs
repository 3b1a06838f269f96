//! The state of one draw, and the values of the per-draw uniforms: [`DrawState`].

use glam::{IVec2, IVec4, Mat3, Mat4, Vec3, Vec4};

use crate::gpu_types::{AlphaTest, BlendFactors, Value};
use crate::minecraft::ids::DrawIds;
use crate::minecraft::uniforms::DrawUniformId;
use crate::minecraft::{Loader, RenderStage};

/// The inputs of the per-draw uniforms.
#[derive(Clone)]
pub struct DrawState {
    /// Transforms a mesh's positions to `gl_Vertex`.
    pub vertex_transform: Mat4,
    /// Transforms a mesh's normals and tangents to `gl_Normal` and `at_tangent`.
    pub normal_transform: Mat3,
    pub model_view: Mat4,
    pub projection: Mat4,
    pub texture_matrix: Mat4,
    pub chunk_offset: Vec3,
    pub color: Vec4,
    pub entity_color: Vec4,
    /// `entityId`, `blockEntityId` and `currentRenderedItemId`.
    pub ids: [i32; 3],
    pub instance_id: i32,
    pub render_stage: RenderStage,
    pub alpha_test: AlphaTest,
    pub blend: Option<BlendFactors>,
    pub texture_size: IVec2,
    pub is_atlas: bool,
    /// False for a full-screen pass or a compute dispatch.
    pub is_geometry: bool,
    /// The width of a line in pixels, or 0 for other primitives.
    pub line_width: f32,
}

impl DrawState {
    /// The state of a full-screen pass, whose quad spans 0 to 1.
    const FULL_SCREEN: Self = Self {
        vertex_transform: Mat4::IDENTITY,
        normal_transform: Mat3::IDENTITY,
        model_view: Mat4::IDENTITY,
        projection: Mat4::from_cols(
            Vec4::new(2.0, 0.0, 0.0, 0.0),
            Vec4::new(0.0, 2.0, 0.0, 0.0),
            Vec4::ZERO,
            Vec4::new(-1.0, -1.0, 0.0, 1.0),
        ),
        texture_matrix: Mat4::IDENTITY,
        chunk_offset: Vec3::ZERO,
        color: Vec4::ONE,
        entity_color: Vec4::ZERO,
        ids: [-1; 3],
        instance_id: 0,
        render_stage: RenderStage::None,
        alpha_test: AlphaTest::OFF,
        blend: None,
        texture_size: IVec2::ZERO,
        is_atlas: false,
        is_geometry: false,
        line_width: 0.0,
    };

    /// Returns [`Self::FULL_SCREEN`] with the ids that `loader` sets outside entity draws.
    pub fn for_loader(loader: Loader) -> Self {
        Self { ids: DrawIds::default().encode(loader, None), ..Self::FULL_SCREEN }
    }

    /// Returns the value of the uniform `id`, with the type that `DRAW_UNIFORMS` declares for it.
    pub fn compute_value(&self, id: DrawUniformId) -> Value {
        use DrawUniformId::*;

        match id {
            modelViewMatrix => Value::Mat4(self.model_view),
            modelViewMatrixInverse => Value::Mat4(self.model_view.inverse_or_zero()),
            projectionMatrix => Value::Mat4(self.projection),
            projectionMatrixInverse => Value::Mat4(self.projection.inverse_or_zero()),
            normalMatrix => Value::Mat3(Mat3::from_mat4(self.model_view).inverse_or_zero().transpose()),
            textureMatrix => Value::Mat4(self.texture_matrix),
            chunkOffset => Value::Vec3(self.chunk_offset),
            modelOffset => Value::Vec3(self.chunk_offset),
            colorModulator => Value::Vec4(Vec4::ONE),
            renderStage => Value::Int(self.render_stage as i32),
            alphaTestRef => Value::Float(self.alpha_test.reference),
            blendFunc => Value::IVec4(self.blend.map_or(IVec4::ZERO, |blend| blend.map(|factor| factor as i32).into())),
            entityColor => Value::Vec4(self.entity_color),
            entityId => Value::Int(self.ids[0]),
            blockEntityId => Value::Int(self.ids[1]),
            currentRenderedItemId => Value::Int(self.ids[2]),
            atlasSize => Value::IVec2(if self.is_atlas { self.texture_size } else { IVec2::ZERO }),
            gtextureSize => Value::IVec2(self.texture_size),
            instanceId => Value::Int(self.instance_id),
            spriteBounds => Value::Vec4(Vec4::new(0.0, 0.0, 1.0, 1.0)),
            vertexTransform => Value::Mat4(self.vertex_transform),
            normalTransform => Value::Mat3(self.normal_transform),
            drawColor => Value::Vec4(self.color),
            lightmapMatrix => Value::Mat4(self.get_lightmap_matrix()),
            alphaTestFunc => Value::Int(self.alpha_test.compare as i32),
            lineWidth => Value::Float(self.line_width),
        }
    }

    fn get_lightmap_matrix(&self) -> Mat4 {
        let light_to_uv = Mat4::from_translation(Vec3::splat(1.0 / 32.0)) * Mat4::from_scale(Vec3::splat(1.0 / 256.0));
        if self.is_geometry { light_to_uv } else { Mat4::IDENTITY }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu_types::Type;
    use crate::minecraft::uniforms::DRAW_UNIFORMS;

    #[test]
    fn each_uniform_value_has_its_declared_type() {
        for uniform in DRAW_UNIFORMS {
            assert_eq!(Type::from(DrawState::FULL_SCREEN.compute_value(uniform.id)), uniform.ty, "{}", uniform.name);
        }
    }
}
