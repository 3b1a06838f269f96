//! The limits of Iris's rewrites that are not a matter of which names it declares.

use super::Reporter;
use super::usage::Usage;
use crate::base::diagnostic::{Code, Severity};
use crate::glsl::preprocess::TokenKind;
use crate::glsl::sema::Storage;
use crate::glsl::syntax::ast::TokenIndex;
use crate::glsl::{self, Liveness, LoaderContext, Transformer};
use crate::gpu_types::Stage;

const RESERVED_PREFIXES: [&str; 3] = ["iris_", "irisMain", "moj_import"];

/// Reports what makes Iris, or the driver after Iris's rewrites, reject the stage.
pub fn check_rewrites(loader: &LoaderContext, reporter: &mut Reporter<'_>) {
    let stage = reporter.stage;
    let mut fragment_data_uses = Vec::new();
    for (index, token) in (0..).zip(&stage.ast.tokens) {
        if !matches!(token.kind, TokenKind::Identifier | TokenKind::LocalName) {
            continue;
        }
        let name = token.text.as_str();
        if RESERVED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            let error = Code::ReservedName.error(format!("`{name}` has a prefix that Iris reserves"));
            reporter.report_name(index, error.with_help("rename it"));
        } else if matches!(name, "gl_TextureMatrix" | "gl_FragData" | "gl_FragColor")
            && stage.language.rewrites.provided_names.contains(&token.text)
            && stage.get_liveness(index) != Liveness::Removed
        {
            if name == "gl_TextureMatrix" {
                check_texture_matrix(loader, index, reporter)
            } else {
                fragment_data_uses.push(index)
            }
        }
    }
    check_fragment_data(&fragment_data_uses, reporter);

    for operands in &stage.extensions {
        if let [name, _, behavior] = &operands[..]
            && behavior.is("require")
            && (name.text.ends_with("shader4") || name.is("GL_ARB_compatibility"))
        {
            let error =
                Code::LegacyName.error(format!("`{}` is required, and not every core context has it", name.text));
            reporter.report_tokens(operands, error.with_help("write `enable`"));
        }
    }
}

fn check_texture_matrix(loader: &LoaderContext, token: TokenIndex, reporter: &mut Reporter<'_>) {
    let get_max_index = |transformer| match transformer {
        Transformer::Composite => 7,
        Transformer::VanillaCore => 2,
        _ => 1,
    };
    let max_index =
        loader.select_transformers(reporter.stage.version.is_core()).iter().map(get_max_index).min().unwrap_or(7);
    if glsl::find_literal_subscript(reporter.stage, token).is_none_or(|index| index > max_index) {
        let message = format!("Iris replaces `gl_TextureMatrix` here only with a literal index from 0 to {max_index}");
        reporter.report_name(token, Code::LegacyName.error(message));
    }
}

/// Checks the `uses` of `gl_FragData` and `gl_FragColor`. Iris replaces only those with no index or a literal one.
fn check_fragment_data(uses: &[TokenIndex], reporter: &mut Reporter<'_>) {
    let stage = reporter.stage;
    let is_replaced = |token: &TokenIndex| {
        stage.ast.get_text(*token) == "gl_FragColor" || glsl::find_literal_subscript(stage, *token).is_some()
    };
    let Some(&token) = uses.iter().find(|token| !is_replaced(token)) else { return };
    // Until 420 the core profile still has the array, for a stage with no other output.
    let is_valid = stage.language.version < 420 && !uses.iter().any(is_replaced);
    let severity = if is_valid { Severity::Warning } else { Severity::Error };
    let message = "`gl_FragData` has an index that is not a literal, which Iris does not translate";
    reporter.report_name(
        token,
        Code::LegacyName.to_diagnostic(severity, message).with_help("write each index as a literal"),
    );
}

/// Warns of inputs and outputs that Iris loads, and does not connect as shadebox does.
pub fn check_interface(loader: &LoaderContext, usage: &Usage, reporter: &mut Reporter<'_>) {
    let stage = reporter.stage;
    let is_core = !loader.select_transformers(stage.version.is_core()).is_disjoint(Transformer::CORE);
    let mut outputs = Vec::new();
    for (id, symbol, variable) in stage.analysis.iter_variables() {
        let name = symbol.name.as_str();
        match (stage.get_stage(), variable.storage, symbol.declaration, usage.get_first_use(id)) {
            (Stage::Vertex, Storage::Input, Some(_), Some(token))
                if !is_core
                    && name.starts_with("va")
                    && glsl::ATTRIBUTES.iter().any(|attribute| attribute.name == name) =>
            {
                let warning =
                    Code::UnsetAttribute.warning(format!("Iris sets `{name}` only in the core profile, so it is 0"));
                reporter.report_name(
                    token,
                    warning.with_help("write `core` in the `#version` line, or use the `gl_` attributes"),
                );
            }
            (Stage::Fragment, Storage::Input, None, Some(token))
                if name == "gl_Color"
                    && !loader.has_generated_vertex_stage
                    && stage.language.rewrites.provided_names.contains(&symbol.name) =>
            {
                let warning =
                    Code::LegacyName.warning("Iris does not connect `gl_Color` to the vertex stage, so it is 0");
                reporter.report_name(token, warning.with_help("pass the color in a varying"));
            }
            (Stage::Fragment, Storage::Output, Some(token), _) => {
                outputs.push((token, variable.location.is_some() || is_core && name.starts_with("outColor")));
            }
            _ => {}
        }
    }
    if outputs.len() > 1
        && let Some(&(token, _)) = outputs.iter().find(|(_, has_location)| !has_location)
    {
        let message = format!(
            "`{}` is one of several outputs and has no location, so under Iris the driver chooses one",
            stage.ast.get_text(token)
        );
        reporter
            .report_name(token, Code::OutputLocation.warning(message).with_help("give each a `layout(location = …)`"));
    }
}
