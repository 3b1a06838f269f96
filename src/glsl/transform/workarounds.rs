//! Rewrites code that the drivers on which packs are written accept, and that stricter ones reject or miscompile.

use super::add_prefix;
use super::rewriter::{Rewriter, generate_tokens};
use crate::glsl::program::AnalyzedStage;
use crate::glsl::syntax::ast::{ExpressionId, ExpressionKind, InterfaceBlock, ItemKind, StatementKind, TokenSpan};
use crate::gpu_types::Stage;

pub fn apply_workarounds(stage: &AnalyzedStage, rewriter: &mut Rewriter<'_>) {
    let ast = &stage.ast;
    for item in stage.iter_reachable().map(|global| global.get_item(ast)) {
        match &item.kind {
            ItemKind::Function(_) => item.iter_expressions().for_each(|id| lower_dynamic_offset(stage, id, rewriter)),
            ItemKind::Block(block) => move_unsized_brackets(block, rewriter),
            _ => {}
        }
        if stage.get_stage() == Stage::TessControl {
            for statement in item.iter_statements() {
                if let StatementKind::Expression(id) = ast[statement].kind {
                    lower_tessellation_level_store(id, rewriter);
                }
            }
        }
    }
}

/// Redirects a lookup whose offset is not a constant expression to the prelude's version.
fn lower_dynamic_offset(stage: &AnalyzedStage, id: ExpressionId, rewriter: &mut Rewriter<'_>) {
    let ExpressionKind::Call(arguments) = &stage.ast[id].kind else { return };
    let callee = stage.ast[id].span.start;
    let name = rewriter.get_token(callee).text;
    if let ("textureOffset", [_, _, offset]) | ("textureLodOffset" | "texelFetchOffset", [_, _, _, offset]) =
        (name.as_str(), &arguments[..])
        && !stage.analysis[*offset].is_constant
        && stage.analysis.get_symbol_at(callee).is_none()
    {
        rewriter.rename(callee, add_prefix(&name));
    }
}

/// Turns `gl_TessLevelOuter[i] = x` into a call that stores at a literal index, since llvmpipe 22.3 loses any other store.
fn lower_tessellation_level_store(id: ExpressionId, rewriter: &mut Rewriter<'_>) {
    let ast = rewriter.ast;
    if let ExpressionKind::Assignment(None, target, value) = ast[id].kind
        && let ExpressionKind::Index(array, index) = ast[target].kind
        && matches!(ast[ast[array].span], [name] if name.is("gl_TessLevelOuter"))
        && !matches!(ast[index].kind, ExpressionKind::Number | ExpressionKind::Error)
        && !ast[value].span.is_empty()
    {
        rewriter.delete(TokenSpan { start: ast[id].span.start, end: ast[index].span.start });
        rewriter.delete(TokenSpan { start: ast[index].span.end, end: ast[value].span.start });
        rewriter.wrap(ast[index].span, generate_tokens("int("), generate_tokens("),"));
        rewriter.wrap(ast[id].span, generate_tokens("sb_set_gl_TessLevelOuter("), generate_tokens(")"));
    }
}

/// Turns the member `vec4[] a;` into `vec4 a[];`, which is the only form that every driver accepts.
fn move_unsized_brackets(block: &InterfaceBlock, rewriter: &mut Rewriter<'_>) {
    for member in block.members.iter().filter(|member| member.ty.dimensions.sizes == [None]) {
        rewriter.delete(member.ty.dimensions.span);
        for declarator in &member.declarators {
            rewriter.insert_after(declarator.span.end - 1, generate_tokens("[]"));
        }
    }
}
