//! Tokens, and their positions in a stage's files.

use ustr::Ustr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub text: Ustr,
    pub kind: TokenKind,
    pub whitespace: LeadingWhitespace,
    /// The fields of its [`Origin`], which as one field would take the token past 16 bytes.
    pub(super) offset: u32,
    pub(super) inclusion: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Until it is parsed, a keyword too.
    Identifier,
    Number,
    /// `(`, `[` or `{`.
    Open,
    /// `)`, `]` or `}`.
    Close,
    Comma,
    Semicolon,
    /// Any other character or operator.
    Punctuator,
    /// Text in a comment that the loaders interpret.
    CommentText,
    /// A macro's name within its own expansion, which is never expanded again.
    NoExpand,
    /// The end of a macro's expansion. It never leaves the expander.
    EndOfMacro,
    /// An identifier that the parser has found to be a keyword or a layout qualifier.
    Keyword,
    /// An identifier that the parser or the checker has found to name a member, a swizzle, a parameter or a local.
    LocalName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeadingWhitespace {
    None,
    Space,
    Newline,
}

/// A position in one of the files of a stage. A token from a macro's body has the position of the macro's invocation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The index of the `#include` that brought the file in; 0 is the stage's own file.
    pub inclusion: u16,
    /// In bytes from the start of the file.
    pub offset: u32,
}

impl Origin {
    /// The origin of code that the translator adds.
    pub const GENERATED: Self = Self { inclusion: 0, offset: u32::MAX };
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.text.as_str() == text
    }

    pub fn is_identifier(&self) -> bool {
        self.kind == TokenKind::Identifier
    }

    /// Whether it has the form of an identifier, whatever the parser has found it to be.
    pub fn is_word(&self) -> bool {
        matches!(self.kind, TokenKind::Identifier | TokenKind::Keyword | TokenKind::LocalName)
    }

    pub fn is_generated(&self) -> bool {
        self.offset == Origin::GENERATED.offset
    }

    pub fn starts_line(&self) -> bool {
        self.whitespace == LeadingWhitespace::Newline
    }

    pub fn origin(&self) -> Origin {
        Origin { inclusion: self.inclusion, offset: self.offset }
    }

    pub fn with_origin(self, origin: Origin) -> Self {
        Self { inclusion: origin.inclusion, offset: origin.offset, ..self }
    }

    pub fn with_text(self, text: &str) -> Self {
        Self { text: text.into(), ..self }
    }

    /// Returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
    pub fn get_depth_change(&self) -> i32 {
        match self.kind {
            TokenKind::Open => 1,
            TokenKind::Close => -1,
            _ => 0,
        }
    }
}

/// Returns the index of the bracket that closes the one at `open_index`.
pub(super) fn find_closing_bracket(tokens: &[Token], open_index: usize) -> Option<usize> {
    let mut depth = 0;
    let distance = tokens[open_index..].iter().position(|token| {
        depth += token.get_depth_change();
        depth == 0
    })?;
    Some(open_index + distance)
}

/// Returns the text of `tokens`, with a space before each that had leading whitespace.
pub fn join_tokens(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.whitespace != LeadingWhitespace::None && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}
