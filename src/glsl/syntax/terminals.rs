//! Classifies tokens as the terminals of GLSL's grammar: [`classify`].

use std::sync::LazyLock;

use ustr::UstrMap;

use super::ast::BinaryOperator;
use super::qualifiers::{Qualifier, QualifierSet};
use crate::glsl::preprocess::{Token, TokenKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terminal {
    Identifier,
    Number,
    Qualifier(Qualifier),
    Binary(BinaryOperator),
    Assignment(Option<BinaryOperator>),
    Increment,
    Decrement,
    Not,
    Complement,
    Question,
    Colon,
    Dot,
    Comma,
    Semicolon,
    OpenParenthesis,
    CloseParenthesis,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    If,
    Else,
    Switch,
    Case,
    Default,
    For,
    While,
    Do,
    Break,
    Continue,
    Discard,
    Return,
    Struct,
    Precision,
    True,
    False,
    /// A character that GLSL does not have.
    Invalid,
    End,
}

#[rustfmt::skip]
static TERMINALS: LazyLock<UstrMap<Terminal>> = LazyLock::new(|| {
    use BinaryOperator::*;
    use Terminal as T;
    let fixed = [
        ("=", T::Assignment(None)), ("++", T::Increment), ("--", T::Decrement), ("!", T::Not), ("~", T::Complement),
        ("?", T::Question), (":", T::Colon), (".", T::Dot), (",", T::Comma), (";", T::Semicolon),
        ("(", T::OpenParenthesis), (")", T::CloseParenthesis), ("[", T::OpenBracket), ("]", T::CloseBracket),
        ("{", T::OpenBrace), ("}", T::CloseBrace), ("if", T::If), ("else", T::Else), ("switch", T::Switch),
        ("case", T::Case), ("default", T::Default), ("for", T::For), ("while", T::While), ("do", T::Do),
        ("break", T::Break), ("continue", T::Continue), ("discard", T::Discard), ("return", T::Return),
        ("struct", T::Struct), ("precision", T::Precision), ("true", T::True), ("false", T::False),
    ];
    let mut terminals: UstrMap<_> = fixed.into_iter().map(|(text, terminal)| (text.into(), terminal)).collect();
    for operator in [Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight, BitAnd, BitXor, BitOr] {
        terminals.insert(operator.to_string().into(), T::Binary(operator));
        terminals.insert(format!("{operator}=").into(), T::Assignment(Some(operator)));
    }
    for operator in [Less, Greater, LessOrEqual, GreaterOrEqual, Equal, NotEqual, And, Xor, Or] {
        terminals.insert(operator.to_string().into(), T::Binary(operator));
    }
    for qualifier in QualifierSet::all() {
        terminals.insert(<&str>::from(qualifier).into(), T::Qualifier(qualifier));
    }
    terminals
});

/// Returns the terminal of each token, and then [`Terminal::End`].
///
/// A keyword that older versions lack is an identifier wherever it cannot be the keyword. The checker then decides whether
/// the stage's version reserves it.
pub fn classify(tokens: &[Token]) -> Vec<Terminal> {
    let table = &*TERMINALS;
    let classify_one = |(index, token): (usize, &Token)| {
        if token.kind == TokenKind::Number {
            return Terminal::Number;
        }
        match table.get(&token.text) {
            Some(&terminal @ (Terminal::Qualifier(_) | Terminal::Precision)) => {
                if is_used_as_keyword(terminal, tokens, index) { terminal } else { Terminal::Identifier }
            }
            Some(terminal) => *terminal,
            None if token.is_identifier() => Terminal::Identifier,
            None => Terminal::Invalid,
        }
    };
    tokens.iter().enumerate().map(classify_one).chain([Terminal::End]).collect()
}

fn is_used_as_keyword(terminal: Terminal, tokens: &[Token], index: usize) -> bool {
    use Qualifier::{Attribute, Buffer, Const, In, InOut, Layout, Out, Subroutine, Uniform, Varying};
    let next = tokens.get(index + 1);
    match terminal {
        Terminal::Qualifier(Const | In | Out | InOut | Attribute | Varying | Uniform) => true,
        Terminal::Qualifier(Layout | Subroutine) if next.is_some_and(|next| next.is("(")) => true,
        Terminal::Qualifier(Buffer) if tokens[..index].last().is_some_and(|previous| previous.is(")")) => {
            next.is_some_and(|next| next.is_identifier() || next.is(";"))
        }
        _ => next.is_some_and(Token::is_identifier),
    }
}
