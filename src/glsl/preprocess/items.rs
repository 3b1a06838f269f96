//! Splits a file's tokens into preprocessor directives and the runs of code between them: [`split_into_items`].

use std::ops::Range;

use ustr::Ustr;

use super::condition::Condition;
use super::lex::FileFormat;
use super::macros::Macro;
use super::source_file::{IncludePath, SourceFile};
use super::token::{Token, TokenKind, join_tokens};

/// The directives that the loaders' preprocessors know.
pub const DIRECTIVE_NAMES: [&str; 15] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "include",
    "version",
    "extension",
    "error",
    "warning",
    "pragma",
    "line",
];

pub struct LexedFile {
    pub tokens: Vec<Token>,
    pub items: Vec<Item>,
    /// The name of each directive that is not in [`DIRECTIVE_NAMES`]. The loaders drop its line.
    pub unknown_directives: Vec<Token>,
}

pub struct Item {
    /// The offset of its first token.
    pub offset: u32,
    /// The indices of the code, or of the tokens after a directive's name.
    pub tokens: Range<usize>,
    pub kind: ItemKind,
}

pub enum ItemKind {
    Code,
    Define(Macro),
    Undefine,
    /// A directive that starts a branch of a conditional.
    Branch {
        is_first: bool,
        condition: Condition,
        /// The index of the item that ends the branch, or past the last item if the file does not end it.
        end_index: usize,
    },
    EndIf,
    /// Of a file that is included within a comment, only the const directives count.
    Include {
        path: IncludePath,
        is_in_comment: bool,
    },
    Version,
    Extension,
    Error,
}

impl LexedFile {
    /// Returns the name of the macro that `item` defines or undefines.
    pub fn find_changed_macro(&self, item: &Item) -> Option<Ustr> {
        match &item.kind {
            ItemKind::Define(definition) => Some(definition.name),
            ItemKind::Undefine => self.tokens[item.tokens.clone()].first().map(|name| name.text),
            _ => None,
        }
    }
}

pub fn split_into_items(file: &SourceFile, tokens: Vec<Token>) -> LexedFile {
    let is_commented_include = |token: &Token| token.kind == TokenKind::CommentText && token.text.starts_with('#');
    let starts_directive = |token: &Token| token.starts_line() && token.is("#") || is_commented_include(token);
    let find_next = |start: usize, is_match: &dyn Fn(&Token) -> bool| {
        tokens[start..].iter().position(is_match).map_or(tokens.len(), |distance| start + distance)
    };
    let mut items = Vec::<Item>::new();
    let mut unknown_directives = Vec::new();
    let mut open_branches = Vec::<usize>::new();
    let mut start = 0;
    while let Some(first) = tokens.get(start) {
        let (range, kind) = if is_commented_include(first) {
            let path = file.parse_include(&first.text["#include".len()..]);
            (start..start + 1, Some(ItemKind::Include { path, is_in_comment: true }))
        } else if starts_directive(first) {
            let end = find_next(start + 1, &Token::starts_line);
            let line = &tokens[start + 1..end];
            unknown_directives.extend(line.first().filter(|name| !DIRECTIVE_NAMES.contains(&name.text.as_str())));
            ((start + 2).min(end)..end, parse_directive(file, line))
        } else {
            (start..find_next(start, &starts_directive), Some(ItemKind::Code))
        };
        start = range.end;
        let Some(kind) = kind else { continue };
        let index = items.len();
        if let ItemKind::Branch { is_first: false, .. } | ItemKind::EndIf = kind
            && let Some(open_index) = open_branches.pop()
            && let ItemKind::Branch { end_index, .. } = &mut items[open_index].kind
        {
            *end_index = index;
        }
        if let ItemKind::Branch { .. } = kind {
            open_branches.push(index);
        }
        items.push(Item { offset: first.offset, tokens: range, kind });
    }
    LexedFile { tokens, items, unknown_directives }
}

/// Parses the tokens after a `#`. The loaders drop every other directive, `#pragma` and `#line` among them.
fn parse_directive(file: &SourceFile, line: &[Token]) -> Option<ItemKind> {
    let (name, operands) = line.split_first()?;
    let create_branch = |is_first, condition| ItemKind::Branch { is_first, condition, end_index: usize::MAX };
    Some(match name.text.as_str() {
        "define" => ItemKind::Define(Macro::parse(operands)?),
        "undef" => ItemKind::Undefine,
        "if" => create_branch(true, Condition::Expression),
        "ifdef" => create_branch(true, Condition::Defined(true)),
        "ifndef" => create_branch(true, Condition::Defined(false)),
        "elif" => create_branch(false, Condition::Expression),
        "else" => create_branch(false, Condition::Always),
        "endif" => ItemKind::EndIf,
        "include" if file.format == FileFormat::Glsl => {
            ItemKind::Include { path: file.parse_include(&join_tokens(operands)), is_in_comment: false }
        }
        "version" => ItemKind::Version,
        "extension" => ItemKind::Extension,
        "error" => ItemKind::Error,
        _ => return None,
    })
}
