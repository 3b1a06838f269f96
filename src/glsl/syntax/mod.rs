//! The syntax tree of a preprocessed stage, and its parser.

pub mod ast;
mod parser;
pub mod qualifiers;
mod terminals;

pub use parser::parse;
