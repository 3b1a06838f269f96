//! How a loader rewrites a stage before the driver compiles it, as far as that decides what is valid: [`select_language`].
//!
//! Iris has one transformer for each [`ProgramUse`] and profile. OptiFine's rewrites are not public, so its stages are
//! judged in the compatibility profile, with every loader name declared.

use enumset::{EnumSet, EnumSetType, enum_set, enum_set_difference, enum_set_union};
use ustr::{Ustr, UstrMap};

use super::preprocess::Token;
use super::sema::{Language, LoaderRewrites};
use crate::gpu_types::Stage;

/// The lowest version at which Iris compiles a stage.
const MIN_VERSION: u32 = 330;

/// What a program draws or does. Through fallbacks, one program can have several uses.
#[derive(Debug, EnumSetType)]
pub enum ProgramUse {
    Screen,
    Compute,
    Terrain,
    /// The pack's own `gbuffers_line`.
    Lines,
    OtherGeometry,
    DistantHorizons,
}

#[derive(Clone, Debug, Default)]
pub struct LoaderContext {
    pub is_optifine: bool,
    pub uses: EnumSet<ProgramUse>,
    /// The program has no vertex stage of its own, so its first stage stands for the loader's.
    pub has_generated_vertex_stage: bool,
    /// Names in the `loader` sections of `builtins.glsl` that a mod, or a later version of the loader, declares.
    pub extra_names: Vec<Ustr>,
}

/// The `#version` line of a stage.
#[derive(Clone, Debug, Default)]
pub struct Version {
    /// The operands. Empty if there is no such line.
    pub tokens: Vec<Token>,
}

/// One of Iris's transformers.
#[derive(Debug, EnumSetType)]
pub enum Transformer {
    Composite,
    CompositeCore,
    Sodium,
    SodiumCore,
    Vanilla,
    VanillaCore,
    Compute,
    DistantHorizons,
}

use Transformer as T;

impl Transformer {
    /// Those that bind the attributes of the core profile, such as `vaPosition`.
    pub const CORE: EnumSet<Self> = enum_set!(T::CompositeCore | T::SodiumCore | T::VanillaCore);
}

const COMPATIBILITY: EnumSet<Transformer> = enum_set!(T::Composite | T::Sodium | T::Vanilla | T::DistantHorizons);
const WITH_MATRICES: EnumSet<Transformer> = enum_set_union!(COMPATIBILITY, T::VanillaCore);
/// The transformers that include Iris's `CommonTransformer`.
const COMMON: EnumSet<Transformer> = enum_set_union!(WITH_MATRICES, T::Compute);

/// The names that some transformers replace or declare: in all stages, or only in the given one.
#[rustfmt::skip]
const PROVIDED_NAMES: &[(EnumSet<Transformer>, Option<Stage>, &str)] = &[
    (COMMON, None, "gl_Fog shadow2D shadow2DLod"),
    (COMMON, Some(Stage::Vertex), "gl_FogFragCoord gl_FrontColor"),
    (COMMON, Some(Stage::Fragment), "gl_FogFragCoord gl_FragColor gl_FragData gl_Color"),
    (WITH_MATRICES, None, "gl_ModelViewMatrix gl_ProjectionMatrix gl_NormalMatrix gl_TextureMatrix"),
    (WITH_MATRICES, Some(Stage::Vertex), "gl_Vertex gl_Color gl_Normal gl_MultiTexCoord0 gl_MultiTexCoord1 gl_MultiTexCoord2"),
    (COMPATIBILITY, None, "ftransform gl_ModelViewProjectionMatrix gl_MultiTexCoord4 gl_MultiTexCoord5 gl_MultiTexCoord6 \
        gl_MultiTexCoord7"),
    (enum_set!(T::Composite | T::Sodium | T::Vanilla), None, "gl_MultiTexCoord3"),
    (enum_set_difference!(WITH_MATRICES, T::Composite), None, "gl_ModelViewMatrixInverse gl_ProjectionMatrixInverse"),
    (enum_set!(T::Vanilla | T::VanillaCore), None, "entityColor entityId blockEntityId currentRenderedItemId"),
    (enum_set!(T::VanillaCore), None, "modelViewMatrix modelViewMatrixInverse projectionMatrix projectionMatrixInverse \
        textureMatrix normalMatrix chunkOffset"),
    (enum_set!(T::VanillaCore | T::SodiumCore), Some(Stage::Vertex), "vaPosition vaColor vaNormal vaUV0 vaUV1 vaUV2 textureMatrix"),
    (enum_set!(T::Sodium | T::SodiumCore), Some(Stage::Vertex), "at_tangent"),
    (enum_set!(T::Sodium | T::SodiumCore | T::Vanilla | T::VanillaCore), Some(Stage::Vertex), "mc_chunkFade"),
    (enum_set!(T::CompositeCore), Some(Stage::Vertex), "modelViewMatrix modelViewMatrixInverse projectionMatrix \
        projectionMatrixInverse textureMatrix"),
    (enum_set!(T::DistantHorizons), Some(Stage::Vertex), "dhMaterialId"),
];

#[rustfmt::skip]
const RENAMED_CALLS: &[(&str, &str)] = &[
    ("texture2D", "texture"), ("texture3D", "texture"), ("texture2DLod", "textureLod"), ("texture3DLod", "textureLod"),
    ("texture2DProj", "textureProj"), ("texture3DProj", "textureProj"), ("texture2DGrad", "textureGrad"),
    ("texture2DGradARB", "textureGrad"), ("texture3DGrad", "textureGrad"), ("texelFetch2D", "texelFetch"),
    ("texelFetch3D", "texelFetch"), ("textureSize2D", "textureSize"),
];

impl Version {
    pub fn get_number(&self) -> Option<u32> {
        self.tokens.first()?.text.parse().ok()
    }

    /// Whether the stage is written for the core profile, by Iris's rule.
    pub fn is_core(&self) -> bool {
        self.tokens.get(1).map_or(self.get_number() >= Some(150), |profile| profile.is("core"))
    }
}

impl LoaderContext {
    /// Returns the transformers that Iris applies to a stage, one for each use of its program.
    pub fn select_transformers(&self, is_core: bool) -> EnumSet<Transformer> {
        let select = |program_use| match (program_use, is_core) {
            (ProgramUse::Screen, false) => T::Composite,
            (ProgramUse::Screen, true) => T::CompositeCore,
            (ProgramUse::Terrain, false) => T::Sodium,
            (ProgramUse::Terrain, true) => T::SodiumCore,
            (ProgramUse::OtherGeometry, false) => T::Vanilla,
            (ProgramUse::OtherGeometry, true) | (ProgramUse::Lines, _) => T::VanillaCore,
            (ProgramUse::Compute, _) => T::Compute,
            (ProgramUse::DistantHorizons, _) => T::DistantHorizons,
        };
        self.uses.iter().map(select).collect()
    }

    /// Whether Iris replaces `name` in `stage`, if that is written for the given profile.
    pub fn provides(&self, name: &str, stage: Stage, is_core: bool) -> bool {
        iter_provided_names(self.select_transformers(is_core), stage).any(|provided| provided == name)
    }
}

/// Returns the names that every one of `transformers` provides in `stage`.
fn iter_provided_names(transformers: EnumSet<Transformer>, stage: Stage) -> impl Iterator<Item = &'static str> {
    let rows = PROVIDED_NAMES.iter().filter(move |(_, only_stage, _)| only_stage.is_none_or(|only| only == stage));
    let all = rows.flat_map(|(providers, _, names)| names.split_whitespace().map(|name| (name, *providers)));
    let mut providers = indexmap::IndexMap::<_, EnumSet<_>, rustc_hash::FxBuildHasher>::default();
    for (name, more) in all {
        *providers.entry(name).or_default() |= more;
    }
    providers.into_iter().filter(move |(_, providers)| providers.is_superset(transformers)).map(|(name, _)| name)
}

/// Returns the language in which the driver compiles a stage. `occurrences` counts its identifiers.
pub fn select_language(
    context: &LoaderContext,
    stage: Stage,
    version: &Version,
    extensions: &[Vec<Token>],
    occurrences: &UstrMap<u32>,
) -> Language {
    let enabled = extensions.iter().filter(|operands| operands.last().is_some_and(|behavior| !behavior.is("disable")));
    let number = version.get_number().unwrap_or(0).max(MIN_VERSION);
    let mut language = Language::new(stage, number, context.is_optifine, enabled.map(|operands| operands[0].text));

    let transformers =
        if context.is_optifine { EnumSet::empty() } else { context.select_transformers(version.is_core()) };
    let is_common = COMMON.is_superset(transformers);
    let mut provided_names: ustr::UstrSet = iter_provided_names(transformers, stage).map(Ustr::from).collect();
    provided_names.extend(&context.extra_names);
    let occurs = |name: &str| occurrences.contains_key(&name.into());
    if is_common && context.has_generated_vertex_stage {
        provided_names.insert("gl_TexCoord".into());
    }
    if is_common && (occurs("texture") || occurs("gcolor")) {
        provided_names.insert("gtexture".into());
    }
    // Iris renames `gl_MultiTexCoord3` to `mc_midTexCoord`, unless the stage has both.
    if occurs("mc_midTexCoord") && !transformers.is_disjoint(T::Sodium | T::Vanilla) {
        provided_names.remove(&"gl_MultiTexCoord3".into());
    }
    language.rewrites = LoaderRewrites {
        provided_names,
        renamed_calls: if is_common { RENAMED_CALLS } else { &[] },
        upgrades_storage: is_common && matches!(stage, Stage::Vertex | Stage::Fragment),
        repairs: !context.is_optifine,
    };
    language
}
