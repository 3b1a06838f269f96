//! The rewrites that turn an analyzed stage of any version and profile into GLSL 450 core.
//!
//! Those that change code inside a declaration read the typed tree, and record their edits in a
//! [`Rewriter`](rewriter::Rewriter). The reachable declarations are then lowered to a
//! [`TranslationUnit`](unit::TranslationUnit), on which the other rewrites add, remove and requalify whole declarations.

pub(super) mod geometry_inputs;
pub(super) mod interface;
pub(super) mod legacy;
pub(super) mod limits;
pub mod literal_promotion;
pub mod loops;
pub(super) mod lower;
pub(super) mod prelude;
pub(super) mod rewriter;
pub mod spill;
pub(super) mod unit;
pub(super) mod varyings;
pub(super) mod workarounds;
pub(super) mod zero_init;

use ustr::Ustr;

/// Starts every name that the translator adds or renames.
pub const PREFIX: &str = "sb_";

fn add_prefix(name: &str) -> Ustr {
    format!("{PREFIX}{name}").into()
}
