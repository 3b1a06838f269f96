//! The lexer: [`lex`].

use super::comments;
use super::token::{LeadingWhitespace, Origin, Token, TokenKind};

/// The two formats that go through the preprocessor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Glsl,
    /// Has no C comments, and a backslash continues only a directive.
    Properties,
}

/// Returns the tokens of `text`, whose lines end in `\n`. Of a comment, only the text that the loaders interpret remains.
pub fn lex(text: &str, format: FileFormat) -> Vec<Token> {
    let tokens = Vec::with_capacity(text.len() / 6);
    let mut lexer =
        Lexer { text, format, offset: 0, whitespace: LeadingWhitespace::Newline, in_directive: false, tokens };
    while lexer.offset < text.len() {
        lexer.lex_next();
    }
    lexer.tokens
}

/// Returns the tokens of `code` that the translator adds, which has no position in any file.
pub fn lex_generated(code: &str) -> Vec<Token> {
    let mut tokens = lex(code, FileFormat::Glsl);
    for token in &mut tokens {
        *token = token.with_origin(Origin::GENERATED);
    }
    tokens
}

struct Lexer<'a> {
    text: &'a str,
    format: FileFormat,
    offset: usize,
    /// The whitespace since the last token.
    whitespace: LeadingWhitespace,
    in_directive: bool,
    tokens: Vec<Token>,
}

impl Lexer<'_> {
    fn lex_next(&mut self) {
        let rest = &self.text[self.offset..];
        let is_glsl = self.format == FileFormat::Glsl;
        match rest.as_bytes() {
            [b'\n', ..] => {
                self.offset += 1;
                self.whitespace = LeadingWhitespace::Newline;
                self.in_directive = false;
            }
            [b' ' | b'\t', ..] => self.skip_whitespace(1),
            [b'\\', ..]
                if (is_glsl || self.in_directive) && rest[1..].trim_start_matches([' ', '\t']).starts_with('\n') =>
            {
                self.offset += rest.find('\n').map_or(1, |end| end + 1);
            }
            [b'/', b'/', ..] if is_glsl || self.in_directive => self.skip_comment(measure_line_comment(rest)),
            [b'/', b'*', ..] if is_glsl => self.skip_comment(rest[2..].find("*/").map_or(rest.len(), |end| end + 4)),
            [b'"', ..] if self.in_directive => {
                let end = rest[1..].find(['"', '\n']).filter(|end| rest.as_bytes()[end + 1] == b'"');
                self.push_token(TokenKind::Punctuator, end.map_or(1, |end| end + 2));
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                self.push_token(TokenKind::Number, measure_number(rest.as_bytes()))
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let length = rest.bytes().position(|byte| !is_identifier_byte(byte)).unwrap_or(rest.len());
                self.push_token(TokenKind::Identifier, length);
            }
            [b'(' | b'[' | b'{', ..] => self.push_token(TokenKind::Open, 1),
            [b')' | b']' | b'}', ..] => self.push_token(TokenKind::Close, 1),
            [b',', ..] => self.push_token(TokenKind::Comma, 1),
            [b';', ..] => self.push_token(TokenKind::Semicolon, 1),
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => {
                self.push_token(TokenKind::Punctuator, 3)
            }
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'!' | b'&' | b'|' | b'^', b'=', ..] => {
                self.push_token(TokenKind::Punctuator, 2);
            }
            [first @ (b'+' | b'-' | b'<' | b'>' | b'&' | b'|' | b'^' | b'#'), second, ..] if first == second => {
                self.push_token(TokenKind::Punctuator, 2);
            }
            _ => match rest.chars().next().unwrap_or_default() {
                blank if is_blank(blank) => self.skip_whitespace(blank.len_utf8()),
                other => {
                    self.in_directive |= other == '#' && self.whitespace == LeadingWhitespace::Newline;
                    self.push_token(TokenKind::Punctuator, other.len_utf8());
                }
            },
        }
    }

    fn push_token(&mut self, kind: TokenKind, length: usize) {
        let text = self.text[self.offset..self.offset + length].into();
        self.tokens.push(Token { text, kind, whitespace: self.whitespace, offset: self.offset as u32, inclusion: 0 });
        self.offset += length;
        self.whitespace = LeadingWhitespace::None;
    }

    fn skip_whitespace(&mut self, length: usize) {
        self.offset += length;
        self.whitespace = self.whitespace.max(LeadingWhitespace::Space);
    }

    fn skip_comment(&mut self, length: usize) {
        if !self.in_directive {
            for (start, text) in comments::find_interpreted_text(&self.text[self.offset..self.offset + length]) {
                let (kind, whitespace) = (TokenKind::CommentText, LeadingWhitespace::Newline);
                self.tokens.push(Token { text, kind, whitespace, offset: (self.offset + start) as u32, inclusion: 0 });
            }
        }
        self.skip_whitespace(length);
    }
}

pub fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether `identifier` occurs in `text`, and not only as a part of a longer one.
pub fn contains_identifier(text: &str, identifier: &str) -> bool {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').any(|other| other == identifier)
}

/// Whether `character` is whitespace, or an invisible character that editors and other encodings leave in a file.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control() || matches!(character, '\u{feff}' | '\u{fffd}' | '\u{200b}')
}

/// A backslash continues the comment, unless it is the second byte of a character in an encoding such as GBK.
fn measure_line_comment(rest: &str) -> usize {
    let continues = |end: usize| rest[..end].strip_suffix('\\').is_some_and(|before| !before.ends_with('\u{fffd}'));
    rest.match_indices('\n').map(|(end, _)| end).find(|&end| !continues(end)).unwrap_or(rest.len())
}

fn measure_number(bytes: &[u8]) -> usize {
    let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let continues = |index: usize| match bytes[index] {
        b'+' | b'-' => !is_hexadecimal && matches!(bytes[index - 1], b'e' | b'E'),
        b'.' => !bytes[..index].contains(&b'.'),
        byte => is_identifier_byte(byte),
    };
    (1..bytes.len()).find(|&index| !continues(index)).unwrap_or(bytes.len())
}
