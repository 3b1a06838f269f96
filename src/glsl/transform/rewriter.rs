//! Edits of a syntax tree, which leave its token indices valid: [`Rewriter`].

use std::collections::BTreeMap;

use ustr::Ustr;

use crate::glsl::preprocess::{Token, TokenKind, lex_generated};
use crate::glsl::syntax::ast::{Ast, TokenIndex, TokenSpan};

pub struct Rewriter<'a> {
    pub ast: &'a Ast,
    /// The tree's tokens, with any new names.
    tokens: Vec<Token>,
    patches: BTreeMap<TokenIndex, Patch>,
}

/// The edits around one token.
#[derive(Default)]
struct Patch {
    before: Vec<Token>,
    is_deleted: bool,
    after: Vec<Token>,
}

impl<'a> Rewriter<'a> {
    pub fn new(ast: &'a Ast) -> Self {
        Self { ast, tokens: ast.tokens.clone(), patches: BTreeMap::new() }
    }

    /// Returns the token at `index`, under its new name if it has one.
    pub fn get_token(&self, index: TokenIndex) -> Token {
        self.tokens[index as usize]
    }

    pub fn rename(&mut self, index: TokenIndex, name: Ustr) {
        self.tokens[index as usize].text = name;
    }

    /// Inserts `tokens` before the token at `index`, and before all that was inserted there earlier.
    pub fn insert_before(&mut self, index: TokenIndex, tokens: Vec<Token>) {
        self.patches.entry(index).or_default().before.splice(0..0, tokens);
    }

    /// Inserts `tokens` after the token at `index`, and after all that was inserted there earlier.
    pub fn insert_after(&mut self, index: TokenIndex, tokens: Vec<Token>) {
        self.patches.entry(index).or_default().after.extend(tokens);
    }

    /// Surrounds the non-empty `span`, and the insertions at its ends.
    pub fn wrap(&mut self, span: TokenSpan, prefix: Vec<Token>, suffix: Vec<Token>) {
        self.insert_before(span.start, prefix);
        self.insert_after(span.end - 1, suffix);
    }

    /// Deletes the tokens of `span`. What is inserted around them stays.
    pub fn delete(&mut self, span: TokenSpan) {
        for index in span.start..span.end {
            self.patches.entry(index).or_default().is_deleted = true;
        }
    }

    /// Returns the tokens of `span` with their edits.
    pub fn render(&self, span: TokenSpan) -> Vec<Token> {
        let mut output = Vec::with_capacity(span.to_range().len());
        let mut next_index = span.start as usize;
        for (&index, patch) in self.patches.range(span.start..span.end) {
            output.extend(&self.tokens[next_index..index as usize]);
            output.extend(&patch.before);
            if !patch.is_deleted {
                output.push(self.get_token(index));
            }
            output.extend(&patch.after);
            next_index = index as usize + 1;
        }
        output.extend(&self.tokens[next_index..span.end as usize]);
        output
    }
}

/// Returns the tokens of generated expressions or statements, with each member marked as a local name.
pub fn generate_tokens(code: &str) -> Vec<Token> {
    let mut tokens = lex_generated(code);
    for index in 1..tokens.len() {
        if tokens[index - 1].is(".") {
            tokens[index].kind = TokenKind::LocalName;
        }
    }
    tokens
}
