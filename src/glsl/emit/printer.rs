//! Prints declarations with one statement on each line, whatever the author's layout was: [`Printer`].

use std::fmt::Write;
use std::ops::Range;

use crate::glsl::preprocess::{Origin, SourceMap, Token, TokenKind, join_tokens};
use crate::glsl::transform::unit::Declaration;

const MAX_INDENT: usize = 16;

pub struct Printer<'a> {
    pub text: String,
    /// Each offset in `text` at which the code of another source line starts.
    pub line_origins: Vec<(usize, Origin)>,
    source_map: &'a SourceMap,
    /// The inclusion and the offsets of the source line that is being printed.
    current_line: (u16, Range<u32>),
}

impl<'a> Printer<'a> {
    pub fn new(source_map: &'a SourceMap) -> Self {
        Self { text: "#version 450 core\n".to_owned(), line_origins: Vec::new(), source_map, current_line: (0, 0..0) }
    }

    pub fn print_extension(&mut self, operands: &[Token]) {
        self.record_origin(operands[0]);
        _ = writeln!(self.text, "#extension {}", join_tokens(operands));
    }

    pub fn print_declaration(&mut self, declaration: &Declaration) {
        let (mut brace_depth, mut parenthesis_depth) = (0usize, 0usize);
        let mut previous = None::<Token>;
        let mut follows_prefix_operator = false;
        for &token in declaration.iter_parts().flatten() {
            match token.kind {
                TokenKind::Close if token.is("}") => brace_depth = brace_depth.saturating_sub(1),
                TokenKind::Close => parenthesis_depth = parenthesis_depth.saturating_sub(1),
                _ => {}
            }
            if let Some(previous) = previous {
                if ends_line(previous, token, parenthesis_depth) {
                    self.text.push('\n');
                    self.text.extend(std::iter::repeat_n('\t', brace_depth.min(MAX_INDENT)));
                } else if (!follows_prefix_operator || token.kind == TokenKind::Punctuator)
                    && needs_space(previous, token)
                {
                    self.text.push(' ');
                }
            }
            self.record_origin(token);
            // The driver's own preprocessor must find nothing to do.
            self.text.push_str(if token.text.starts_with(['#', '\\']) { "@" } else { &token.text });
            match token.kind {
                TokenKind::Open if token.is("{") => brace_depth += 1,
                TokenKind::Open => parenthesis_depth += 1,
                _ => {}
            }
            follows_prefix_operator = token.kind == TokenKind::Punctuator
                && !previous.is_some_and(|previous| {
                    previous.is_word() || matches!(previous.kind, TokenKind::Number | TokenKind::Close)
                })
                && ["-", "+", "!", "~", "++", "--"].contains(&&*token.text);
            previous = Some(token);
        }
        self.text.push_str(if declaration.as_variable().is_some() { ";\n" } else { "\n" });
    }

    fn record_origin(&mut self, token: Token) {
        let origin = token.origin();
        if !token.is_generated()
            && (origin.inclusion != self.current_line.0 || !self.current_line.1.contains(&origin.offset))
        {
            let file = self.source_map.get_file(origin);
            self.current_line = (origin.inclusion, file.get_line_range(file.find_line_number(origin.offset)));
            self.line_origins.push((self.text.len(), origin));
        }
    }
}

fn ends_line(previous: Token, next: Token, parenthesis_depth: usize) -> bool {
    match previous.kind {
        TokenKind::Semicolon => parenthesis_depth == 0 && next.kind != TokenKind::Close || next.is("}"),
        TokenKind::Open => previous.is("{"),
        TokenKind::Close => previous.is("}") && !matches!(next.kind, TokenKind::Semicolon | TokenKind::Comma),
        _ => false,
    }
}

fn needs_space(previous: Token, next: Token) -> bool {
    let follows_operand = previous.is_word() || previous.kind == TokenKind::Close;
    match (previous.kind, next.kind) {
        (TokenKind::Open, _) | (_, TokenKind::Comma | TokenKind::Semicolon | TokenKind::Close) => false,
        (_, TokenKind::Open) if follows_operand => {
            next.is("{") || ["if", "for", "while", "return"].contains(&&*previous.text)
        }
        (_, TokenKind::Punctuator) if follows_operand => ![".", "++", "--"].contains(&&*next.text),
        (TokenKind::Punctuator, _) if next.is_word() => !previous.is("."),
        _ => true,
    }
}
