//! The verdict on a program's GLSL, and the lints on its typed tree: [`find_errors`] and [`lint_program`].

mod control_flow;
mod findings;
mod iris;
mod limits;
#[cfg(test)]
mod tests;
mod uninitialized;
mod usage;
mod varyings;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use ustr::Ustr;

pub use self::usage::DeclaredUniform;
use self::usage::Usage;
use crate::base::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK};
use crate::glsl::preprocess::{SourceMap, Token};
use crate::glsl::syntax::ast::{TokenIndex, TokenSpan};
use crate::glsl::{AnalyzedProgram, AnalyzedStage};

#[derive(Default)]
pub struct ProgramLints {
    /// Those of [`find_errors`], and then the warnings.
    pub diagnostics: Vec<Diagnostic>,
    pub stages: Vec<StageInterface>,
}

/// What a stage asks of the loader, for the lints that also need the plan.
pub struct StageInterface {
    /// Those that `main` can reach and that have no initializer.
    pub uniforms: Vec<DeclaredUniform>,
    /// The first use of each output location of a fragment stage. `None` if any location is not known.
    pub outputs: Option<Vec<(u32, Token)>>,
    pub source_map: Arc<SourceMap>,
}

/// Returns the reasons for which the loader or a conforming driver rejects `program`, and warnings about the errors in
/// functions that the loader removes.
pub fn find_errors(program: &AnalyzedProgram) -> Vec<Diagnostic> {
    let mut diagnostics = findings::convert_findings(program);
    for stage in iter_own_stages(program) {
        let mut reporter = Reporter::new(stage, &mut diagnostics);
        findings::check_directives(&mut reporter);
        if !program.loader.is_optifine {
            iris::check_rewrites(&program.loader, &mut reporter);
        }
    }
    diagnostics
}

pub fn lint_program(program: &AnalyzedProgram) -> ProgramLints {
    let mut lints = ProgramLints { diagnostics: find_errors(program), stages: Vec::new() };
    let usages: Vec<_> = program.stages.iter().map(Usage::new).collect();
    let stages = program.stages.iter().zip(&usages).enumerate();
    for (index, (stage, usage)) in stages.skip(program.loader.has_generated_vertex_stage.into()) {
        let mut reporter = Reporter::new(stage, &mut lints.diagnostics);
        for (imbalance, origin) in &stage.imbalances {
            let warning = Code::UnbalancedConditional.warning(imbalance.to_string());
            reporter.diagnostics.push(stage.source_map.attach_line(warning, *origin));
        }
        // What follows a syntax error in the tree is a guess.
        if program.stages.iter().all(|stage| stage.ast.errors.is_empty()) {
            uninitialized::check_reads(&mut reporter);
            control_flow::check_returns(&mut reporter);
            limits::check_minimum_limits(usage, &mut reporter);
            if !program.loader.is_optifine {
                iris::check_interface(&program.loader, usage, &mut reporter);
            }
            if let Some(earlier) = index.checked_sub(1) {
                varyings::check_inputs(&program.stages[earlier], &usages[earlier], usage, &mut reporter);
            }
        }
        let (uniforms, outputs) = (usage.list_uniforms(stage), usage.list_outputs(stage));
        lints.stages.push(StageInterface { uniforms, outputs, source_map: stage.source_map.clone() });
    }
    lints
}

/// Returns the stages that are the pack's files.
fn iter_own_stages(program: &AnalyzedProgram) -> impl Iterator<Item = &AnalyzedStage> {
    program.stages.iter().skip(program.loader.has_generated_vertex_stage.into())
}

/// Collects the diagnostics about one stage, with at most one of each code about each name.
struct Reporter<'a> {
    stage: &'a AnalyzedStage,
    diagnostics: &'a mut Vec<Diagnostic>,
    reported: FxHashSet<(Option<Code>, Ustr)>,
}

impl<'a> Reporter<'a> {
    fn new(stage: &'a AnalyzedStage, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        Self { stage, diagnostics, reported: FxHashSet::default() }
    }

    /// Reports `diagnostic` at the name at `token`.
    fn report_name(&mut self, token: TokenIndex, diagnostic: Diagnostic) {
        if self.reported.insert((diagnostic.code, self.stage.ast.get_text(token))) {
            self.report(token.into(), diagnostic);
        }
    }

    fn report(&mut self, span: TokenSpan, diagnostic: Diagnostic) {
        self.report_tokens(&self.stage.ast[span], diagnostic);
    }

    /// Reports `diagnostic` at `tokens`, which may be those of a directive.
    fn report_tokens(&mut self, tokens: &[Token], diagnostic: Diagnostic) {
        if self.diagnostics.len() < MAX_DIAGNOSTICS_PER_CHECK
            || diagnostic.is_error() && !self.diagnostics.iter().any(Diagnostic::is_error)
        {
            self.diagnostics.push(self.stage.source_map.attach_span(diagnostic, tokens));
        }
    }
}
