//! Limits on the code that reaches a driver. Drivers recurse over expressions, and crash on those that are deep enough.

use super::unit::{Declaration, TranslationUnit};
use crate::glsl::preprocess::{MAX_NESTING, Origin, Token, TokenKind};
use crate::glsl::sema::Storage;

/// The maximum number of operators, calls and `else`s that lead to one token.
const MAX_CHAIN_LENGTH: usize = 4000;
/// The maximum number of inputs and outputs of a stage. No driver has room for as many.
const MAX_VARYINGS: usize = 256;
const MAX_UNIFORMS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnitLimitError {
    #[error("brackets nest deeper than the limit of {MAX_NESTING}")]
    Brackets,
    #[error("this statement chains more than the limit of {MAX_CHAIN_LENGTH} operators, calls and `else`s")]
    Chain,
    #[error("this stage has more than the limit of {MAX_VARYINGS} inputs and outputs")]
    Varyings,
    #[error("this stage uses more than the limit of {MAX_UNIFORMS} uniforms")]
    Uniforms,
}

pub fn check_limits(unit: &TranslationUnit) -> Result<(), (UnitLimitError, Origin)> {
    let mut varyings =
        unit.iter_variables().filter(|variable| matches!(variable.storage, Storage::Input | Storage::Output));
    if let Some(variable) = varyings.nth(MAX_VARYINGS) {
        return Err((UnitLimitError::Varyings, variable.name.origin()));
    }
    if let Some(variable) =
        unit.iter_variables().filter(|variable| variable.storage == Storage::Uniform).nth(MAX_UNIFORMS)
    {
        return Err((UnitLimitError::Uniforms, variable.name.origin()));
    }
    unit.declarations.iter().flat_map(Declaration::iter_parts).try_for_each(check_depth)
}

/// Counts on tokens, since code that did not parse reaches the driver too.
fn check_depth(tokens: &[Token]) -> Result<(), (UnitLimitError, Origin)> {
    let mut lengths_at_brackets = Vec::new();
    let mut chain_length = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Punctuator => chain_length += 1,
            TokenKind::Open => {
                chain_length += 1;
                lengths_at_brackets.push(chain_length);
            }
            TokenKind::Close => chain_length = lengths_at_brackets.pop().unwrap_or(0),
            TokenKind::Comma | TokenKind::Semicolon => {}
            _ => continue,
        }
        let ends_chain = matches!(token.kind, TokenKind::Comma | TokenKind::Semicolon)
            || token.kind == TokenKind::Close && token.is("}");
        if ends_chain && !tokens.get(index + 1).is_some_and(|next| next.is("else")) {
            chain_length = lengths_at_brackets.last().copied().unwrap_or(0);
        }
        if lengths_at_brackets.len() > MAX_NESTING {
            return Err((UnitLimitError::Brackets, token.origin()));
        } else if chain_length > MAX_CHAIN_LENGTH {
            return Err((UnitLimitError::Chain, token.origin()));
        }
    }
    Ok(())
}
