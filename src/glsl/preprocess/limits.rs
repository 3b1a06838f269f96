//! Limits on the size and nesting of a stage during preprocessing.

use super::token::{Origin, Token};

/// The maximum number of tokens that files and macros bring to one stage.
pub const MAX_TOKENS: usize = 4_000_000;
/// The maximum depth of brackets, and of macro invocations in bodies or in arguments.
pub const MAX_NESTING: usize = 200;
/// The maximum size of a preprocessed stage, without its whitespace.
const MAX_TEXT_BYTES: usize = 16 << 20;
pub const MAX_INCLUDE_DEPTH: usize = 64;
/// The maximum number of `#include`s that one stage follows.
pub const MAX_INCLUSIONS: usize = u16::MAX as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitError {
    #[error("this stage expands to more than the limit of {MAX_TOKENS} tokens")]
    Tokens,
    #[error("macros nest deeper than the limit of {MAX_NESTING}")]
    Nesting,
    #[error("this stage expands to more than the limit of {} MiB", MAX_TEXT_BYTES >> 20)]
    Text,
}

/// Returns the origin of the token at which the text of `tokens` exceeds [`MAX_TEXT_BYTES`].
pub fn find_text_overflow(tokens: &[Token]) -> Option<Origin> {
    let mut byte_count = 0;
    let overflows = |token: &&Token| {
        byte_count += token.text.len();
        byte_count > MAX_TEXT_BYTES
    };
    tokens.iter().find(overflows).map(Token::origin)
}
