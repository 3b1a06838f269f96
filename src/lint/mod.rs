//! Lints for mistakes that compile, and for constructs that shadebox accepts but Iris does not. Needs no GL context.

mod buffers;
mod directives;
mod files;
pub mod glsl;
mod keys;
mod options;
mod rejected_keys;
#[cfg(test)]
mod tests;
mod uniforms;

use std::collections::HashSet;

use rayon::prelude::*;

use self::glsl::{ProgramLints, StageInterface};
use crate::base::diagnostic::{self, Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK};
use crate::minecraft::{Dimension, Loader};
use crate::pack::{ConfiguredPack, SceneObject};
use crate::plan::{self, Inspector, Plan, Program};

/// The plan of one dimension, with the lints on the GLSL of its programs.
pub struct LintedPlan {
    pub plan: Plan,
    /// One for each of the pack's own programs, which come first in `plan.programs`.
    pub program_lints: Vec<ProgramLints>,
}

impl LintedPlan {
    pub fn new(configured: &ConfiguredPack<'_>, dimension: Dimension, objects: &[SceneObject]) -> Self {
        let directory = configured.pack.get_program_directory(dimension);
        let enabled_programs: Vec<_> = configured.iter_enabled_programs(directory).collect();
        let inspector = Inspector { inspect: &glsl::lint_program, needs_removed_functions: true };
        let (programs, program_lints) = plan::translate_programs(configured, directory, &enabled_programs, &inspector);
        Self { plan: Plan::from_programs(configured, objects, programs), program_lints }
    }

    /// Returns the pack's own programs, each with its lints.
    pub fn iter_programs(&self) -> impl Iterator<Item = (&Program, &ProgramLints)> {
        self.plan.programs.iter().zip(&self.program_lints)
    }
}

/// Runs all lints on a pack, given the plans of the checked dimensions. A pack that exceeds a limit is not linted.
pub fn check_pack(configured: &ConfiguredPack<'_>, linted_plans: &[LintedPlan]) -> Vec<Diagnostic> {
    let plans: Vec<_> = linted_plans.iter().map(|linted| &linted.plan).collect();
    let plan_diagnostics = plans.iter().flat_map(|plan| &plan.diagnostics);
    if plan_diagnostics.clone().any(|diagnostic| diagnostic.code == Some(Code::Limit)) {
        return Vec::new();
    }
    let programs: Vec<_> = linted_plans
        .iter()
        .flat_map(|linted| (0..linted.program_lints.len()).map(move |index| (linted, index)))
        .collect();
    let mut diagnostics: Vec<_> =
        programs.into_par_iter().flat_map_iter(|(linted, index)| check_program(configured, linted, index)).collect();
    diagnostics.extend(plans.iter().copied().flat_map(directives::check_conflicts));
    diagnostics.extend(buffers::check_unwritten_buffers(&plans));
    diagnostics.extend(options::check_options(configured));
    diagnostics.extend(keys::check_keys(configured, &plans).take(MAX_DIAGNOSTICS_PER_CHECK));
    diagnostics.extend(files::check_source_files(configured));

    diagnostics.retain(|diagnostic| applies_to_loader(diagnostic, configured.pack.environment.loader));
    let plan_errors = plan_diagnostics.filter(|diagnostic| diagnostic.is_error());
    let error_lines: HashSet<_> =
        plan_errors.filter_map(|error| error.place.as_ref()).map(|place| (&place.file, place.line)).collect();
    diagnostics.retain(|diagnostic| {
        diagnostic.place.as_ref().is_none_or(|place| !error_lines.contains(&(&place.file, place.line)))
    });
    diagnostics.sort_by(|left, right| (left.code, &left.place).cmp(&(right.code, &right.place)));
    diagnostic::merge_duplicates(diagnostics)
}

/// Whether `diagnostic` is true of `loader`. What OptiFine rewrites is not public, so of the portability lints only the
/// errors in unreachable code apply to it.
pub fn applies_to_loader(diagnostic: &Diagnostic, loader: Loader) -> bool {
    loader == Loader::Iris
        || diagnostic.code.is_none_or(|code| !code.is_portability_lint() || code == Code::UnreachableError)
}

/// Whether `diagnostics` have an error that the translator cannot work around, which the driver would only repeat.
pub fn rules_out_compiling(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|diagnostic| matches!(diagnostic.code, Some(Code::Compile | Code::Link)))
}

/// The input of the per-program lints that need the plan.
struct ProgramContext<'a> {
    configured: &'a ConfiguredPack<'a>,
    plan: &'a Plan,
    /// The index of `program` in `plan.programs`.
    program_index: usize,
    program: &'a Program,
    stages: &'a [StageInterface],
}

fn check_program(configured: &ConfiguredPack<'_>, linted: &LintedPlan, program_index: usize) -> Vec<Diagnostic> {
    let (plan, lints) = (&linted.plan, &linted.program_lints[program_index]);
    let program = &plan.programs[program_index];
    if program.translation.shaders.is_empty() {
        return Vec::new();
    }
    let context = ProgramContext { configured, plan, program_index, program, stages: &lints.stages };
    let diagnostics = [
        lints.diagnostics.clone(),
        uniforms::check_uniforms(&context),
        buffers::check_outputs(&context),
        directives::check_program_directives(&context),
    ];
    diagnostics.into_iter().flatten().map(|diagnostic| program.attach_program(diagnostic)).collect()
}
