//! Converts a configured pack to a frame plan: plain data that lists buffers, passes, bindings and pipeline state, with
//! every fallback and flip resolved. It makes no GL call.

mod bindings;
mod buffers;
mod builder;
pub mod classes;
mod config;
mod directives;
mod geometry;
mod keys;
mod limits;
mod pass;
mod pass_groups;
mod programs;
mod resources;
mod rule;
#[cfg(test)]
mod tests;
mod textures;
mod value;

use std::collections::{BTreeMap, BTreeSet};

pub use builder::MAIN_DEPTH_TEXTURE;
pub use config::{ProgramDirectives, Viewport};
pub use directives::{COMMENT_DIRECTIVES, CONST_DIRECTIVES};
pub use keys::KEYS;
pub use limits::{GUARANTEED_WORK_GROUP_COUNT, MAX_WORK_GROUP_COUNT, compute_total_size};
pub use pass::{Binding, BoundProgram, ClearColor, ColorAttachment, DispatchSize, Pass, PassKind, Pipeline, View};
pub use pass_groups::{PassGroup, PassGroupId};
pub use programs::{Inspector, Program, analyze_program, get_compile_order_key, translate_program, translate_programs};
pub use rule::{BOOLEAN_SYNTAX, Rule, Support, find_rule};
pub use textures::{FlipState, InitialContent, PingPongSlot, StorageBufferDescriptor, TextureDescriptor, TextureKey};

use self::builder::{Frame, PlanBuilder};
use self::config::Config;
use crate::base::diagnostic::{self, Diagnostic, Result};
use crate::base::vfs::FileTree;
use crate::expr::{CustomUniforms, Input};
use crate::gpu_types::Format;
use crate::minecraft::uniforms::FRAME_UNIFORMS;
use crate::minecraft::{Dimension, PackRenderSettings, biome};
use crate::pack::{ConfiguredPack, Properties, SceneObject};

pub struct Plan {
    /// The pack's enabled programs, followed by any built-in fallback programs.
    pub programs: Vec<Program>,
    /// Parallel to `programs`, without entries for the built-in programs.
    pub directives: Vec<ProgramDirectives>,
    pub textures: BTreeMap<TextureKey, TextureDescriptor>,
    /// Keyed by binding index.
    pub storage_buffers: BTreeMap<u8, StorageBufferDescriptor>,
    /// The passes that run once, after the buffers are created.
    pub setup_passes: Vec<Pass>,
    /// The passes that run in each frame.
    pub passes: Vec<Pass>,
    pub custom_uniforms: CustomUniforms,
    /// The pack's settings for the scene. The id maps in them are empty: [`ConfiguredPack`] loads those separately.
    pub settings: PackRenderSettings,
    /// Whether terrain outside the view frustum may be culled.
    pub allows_frustum_culling: bool,
    /// The pack's files, from which textures and storage buffers are loaded.
    pub files: FileTree,
    pub diagnostics: Vec<Diagnostic>,
}

impl Plan {
    /// Builds the plan of `dimension`, for a scene with `objects`. Fails if any diagnostic is an error.
    pub fn new(configured_pack: &ConfiguredPack<'_>, dimension: Dimension, objects: &[SceneObject]) -> Result<Self> {
        let mut plan = Self::build_with_diagnostics(configured_pack, dimension, objects);
        plan.diagnostics = diagnostic::fail_on_errors(plan.diagnostics)?;
        Ok(plan)
    }

    /// Builds the plan like [`Self::new`], but keeps errors in `diagnostics`. A program with an error has no shaders.
    pub fn build_with_diagnostics(
        configured_pack: &ConfiguredPack<'_>,
        dimension: Dimension,
        objects: &[SceneObject],
    ) -> Self {
        let enabled_programs: Vec<_> =
            configured_pack.iter_enabled_programs(configured_pack.pack.get_program_directory(dimension)).collect();
        let directory = configured_pack.pack.get_program_directory(dimension);
        let (programs, _) = translate_programs(configured_pack, directory, &enabled_programs, &Inspector::NONE);
        Self::from_programs(configured_pack, objects, programs)
    }

    /// Builds the plan like [`Self::build_with_diagnostics`], as if the pack had only `programs`.
    pub fn from_programs(
        configured_pack: &ConfiguredPack<'_>,
        objects: &[SceneObject],
        mut programs: Vec<Program>,
    ) -> Self {
        // All programs share the first use of subgroups, so that a driver without them causes only one error.
        let first_subgroup_use = programs.iter().find_map(|program| program.translation.subgroup_error.clone());
        for program in programs.iter_mut().filter(|program| program.translation.subgroup_error.is_some()) {
            program.translation.subgroup_error.clone_from(&first_subgroup_use);
        }
        let mut config = Config::new(configured_pack.pack.environment.loader);
        let mut diagnostics = configured_pack.diagnostics.clone();
        keys::apply_keys(&configured_pack.properties, &mut config, &mut diagnostics);
        resources::validate_resources(&mut config, configured_pack.pack, &mut diagnostics);
        let mut directives = Vec::with_capacity(programs.len());
        for program in &programs {
            let mut program_diagnostics = program.translation.diagnostics.clone();
            directives.push(directives::apply_directives(&program.translation, &mut config, &mut program_diagnostics));
            diagnostics.extend(program_diagnostics.into_iter().map(|diagnostic| program.attach_program(diagnostic)));
        }
        let custom_uniforms = compile_custom_uniforms(&config, &mut diagnostics);

        let mut builder = PlanBuilder {
            configured_pack,
            config: &config,
            objects,
            programs,
            directives,
            diagnostics,
            passes: Vec::new(),
            flips: FlipState::default(),
            flipped_in_stage: BTreeSet::new(),
            mipmapped_textures: BTreeSet::new(),
        };
        let Frame { setup_passes, passes, textures } = builder.build_frame();
        let PlanBuilder { programs, directives, diagnostics, .. } = builder;
        let mut plan = Self {
            programs,
            directives,
            textures,
            storage_buffers: config.storage_buffers,
            setup_passes,
            passes,
            custom_uniforms,
            settings: config.settings,
            allows_frustum_culling: config.allows_frustum_culling.unwrap_or(true),
            files: configured_pack.pack.files.clone(),
            diagnostics,
        };
        if let Some(error) = plan.check_limits(glam::UVec2::ONE) {
            plan.diagnostics.push(error);
        }
        plan
    }

    /// Returns the setup passes, followed by the per-frame passes.
    pub fn iter_all_passes(&self) -> impl Iterator<Item = &Pass> {
        self.setup_passes.iter().chain(&self.passes)
    }

    pub fn iter_bound_programs(&self) -> impl Iterator<Item = &BoundProgram> {
        self.iter_all_passes().flat_map(|pass| pass.kind.list_bound_programs())
    }

    /// Changes the screen texture to a float format, so that NaN can be detected in it. Does nothing if `final` blends,
    /// since blending into a float texture does not clamp.
    pub fn use_float_screen_format(&mut self) {
        let pipelines = self.passes.iter().flat_map(|pass| pass.kind.list_pipelines());
        let is_blended = pipelines
            .flat_map(|pipeline| &pipeline.color_attachments)
            .any(|attachment| attachment.texture == Some(TextureKey::Screen) && attachment.blend.is_some());
        if !is_blended && let Some(screen) = self.textures.get_mut(&TextureKey::Screen) {
            screen.format = Format::RGBA32F;
        }
    }

    /// Returns whether a frame can depend on the previous frame: through a storage buffer, or through a texture that it
    /// uses before clearing or overwriting it.
    pub fn has_history(&self) -> bool {
        if !self.storage_buffers.is_empty() {
            return true;
        }
        let mut initialized_textures = BTreeSet::new();
        let can_have_history =
            |key: &TextureKey| !matches!(key, TextureKey::File(_) | TextureKey::Noise | TextureKey::Screen);
        for pass in &self.passes {
            // `centerDepthSmooth` depends on the previous frames.
            if pass.kind == PassKind::ReadCenterDepth {
                return true;
            }
            let inputs = pass.kind.list_input_textures();
            let outputs = pass.kind.list_output_textures();
            if matches!(pass.kind, PassKind::Clear(_) | PassKind::Copy { .. }) {
                initialized_textures.extend(outputs.iter().copied());
            }
            if inputs.iter().chain(&outputs).any(|key| !initialized_textures.contains(key) && can_have_history(key)) {
                return true;
            }
        }
        false
    }
}

/// Returns the diagnostics for invalid values in `properties`, independently of the rest of the pack.
pub fn validate_keys(properties: &Properties) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    keys::apply_keys(properties, &mut Config::default(), &mut diagnostics);
    diagnostics
}

fn compile_custom_uniforms(config: &Config, diagnostics: &mut Vec<Diagnostic>) -> CustomUniforms {
    let constants: BTreeMap<_, _> = biome::iter_constants().collect();
    let resolve_input = |name: &str| match FRAME_UNIFORMS.iter().position(|uniform| uniform.name == name) {
        Some(index) => Some(Input::Uniform { index, ty: FRAME_UNIFORMS[index].ty }),
        None => constants.get(name).copied().map(Input::Constant),
    };
    let uniform_names: Vec<_> = FRAME_UNIFORMS.iter().map(|uniform| uniform.name).collect();
    let (uniforms, compile_diagnostics) =
        CustomUniforms::compile(&config.custom_uniforms, resolve_input, &uniform_names);
    diagnostics.extend(compile_diagnostics);
    uniforms
}
