//! The columns of the table of geometry classes: [`ClassRow`].

use crate::gpu_types::{AlphaTest, BlendFactors, CompareFunction};
use crate::minecraft::loader::Loader;
use crate::minecraft::render_stage::RenderStage;
use crate::minecraft::render_target::RenderTarget;

/// How the game draws one class, before any key of `shaders.properties` applies.
#[derive(Clone, Copy, Debug)]
pub struct ClassRow {
    pub category: Category,
    pub phase: PhaseRule,
    /// Whether the vertices have light levels. Otherwise a white texture is bound as the light map.
    pub is_lit: bool,
    pub fog: FogRule,
    pub vertex_format: VertexFormat,
    /// The space of `gl_Vertex` in the camera's passes.
    pub vertex_space: VertexSpace,
    pub primitive: PrimitiveKind,
    /// The depth attachment in the camera's passes.
    pub depth_buffer: RenderTarget,
    pub projection: Projection,
    /// Whether the entries of the class's draw list are sorted from far to near.
    pub is_depth_sorted: bool,
    pub program: PerLoader<&'static str>,
    /// Iris's program in the shadow pass, or `None` if the class casts no shadow. OptiFine always uses `shadow`.
    pub shadow_program: Option<&'static str>,
    /// Among classes with the same OptiFine program, marks the class whose render stage and alpha test apply to a
    /// scene object that specifies that program.
    pub is_object_default: bool,
    pub stage: PerLoader<RenderStage>,
    pub blend: PerLoader<Option<BlendFactors>>,
    pub alpha_test: AlphaTest,
    pub depth_test: CompareFunction,
    pub depth_write: bool,
    pub cull_back: bool,
    pub polygon_offset: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct PerLoader<T> {
    pub iris: T,
    pub optifine: T,
}

impl<T> PerLoader<T> {
    pub fn get(self, loader: Loader) -> T {
        match loader {
            Loader::Iris => self.iris,
            Loader::Optifine => self.optifine,
        }
    }
}

/// The groups of classes that keys such as `shadowEntities` and `skipAllRendering` address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Sky,
    Terrain,
    Entity,
    BlockEntity,
    Player,
    Particle,
    Other,
}

/// The three parts of the main pass, which depth copies and the deferred passes separate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Opaque,
    Hand,
    Translucent,
}

/// The rule that selects the [`Phase`] of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhaseRule {
    Fixed(Phase),
    /// Opaque, or translucent with `separateEntityDraws`.
    TranslucentEntity,
    /// Translucent, or opaque if `particles.ordering` is `before` or `mixed`.
    OpaqueParticle,
    /// Translucent, or opaque if `particles.ordering` is `before`.
    TranslucentParticle,
    /// The main pass does not draw the class.
    ShadowOnly,
}

/// The rule that selects `fogStart` while a class is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FogRule {
    /// The frame's value.
    Frame,
    /// 0 if the sky has separate fog parameters, and otherwise the frame's value.
    Sky,
    /// The game disables fog by starting it out of range.
    Disabled,
}

/// The vertex format in the game. shadebox stores every class as [`Vertex`](crate::minecraft::Vertex).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VertexFormat {
    Basic,
    Terrain,
    /// Has normals, tangents and, under Iris, ids.
    Entity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VertexSpace {
    /// The game keeps the mesh in a static vertex buffer, and puts its transform in `gl_ModelViewMatrix`.
    Model,
    /// Relative to the camera.
    Player,
    View,
}

/// How each quad of a class is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PrimitiveKind {
    Quad,
    /// The line from `a` to `b` is the quad `a a b b`, whose normal is the line's direction. It is drawn as the
    /// triangles 0 1 2 and 3 2 1, and widened on screen by the vertex stage.
    WideLine,
    /// A GL line from corner 0 to corner 2.
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Projection {
    Camera,
    /// A fixed field of view, with depth scaled by `MC_HAND_DEPTH`. The view matrix is the identity.
    Hand,
}
