//! Moves a compute stage's shared variables to a storage buffer, for a driver whose shared memory cannot hold them.

use ustr::UstrSet;

use super::lower::generate_declarations;
use super::rewriter::generate_tokens;
use super::unit::{Declaration, TranslationUnit, Variable};
use crate::glsl::preprocess::{Token, TokenKind, join_tokens};
use crate::glsl::sema::Storage;

/// The storage block that holds one slice for each work group. The renderer chooses its binding.
pub const BLOCK: &str = "sb_Spilled";

/// Returns `unit` with its shared variables moved, or `None` if it has none.
pub(in crate::glsl) fn spill_shared_memory(unit: &TranslationUnit) -> Option<TranslationUnit> {
    let is_shared = |declaration: &Declaration| {
        declaration.as_variable().is_some_and(|variable| variable.storage == Storage::Shared)
    };
    let (head, tail) = unit.declarations.split_at(unit.declarations.iter().rposition(is_shared)? + 1);
    let (shared, others): (Vec<_>, Vec<_>) = head.iter().cloned().partition(is_shared);
    let names: UstrSet = shared.iter().flat_map(Declaration::get_names).copied().collect();
    let format_member = |member: &Variable| {
        format!("{} {}{};", member.ty.text, member.name.text, join_tokens(&member.dimensions.concat()))
    };
    let members: String = shared.iter().filter_map(Declaration::as_variable).map(format_member).collect();
    let block =
        format!("struct sb_Slice {{ {members} }}; layout(std430) coherent buffer {BLOCK} {{ sb_Slice sb_slices[]; }};");

    // A function may use the first shared variables before the last is declared, so the functions move below the block.
    let (functions, globals): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|other| matches!(other, Declaration::Function(_)));
    let declarations = [globals, generate_declarations(&block, unit.stage), functions, tail.to_vec()].concat();
    let mut spilled = TranslationUnit { stage: unit.stage, declarations };
    for function in spilled.iter_functions_mut() {
        function.body = redirect_to_slice(&function.body, &names);
    }
    spilled.rename("barrier".into(), "sb_barrier".into());
    spilled.rename("memoryBarrierShared".into(), "memoryBarrierBuffer".into());
    Some(spilled)
}

/// Turns each use of a name in `shared` into a member of this work group's slice.
fn redirect_to_slice(tokens: &[Token], shared: &UstrSet) -> Vec<Token> {
    let slice = generate_tokens("sb_slices[sb_groupIndex].");
    let mut output = Vec::with_capacity(tokens.len());
    for mut token in tokens.iter().copied() {
        if token.is_identifier() && shared.contains(&token.text) {
            output.extend(&slice);
            token.kind = TokenKind::LocalName;
        }
        output.push(token);
    }
    output
}
