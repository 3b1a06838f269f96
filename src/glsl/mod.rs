//! The GLSL front end: from a pack's files, of any version and profile, to a typed tree and then to 450 core. It needs no GL.
//!
//! Each file is lexed once ([`SourceSet`]). [`analyze_program`] preprocesses, parses and checks each stage as its loader
//! would have it compiled. [`translate()`] rewrites what `main` can reach, whatever the checker has found.

pub mod emit;
mod globals;
mod loader;
pub mod preprocess;
mod program;
mod reachability;
pub mod sema;
pub mod syntax;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
pub mod transform;
mod translate;

pub use self::emit::Shader;
pub use self::globals::{Global, Liveness};
pub use self::loader::{LoaderContext, ProgramUse, Transformer};
pub use self::preprocess::{
    Conditional, ConditionalId, FileFormat, Macro, OptionAssignment, OptionMacro, OptionMacros, ROOT, SourceFile,
    SourceSet, contains_identifier, is_blank, is_identifier_byte, preprocess_lines, trace_options,
};
pub use self::program::{AnalyzedProgram, AnalyzedStage, ProgramInput, analyze_program};
pub use self::transform::interface::{ATTRIBUTES, select_output_locations};
pub use self::transform::legacy::{find_literal_subscript, find_replacement};
pub use self::translate::{StageMetadata, TranslateOptions, Translated, Uniform, get_loader_name, translate};
