//! The text of a translated stage, and the way back from a driver's log to the author's lines.

pub mod log;
mod printer;
mod shader;

pub use self::shader::Shader;
