//! Follows includes, selects branches and expands macros, on tokens that keep their source positions: [`preprocess`].

mod comments;
mod condition;
mod directives;
mod items;
mod lex;
mod limits;
mod macros;
mod option_trace;
mod preprocessor;
mod source_file;
mod source_map;
mod source_set;
#[cfg(test)]
mod tests;
mod token;

pub use self::directives::{CommentDirective, ConstDirective, Directives, extract_directives};
pub use self::items::DIRECTIVE_NAMES;
pub use self::lex::{FileFormat, contains_identifier, is_blank, is_identifier_byte, lex_generated};
pub use self::limits::MAX_NESTING;
pub use self::macros::Macro;
pub use self::option_trace::{Conditional, ConditionalId, OptionAssignment, OptionMacro, OptionMacros};
pub use self::preprocessor::{Imbalance, Preprocessed, preprocess, preprocess_lines, trace_options};
pub use self::source_file::{ROOT, SourceFile};
pub use self::source_map::SourceMap;
pub use self::source_set::SourceSet;
pub use self::token::{Origin, Token, TokenKind, join_tokens};
