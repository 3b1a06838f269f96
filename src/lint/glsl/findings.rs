//! Turns the checker's findings into diagnostics, with the codes and the help that take knowledge of the loader.

use super::Reporter;
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::glsl::sema::{Finding, FindingKind, LinkedStage, check_link};
use crate::glsl::{self, AnalyzedProgram, AnalyzedStage, Liveness, ProgramUse};
use crate::gpu_types::Format;
use crate::minecraft::samplers::{self, Resource};
use crate::minecraft::uniforms::{self, DRAW_UNIFORMS};

const VERSIONS: [u32; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];

pub fn convert_findings(program: &AnalyzedProgram) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for stage in super::iter_own_stages(program) {
        diagnostics.extend(stage.analysis.findings.iter().map(|finding| convert_finding(program, stage, finding)));
    }
    // A syntax error can hide any declaration from the linker.
    if program.stages.iter().all(|stage| stage.ast.errors.is_empty()) {
        let stages = program.stages.iter();
        let linked: Vec<_> = stages
            .map(|stage| LinkedStage { ast: &stage.ast, analysis: &stage.analysis, language: &stage.language })
            .collect();
        diagnostics.extend(
            check_link(&linked)
                .iter()
                .map(|(index, finding)| convert_finding(program, &program.stages[*index], finding)),
        );
    }
    diagnostics
}

fn convert_finding(program: &AnalyzedProgram, stage: &AnalyzedStage, finding: &Finding) -> Diagnostic {
    let name = stage.ast.tokens.get(finding.span.start as usize).map_or("", |token| token.text.as_str());
    let replacement = glsl::find_replacement(name.into());
    let code = match finding.kind {
        FindingKind::Undeclared if replacement.is_some() => Code::LegacyName,
        FindingKind::Syntax | FindingKind::Invalid | FindingKind::Undeclared => Code::Compile,
        FindingKind::Link => Code::Link,
        FindingKind::LoaderName => Code::UndeclaredName,
        FindingKind::LegacyName => Code::LegacyName,
        FindingKind::ReservedName => Code::ReservedName,
        FindingKind::NewerFunction => Code::NewerFunction,
        FindingKind::NewerFeature => Code::NewerFeature,
        FindingKind::NotConstant => Code::NotConstant,
        FindingKind::VaryingMismatch => Code::VaryingMismatch,
    };
    let liveness = if finding.span.is_empty() { Liveness::Reachable } else { stage.get_liveness(finding.span.start) };
    let (code, severity) = match (liveness, code) {
        // Iris parses a function before it removes it.
        (Liveness::Removed, _) if finding.kind != FindingKind::Syntax => (Code::UnusedFunctionError, Severity::Warning),
        (Liveness::Removed | Liveness::Unreachable, Code::Compile | Code::Link) => {
            (Code::UnreachableError, Severity::Error)
        }
        _ => (code, Severity::Error),
    };
    let help = match finding.kind {
        FindingKind::LegacyName if needs_compatibility_profile(program, stage, name) => {
            Some("add `compatibility` to the `#version` line".to_owned())
        }
        FindingKind::LegacyName | FindingKind::Undeclared if let Some(replacement) = replacement => {
            Some(format!("call `{replacement}`"))
        }
        FindingKind::Undeclared => suggest_declaration(name),
        _ => None,
    };
    let diagnostic =
        Diagnostic { help: help.or_else(|| finding.help.clone()), ..code.to_diagnostic(severity, &finding.message) };
    stage.locate(diagnostic, finding.span)
}

/// Whether Iris would replace `name` if the stage were written for the compatibility profile.
fn needs_compatibility_profile(program: &AnalyzedProgram, stage: &AnalyzedStage, name: &str) -> bool {
    stage.version.is_core()
        && !program.loader.uses.contains(ProgramUse::Lines)
        && program.loader.provides(name, stage.get_stage(), false)
}

/// Returns the help for an undeclared `name` that is one of the loaders' uniforms, or a buffer format.
fn suggest_declaration(name: &str) -> Option<String> {
    let find_draw_uniform = || DRAW_UNIFORMS.iter().find(|uniform| uniform.name == name && !uniform.is_internal());
    if let Some(ty) =
        uniforms::find_frame_uniform(name).map(|uniform| uniform.ty).or_else(|| Some(find_draw_uniform()?.ty))
    {
        return Some(format!("add `uniform {ty} {name};`"));
    }
    if samplers::find_sampler(name, true).is_some_and(|resource| !matches!(resource, Resource::Image(_))) {
        return Some(format!("add `uniform sampler2D {name};`"));
    }
    Format::parse(name).map(|_| "put this format line in a block comment, where the loaders still read it".to_owned())
}

/// Checks the operands of `#version` and of each `#extension`.
pub fn check_directives(reporter: &mut Reporter<'_>) {
    let stage = reporter.stage;
    let is_valid_version = match &stage.version.tokens[..] {
        [] => true,
        [_] => stage.version.get_number().is_some_and(|number| VERSIONS.contains(&number)),
        [_, profile] => {
            stage.version.get_number().is_some_and(|number| VERSIONS.contains(&number))
                && (profile.is("core") || profile.is("compatibility"))
        }
        _ => false,
    };
    if !is_valid_version {
        let error = Code::MissingVersion.error("this is not a version and profile of desktop GLSL");
        reporter
            .report_tokens(&stage.version.tokens, error.with_help("write, for example, `#version 330 compatibility`"));
    }
    for operands in stage.extensions.iter().filter(|operands| !operands.is_empty()) {
        let is_valid = matches!(&operands[..], [name, colon, behavior]
            if name.is_identifier() && colon.is(":") && ["require", "enable", "warn", "disable"].contains(&behavior.text.as_str()));
        if !is_valid {
            let error = Code::Compile.error("expected `#extension NAME : require`, `enable`, `warn` or `disable`");
            reporter.report_tokens(operands, error);
        }
    }
}
