//! What the checker reports.

use crate::glsl::syntax::ast::TokenSpan;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: FindingKind,
    pub span: TokenSpan,
    pub message: String,
    pub help: Option<String>,
}

/// The kinds that a loader or the translator treats differently. Each makes a stage invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FindingKind {
    Syntax,
    /// Any error that no other kind describes.
    Invalid,
    /// The span is a name that nothing declares.
    Undeclared,
    /// The span is a name of the loader's, which it does not declare for this stage.
    LoaderName,
    /// A name or keyword that the stage's version and profile no longer have.
    LegacyName,
    /// A keyword of the stage's version is used as a name.
    ReservedName,
    /// A built-in function needs a later version, or an extension.
    NewerFunction,
    /// Any other construct does.
    NewerFeature,
    /// A global `const` or a texel offset is not a constant expression.
    NotConstant,
    /// The stage cannot be linked.
    Link,
    /// A varying is missing, or its location, interpolation or struct type differs between stages.
    VaryingMismatch,
}

impl Finding {
    pub fn new(kind: FindingKind, span: impl Into<TokenSpan>, message: impl Into<String>) -> Self {
        Self { kind, span: span.into(), message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}
