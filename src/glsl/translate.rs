//! Translates the analyzed stages of one program to 450 core: [`translate`].

use std::sync::Arc;

use ustr::Ustr;

use super::emit::Shader;
use super::preprocess::{Directives, Origin, SourceMap, Token};
use super::program::{AnalyzedProgram, AnalyzedStage};
use super::sema::Storage;
use super::transform::rewriter::Rewriter;
use super::transform::unit::TranslationUnit;
use super::transform::zero_init::ZeroValues;
use super::transform::{
    PREFIX, geometry_inputs, interface, legacy, limits, loops, lower, prelude, spill, varyings, workarounds,
};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::gpu_types::Stage;

#[derive(Clone, Copy, Debug, Default)]
pub struct TranslateOptions {
    /// The program draws geometry, and so gets the alpha test if it is written for the compatibility profile.
    pub tests_alpha: bool,
    /// The program is the fallback of `gbuffers_line`.
    pub widens_lines: bool,
}

#[derive(Clone, Default)]
pub struct Translated {
    /// In pipeline order. Empty after an error.
    pub shaders: Vec<Shader>,
    /// The compute stage with its shared memory in a storage buffer, for a driver that has too little.
    pub spilled: Option<Shader>,
    pub stages: Vec<StageMetadata>,
    /// The uniforms that `main` can reach, in any stage.
    pub uniforms: Vec<Uniform>,
    /// A bit for each output location that the fragment stage can write.
    pub output_mask: u32,
    /// The error for a driver with no subgroup operations, if the program uses any.
    pub subgroup_error: Option<Diagnostic>,
    /// The loops that have a [guard](loops), each as an index in `stages` and an origin in that stage.
    pub guarded_loops: Vec<(usize, Origin)>,
    /// The work of preprocessing, in tokens.
    pub cost: usize,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone)]
pub struct StageMetadata {
    pub stage: Stage,
    pub directives: Directives,
    /// Every uniform that the stage declares, used or not.
    pub declared_uniforms: Vec<Ustr>,
    pub source_map: Arc<SourceMap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uniform {
    /// As in the translated text.
    pub name: Ustr,
    pub ty: Ustr,
}

/// Returns the name by which the loaders know a uniform of the translated text.
pub fn get_loader_name(name: &str) -> &str {
    name.strip_prefix(PREFIX).unwrap_or(name)
}

/// Extensions that 450 core has absorbed, which a core context need not know by name.
#[rustfmt::skip]
const ABSORBED_EXTENSIONS: &[&str] = &[
    "GL_ARB_shader_texture_lod", "GL_EXT_shader_texture_lod", "GL_EXT_gpu_shader4", "GL_ARB_geometry_shader4",
    "GL_EXT_geometry_shader4", "GL_EXT_shader_image_load_store", "GL_EXT_texture_array", "GL_ARB_compatibility",
    "GL_OES_standard_derivatives", "GL_EXT_draw_buffers",
];

/// Translates `program`, whatever the checker has found in it.
pub fn translate(program: &AnalyzedProgram, options: TranslateOptions) -> Translated {
    let mut output =
        Translated { cost: program.cost, diagnostics: program.diagnostics.clone(), ..Translated::default() };
    let mut units = Vec::new();
    for stage in &program.stages {
        output.stages.push(StageMetadata::new(stage));
        match translate_stage(stage, options, &mut output) {
            Ok(unit) => units.push(unit),
            Err(error) => {
                output.diagnostics.push(*error);
                return output;
            }
        }
    }
    for later in (1..units.len()).rev() {
        let (before, after) = units.split_at_mut(later);
        varyings::link_varyings(&mut before[later - 1], &mut after[0]);
    }

    for (stage, unit) in program.stages.iter().zip(&units) {
        for variable in unit.iter_variables().filter(|variable| variable.storage == Storage::Uniform) {
            let uniform = Uniform { name: variable.name.text, ty: variable.ty.text };
            if !output.uniforms.contains(&uniform) {
                output.uniforms.push(uniform);
            }
        }
        if unit.stage == Stage::Fragment {
            output.output_mask = interface::get_output_mask(unit);
        }
        output.subgroup_error = output.subgroup_error.take().or_else(|| find_subgroup_use(stage, unit));
        output.shaders.push(emit_stage(stage, unit));
    }
    output
}

/// Applies the rewrites that concern one stage, and records its guarded loops and its spilled form in `output`.
fn translate_stage(
    stage: &AnalyzedStage,
    options: TranslateOptions,
    output: &mut Translated,
) -> Result<TranslationUnit, Box<Diagnostic>> {
    let mut rewriter = Rewriter::new(&stage.ast);
    legacy::rename_legacy_identifiers(stage, &mut rewriter);
    workarounds::apply_workarounds(stage, &mut rewriter);
    if stage.get_stage() == Stage::Geometry {
        geometry_inputs::lower_dynamic_indexing(stage, &mut rewriter);
    }
    let zeros = ZeroValues::collect(stage, &rewriter);
    zeros.initialize_locals(stage, &mut rewriter);
    let guarded_loops = loops::guard_loops(stage, &mut rewriter);

    let mut unit = lower::lower_stage(stage, &rewriter);
    if let Err((error, origin)) = limits::check_limits(&unit) {
        return Err(stage.source_map.attach_line(Code::Limit.error(error.to_string()), origin).into());
    }
    loops::declare_guards(&mut unit, guarded_loops.len(), output.guarded_loops.len());
    output.guarded_loops.extend(guarded_loops.into_iter().map(|origin| (output.stages.len() - 1, origin)));
    if unit.stage == Stage::Geometry {
        legacy::declare_geometry_layout(stage, &mut unit);
        geometry_inputs::declare_vertex_selector(stage, &mut unit);
    }
    varyings::flatten_structs(&mut unit, stage.analysis.layout);
    zeros.initialize_globals(&mut unit);
    connect_to_renderer(
        &mut unit,
        TranslateOptions { tests_alpha: options.tests_alpha && !stage.version.is_core(), ..options },
    );

    let finish = |mut unit: TranslationUnit| {
        prelude::prepend_prelude(&mut unit);
        zeros.initialize_outputs(&mut unit);
        unit.eliminate_dead_code();
        unit
    };
    if unit.stage == Stage::Compute {
        output.spilled = spill::spill_shared_memory(&unit).map(|spilled| emit_stage(stage, &finish(spilled)));
    }
    Ok(finish(unit))
}

fn connect_to_renderer(unit: &mut TranslationUnit, options: TranslateOptions) {
    match unit.stage {
        Stage::Vertex => {
            interface::connect_attributes(unit);
            if options.widens_lines {
                interface::widen_lines(unit);
            }
        }
        Stage::Fragment => {
            legacy::declare_fragment_outputs(unit);
            interface::assign_output_locations(unit);
            if options.tests_alpha {
                interface::append_alpha_test(unit);
            }
        }
        _ => {}
    }
}

fn emit_stage(stage: &AnalyzedStage, unit: &TranslationUnit) -> Shader {
    let is_needed = |operands: &&Vec<Token>| {
        operands.first().is_some_and(|name| name.is_identifier() && !ABSORBED_EXTENSIONS.contains(&name.text.as_str()))
    };
    Shader::new(unit, stage.extensions.iter().filter(is_needed), stage.source_map.clone())
}

fn find_subgroup_use(stage: &AnalyzedStage, unit: &TranslationUnit) -> Option<Diagnostic> {
    let is_subgroup_extension =
        |operands: &&Vec<Token>| operands.first().is_some_and(|name| name.text.starts_with("GL_KHR_shader_subgroup"));
    let extension = stage.extensions.iter().find(is_subgroup_extension)?;
    let is_required = extension.last().is_some_and(|behavior| behavior.is("require"));
    let is_operation = |name: &&Token| name.text.starts_with("subgroup") || name.text.starts_with("gl_Subgroup");
    let cause = unit.iter_references().find(is_operation).or(is_required.then_some(&extension[0]))?;
    let error = Code::Unsupported.error("this driver has no subgroup operations (GL_KHR_shader_subgroup)");
    Some(stage.source_map.attach_span(error, &[*cause]))
}

impl StageMetadata {
    pub fn new(stage: &AnalyzedStage) -> Self {
        let variables = stage.analysis.iter_variables();
        let uniforms =
            variables.filter(|(_, _, it)| it.storage == Storage::Uniform && it.block.is_none() && it.builtin.is_none());
        Self {
            stage: stage.get_stage(),
            directives: stage.directives.clone(),
            declared_uniforms: uniforms.map(|(_, symbol, _)| symbol.name).collect(),
            source_map: stage.source_map.clone(),
        }
    }
}
