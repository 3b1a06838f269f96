//! The table of per-draw uniforms.

use super::{Uniform, define_uniforms};
use crate::gpu_types::Type;

define_uniforms! {
    /// The uniforms that change from draw to draw. Only programs can read them.
    pub static DRAW_UNIFORMS: [DrawUniformId];

    /// Also `gl_ModelViewMatrix`. It is `gbufferModelView` for terrain, entities, block entities, particles and weather, whose vertices are relative to the camera. It is the identity for hands, the sun, the moon, the sunset, the End's sky and all shadow casters but terrain, whose vertices are in view space.
    Mat4 modelViewMatrix;
    /// The inverse of `modelViewMatrix`.
    Mat4 modelViewMatrixInverse;
    /// Also `gl_ProjectionMatrix`. For hands, it scales depth by `MC_HAND_DEPTH`.
    Mat4 projectionMatrix;
    /// The inverse of `projectionMatrix`.
    Mat4 projectionMatrixInverse;
    /// Also `gl_NormalMatrix`.
    Mat3 normalMatrix;
    /// Also `gl_TextureMatrix[0]`. It scrolls the glint.
    Mat4 textureMatrix;
    /// The offset from the camera to the terrain section, or 0 for other geometry.
    Vec3 chunkOffset;
    /// OptiFine's newer name for `chunkOffset`.
    Vec3 modelOffset;
    /// White, since the draw's colour is already in `vaColor`.
    Vec4 colorModulator;
    /// One of `MC_RENDER_STAGE_*`.
    Int renderStage;
    /// The alpha test's reference value, or 0.
    Float alphaTestRef;
    /// The four blend factors as GL enums, or 0 without blending.
    IVec4 blendFunc;
    /// The tint of a hurt entity, with its weight in alpha.
    Vec4 entityColor;
    /// The id from `entity.properties`. Under Iris, all three ids are unsigned 16-bit integers in entity, block entity and hand draws: 65535 if unlisted, and 0 if they do not apply. In other draws `entityId` is 0, except for lightning, and the other two are −1. Under OptiFine, an id that is unlisted or does not apply is −1.
    Int entityId;
    /// The id from `block.properties`. Under Iris it is 1 for a held block.
    Int blockEntityId;
    /// The id from `item.properties`, or from `block.properties` for a held block. Iris looks up the block's default state, and uses 0 if that is unlisted.
    Int currentRenderedItemId;
    /// The block atlas's size while it is bound, or 0.
    IVec2 atlasSize;
    /// The size of `gtexture`.
    IVec2 gtextureSize;
    /// The index of the instance when `countInstances` repeats a draw.
    Int instanceId;
    /// The bounds of the entire texture, since anisotropic filtering is off.
    Vec4 spriteBounds;

    // Only generated code can read these, under the prefix `sb_`.
    Mat4 vertexTransform;
    Mat3 normalTransform;
    Vec4 drawColor;
    Mat4 lightmapMatrix;
    Int alphaTestFunc;
    Float lineWidth;
}
