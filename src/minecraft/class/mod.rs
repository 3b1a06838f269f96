//! The table of geometry classes: [`GeometryClass`].

mod row;

pub use self::row::{
    Category, ClassRow, FogRule, PerLoader, Phase, PhaseRule, PrimitiveKind, Projection, VertexFormat, VertexSpace,
};
use super::render_stage::RenderStage as Stage;
use super::render_target::RenderTarget;
use crate::gpu_types::BlendFactor::{DstColor, One, OneMinusSrcAlpha, SrcAlpha, SrcColor, Zero};
use crate::gpu_types::{AlphaTest, BlendFactors, CompareFunction};

/// Defines [`GeometryClass`] with a variant for each row, and [`GeometryClass::get_row`].
macro_rules! define_classes {
    ($($(#[$attribute:meta])* $name:ident { $($fields:tt)* })*) => {
        /// A kind of geometry with its own program, render stage and pipeline state.
        ///
        /// The passes of one phase follow the order of `VARIANTS`. Every other property is in [`ClassRow`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, strum::Display, strum::VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum GeometryClass { $($(#[$attribute])* $name),* }

        impl GeometryClass {
            pub fn get_row(self) -> &'static ClassRow {
                match self { $(Self::$name => &const { ClassRow { $($fields)* } }),* }
            }
        }
    };
}

define_classes! {
    Horizon { ..SKY }
    SkyDisc { ..SKY }
    Sunset {
        stage: all_loaders(Stage::Sunset), blend: all_loaders(Some(ALPHA_BLEND_REPLACE_ALPHA)),
        alpha_test: NONZERO_ALPHA_TEST, vertex_space: VertexSpace::View, ..SKY
    }
    EndSky {
        program: all_loaders("gbuffers_skytextured"), stage: all_loaders(Stage::CustomSky),
        blend: all_loaders(Some(ALPHA_BLEND_REPLACE_ALPHA)), vertex_space: VertexSpace::View, ..SKY
    }
    Sun {
        program: all_loaders("gbuffers_skytextured"), stage: all_loaders(Stage::Sun),
        blend: all_loaders(Some(ADDITIVE_REPLACE_ALPHA)), vertex_space: VertexSpace::View, ..SKY
    }
    Moon {
        program: all_loaders("gbuffers_skytextured"), stage: all_loaders(Stage::Moon),
        blend: all_loaders(Some(ADDITIVE_REPLACE_ALPHA)), vertex_space: VertexSpace::View, is_object_default: true,
        ..SKY
    }
    Stars {
        stage: all_loaders(Stage::Stars), blend: all_loaders(Some(ADDITIVE_REPLACE_ALPHA)), fog: FogRule::Disabled,
        ..SKY
    }
    Void { stage: all_loaders(Stage::Void), is_object_default: true, ..SKY }
    TerrainSolid {
        program: per_loader("gbuffers_terrain_solid", "gbuffers_terrain"), shadow_program: Some("shadow_solid"),
        ..TERRAIN
    }
    TerrainCutout {
        program: per_loader("gbuffers_terrain_cutout", "gbuffers_terrain"), shadow_program: Some("shadow_cutout"),
        stage: per_loader(Stage::TerrainSolid, Stage::TerrainCutout), alpha_test: CUTOUT_ALPHA_TEST,
        is_object_default: true, ..TERRAIN
    }
    EntityGlowing { program: per_loader("gbuffers_entities", "gbuffers_entities_glowing"), ..ENTITY }
    Entity { is_object_default: true, ..ENTITY }
    /// Translucent because of its vertex alpha.
    EntityTranslucent {
        program: per_loader("gbuffers_entities_translucent", "gbuffers_entities"), phase: PhaseRule::TranslucentEntity,
        blend: TRANSLUCENT_BLEND, is_depth_sorted: true, ..ENTITY
    }
    Eyes {
        program: all_loaders("gbuffers_spidereyes"), blend: all_loaders(Some(ADDITIVE_KEEP_ALPHA)),
        alpha_test: NONZERO_ALPHA_TEST, depth_write: false, vertex_format: VertexFormat::Entity, ..ENTITY_EFFECT
    }
    Glint {
        program: all_loaders("gbuffers_armor_glint"), blend: all_loaders(Some(GLINT_BLEND)),
        alpha_test: NONZERO_ALPHA_TEST, depth_test: CompareFunction::Equal, depth_write: false, cull_back: false, is_lit: false,
        ..ENTITY_EFFECT
    }
    Leash { program: all_loaders("gbuffers_basic"), shadow_program: Some("shadow"), cull_back: false, ..ENTITY_EFFECT }
    Lightning {
        program: per_loader("gbuffers_lightning", "gbuffers_entities"), shadow_program: Some("shadow_lightning"),
        blend: all_loaders(Some(ADDITIVE_REPLACE_ALPHA)), cull_back: false, is_lit: false, ..ENTITY_EFFECT
    }
    BlockEntity { is_object_default: true, ..BLOCK_ENTITY }
    BlockEntityTranslucent {
        program: per_loader("gbuffers_block_translucent", "gbuffers_block"), phase: PhaseRule::TranslucentEntity,
        blend: all_loaders(Some(ALPHA_BLEND)), is_depth_sorted: true, ..BLOCK_ENTITY
    }
    BeaconCore { is_object_default: true, ..BEACON }
    BeaconShell { blend: all_loaders(Some(ALPHA_BLEND)), depth_write: false, is_depth_sorted: true, ..BEACON }
    Cracks {
        program: all_loaders("gbuffers_damagedblock"), stage: per_loader(Stage::None, Stage::Destroy),
        blend: all_loaders(Some(MULTIPLY_BLEND)), alpha_test: CUTOUT_ALPHA_TEST, depth_write: false,
        polygon_offset: true, ..BASE
    }
    Outline {
        program: all_loaders("gbuffers_line"), stage: all_loaders(Stage::Outline), blend: TRANSLUCENT_BLEND,
        primitive: PrimitiveKind::WideLine, cull_back: false, is_lit: false, ..BASE
    }
    ChunkBorder {
        program: all_loaders("gbuffers_basic"), stage: all_loaders(Stage::Debug), primitive: PrimitiveKind::Line,
        cull_back: false, is_lit: false, is_object_default: true, ..BASE
    }
    Hand { ..HAND }
    TerrainTranslucent {
        program: all_loaders("gbuffers_water"), shadow_program: Some("shadow_water"), phase: TRANSLUCENT_PHASE,
        stage: all_loaders(Stage::TerrainTranslucent), blend: all_loaders(Some(ALPHA_BLEND)), ..TERRAIN
    }
    /// Opaque, and lit by the light map.
    Particle {
        program: per_loader("gbuffers_particles", "gbuffers_textured_lit"), phase: PhaseRule::OpaqueParticle, ..PARTICLE
    }
    ParticleTranslucent {
        program: per_loader("gbuffers_particles_translucent", "gbuffers_textured"),
        phase: PhaseRule::TranslucentParticle, blend: all_loaders(Some(ALPHA_BLEND)), is_depth_sorted: true, ..PARTICLE
    }
    Clouds {
        program: all_loaders("gbuffers_clouds"), phase: TRANSLUCENT_PHASE, stage: all_loaders(Stage::Clouds),
        blend: all_loaders(Some(ALPHA_BLEND)), alpha_test: CUTOUT_ALPHA_TEST, cull_back: false, is_lit: false,
        vertex_space: VertexSpace::Model, ..BASE
    }
    Weather {
        program: all_loaders("gbuffers_weather"), phase: TRANSLUCENT_PHASE, stage: all_loaders(Stage::RainSnow),
        blend: all_loaders(Some(ALPHA_BLEND_REPLACE_ALPHA)), alpha_test: CUTOUT_ALPHA_TEST, depth_write: false,
        cull_back: false, ..BASE
    }
    HandTranslucent {
        program: all_loaders("gbuffers_hand_water"), phase: TRANSLUCENT_PHASE,
        stage: all_loaders(Stage::HandTranslucent), blend: TRANSLUCENT_BLEND, ..HAND
    }
    /// The body of the camera's player, which only the shadow pass draws.
    Player { category: Category::Player, phase: PhaseRule::ShadowOnly, ..ENTITY }
}

impl GeometryClass {
    pub fn is_terrain(self) -> bool {
        self.get_row().vertex_format == VertexFormat::Terrain
    }

    pub fn has_entity_format(self) -> bool {
        self.get_row().vertex_format == VertexFormat::Entity
    }
}

const BASE: ClassRow = ClassRow {
    category: Category::Other,
    phase: PhaseRule::Fixed(Phase::Opaque),
    is_lit: true,
    fog: FogRule::Frame,
    vertex_format: VertexFormat::Basic,
    vertex_space: VertexSpace::Player,
    primitive: PrimitiveKind::Quad,
    depth_buffer: RenderTarget::Depth(0),
    projection: Projection::Camera,
    is_depth_sorted: false,
    program: all_loaders("gbuffers_basic"),
    shadow_program: None,
    is_object_default: false,
    stage: all_loaders(Stage::None),
    blend: all_loaders(None),
    alpha_test: AlphaTest::OFF,
    depth_test: CompareFunction::LEqual,
    depth_write: true,
    cull_back: true,
    polygon_offset: false,
};
const SKY: ClassRow = ClassRow {
    category: Category::Sky,
    is_lit: false,
    fog: FogRule::Sky,
    vertex_space: VertexSpace::Model,
    program: all_loaders("gbuffers_skybasic"),
    stage: all_loaders(Stage::Sky),
    depth_write: false,
    ..BASE
};
const TERRAIN: ClassRow = ClassRow {
    category: Category::Terrain,
    vertex_format: VertexFormat::Terrain,
    stage: all_loaders(Stage::TerrainSolid),
    ..BASE
};
const ENTITY_EFFECT: ClassRow = ClassRow { category: Category::Entity, stage: all_loaders(Stage::Entities), ..BASE };
const ENTITY: ClassRow = ClassRow {
    vertex_format: VertexFormat::Entity,
    program: all_loaders("gbuffers_entities"),
    shadow_program: Some("shadow_entities"),
    blend: OPAQUE_ENTITY_BLEND,
    alpha_test: CUTOUT_ALPHA_TEST,
    cull_back: false,
    ..ENTITY_EFFECT
};
const BEACON: ClassRow = ClassRow {
    category: Category::BlockEntity,
    program: all_loaders("gbuffers_beaconbeam"),
    stage: all_loaders(Stage::BlockEntities),
    ..BASE
};
const BLOCK_ENTITY: ClassRow = ClassRow {
    category: Category::BlockEntity,
    vertex_format: VertexFormat::Entity,
    program: all_loaders("gbuffers_block"),
    shadow_program: Some("shadow_block"),
    stage: all_loaders(Stage::BlockEntities),
    alpha_test: CUTOUT_ALPHA_TEST,
    ..BASE
};
const PARTICLE: ClassRow = ClassRow {
    category: Category::Particle,
    stage: all_loaders(Stage::Particles),
    alpha_test: CUTOUT_ALPHA_TEST,
    ..BASE
};
const HAND: ClassRow = ClassRow {
    phase: PhaseRule::Fixed(Phase::Hand),
    vertex_format: VertexFormat::Entity,
    projection: Projection::Hand,
    program: all_loaders("gbuffers_hand"),
    stage: all_loaders(Stage::HandSolid),
    blend: OPAQUE_ENTITY_BLEND,
    alpha_test: CUTOUT_ALPHA_TEST,
    ..BASE
};

const TRANSLUCENT_PHASE: PhaseRule = PhaseRule::Fixed(Phase::Translucent);
const CUTOUT_ALPHA_TEST: AlphaTest = AlphaTest::greater_than(0.1);
const NONZERO_ALPHA_TEST: AlphaTest = AlphaTest::greater_than(0.0001);

/// Standard alpha blending.
pub const ALPHA_BLEND: BlendFactors = [SrcAlpha, OneMinusSrcAlpha, One, OneMinusSrcAlpha];
/// Alpha blending that applies the color factors to the alpha channel too.
const ALPHA_BLEND_RGBA: BlendFactors = [SrcAlpha, OneMinusSrcAlpha, SrcAlpha, OneMinusSrcAlpha];
const ALPHA_BLEND_REPLACE_ALPHA: BlendFactors = [SrcAlpha, OneMinusSrcAlpha, One, Zero];
const ADDITIVE_REPLACE_ALPHA: BlendFactors = [SrcAlpha, One, One, Zero];
const ADDITIVE_KEEP_ALPHA: BlendFactors = [SrcAlpha, One, Zero, One];
const GLINT_BLEND: BlendFactors = [SrcColor, One, Zero, One];
const MULTIPLY_BLEND: BlendFactors = [DstColor, SrcColor, One, Zero];
/// OptiFine leaves blending enabled for opaque entities and hands.
const OPAQUE_ENTITY_BLEND: PerLoader<Option<BlendFactors>> = per_loader(None, Some(ALPHA_BLEND_RGBA));
const TRANSLUCENT_BLEND: PerLoader<Option<BlendFactors>> = per_loader(Some(ALPHA_BLEND), Some(ALPHA_BLEND_RGBA));

const fn per_loader<T>(iris: T, optifine: T) -> PerLoader<T> {
    PerLoader { iris, optifine }
}

/// Uses `value` under both loaders.
const fn all_loaders<T: Copy>(value: T) -> PerLoader<T> {
    per_loader(value, value)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use strum::VariantArray;

    use super::*;

    #[test]
    fn each_shared_program_has_one_object_default() {
        let rows = GeometryClass::VARIANTS.iter().map(|class| class.get_row());
        for (program, rows) in rows.into_group_map_by(|row| row.program.optifine) {
            let default_count = rows.iter().filter(|row| row.is_object_default).count();
            assert_eq!(default_count, usize::from(rows.len() > 1), "{program}");
        }
    }
}
