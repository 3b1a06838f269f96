//! What the loaders read in a stage besides its code: const directives, and `/* KEY:value */` comments.

use std::sync::LazyLock;

use regex::Regex;
use ustr::Ustr;

use super::lex::lex_generated;
use super::token::{Origin, Token, TokenKind};

/// `const <ty> <name> = <value>;` at the start of a line, in active code or in a block comment.
#[derive(Clone, Debug, PartialEq)]
pub struct ConstDirective {
    pub ty: Ustr,
    pub name: Ustr,
    /// With no whitespace.
    pub value: String,
    pub origin: Origin,
}

/// `/* KEY:value */`.
#[derive(Clone, Debug, PartialEq)]
pub struct CommentDirective {
    pub key: &'static str,
    pub value: &'static str,
    pub origin: Origin,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Directives {
    pub constants: Vec<ConstDirective>,
    /// What Iris reads, in source order: the last occurrence of each key, if it directly follows `/*`.
    pub comments: Vec<CommentDirective>,
    /// What OptiFine reads, in source order: every `KEY:value` that has a comment or one of its lines to itself.
    pub optifine_comments: Vec<CommentDirective>,
}

const TYPES: [&str; 6] = ["int", "float", "bool", "vec2", "ivec3", "vec4"];

/// A value with no prose after it: one word, or a comma-separated list.
static SINGLE_VALUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^[0-9A-Za-z_.]+( *, *[0-9A-Za-z_.]*)*$").expect("the pattern is valid"));

/// Reads the directives of a preprocessed stage, and removes the text of its comments from `tokens`.
pub fn extract_directives(tokens: &mut Vec<Token>) -> Directives {
    let mut directives = Directives::default();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Identifier if token.starts_line() => directives.add_constant(&tokens[index..], token.origin()),
            TokenKind::CommentText if token.text.starts_with("const") => {
                directives.add_constant(&lex_generated(&token.text), token.origin());
            }
            TokenKind::CommentText => directives.add_comment(token),
            _ => {}
        }
    }
    tokens.retain(|token| token.kind != TokenKind::CommentText);
    directives
}

impl Directives {
    /// Records one occurrence of a key, which `token` holds in one of the forms that the lexer keeps of a comment.
    fn add_comment(&mut self, token: &Token) {
        let (text, origin) = (token.text.as_str(), token.origin());
        let (key, value) = text.split_once(':').unwrap_or((text, ""));
        self.comments.retain(|comment| comment.key != key);
        if let Some(value) = value.strip_suffix("*/") {
            self.comments.push(CommentDirective { key, value: value.trim(), origin });
        }
        let first_line = value.trim_end_matches("*/").lines().next().unwrap_or_default().trim();
        if SINGLE_VALUE.is_match(first_line) {
            self.optifine_comments.push(CommentDirective { key, value: first_line, origin });
        }
    }

    /// Records the const directive that `tokens` start with, if any. The loaders match it as text, and do not parse it.
    fn add_constant(&mut self, tokens: &[Token], origin: Origin) {
        /// Enough for a `vec4` of signed literals, which is the longest value of any directive.
        const MAX_VALUE_TOKENS: usize = 20;
        if let [qualifier, ty, name, equals, rest @ ..] = tokens
            && qualifier.is("const")
            && TYPES.contains(&ty.text.as_str())
            && equals.is("=")
            && let Some(end) = rest.iter().take(MAX_VALUE_TOKENS).position(|token| token.kind == TokenKind::Semicolon)
        {
            let value = rest[..end].iter().map(|token| token.text.as_str()).collect();
            self.constants.push(ConstDirective { ty: ty.text, name: name.text, value, origin });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_cancels_a_directive_under_iris_only() {
        for (source, expected_iris, expected_optifine) in [
            ("/* DRAWBUFFERS:1 */", &["1"][..], &["1"][..]),
            ("/* DRAWBUFFERS:1 */ /* not DRAWBUFFERS:2 */", &[], &["1"]),
            ("/* DRAWBUFFERS:1 */\n// DRAWBUFFERS:2 was slower", &[], &["1"]),
            ("/* DRAWBUFFERS:1 */\n// DRAWBUFFERS:2", &[], &["1", "2"]),
            ("/* Outputs.\nRENDERTARGETS: 1,2 */", &[], &["1,2"]),
        ] {
            let directives = extract_directives(&mut lex_generated(source));
            let get_values =
                |comments: &[CommentDirective]| comments.iter().map(|comment| comment.value).collect::<Vec<_>>();
            assert_eq!(get_values(&directives.comments), expected_iris, "{source}");
            assert_eq!(get_values(&directives.optifine_comments), expected_optifine, "{source}");
        }
    }
}
