//! The qualifiers of a declaration.

use enumset::{EnumSet, EnumSetType};

use super::ast::{ExpressionId, TokenIndex, TokenSpan};

#[derive(Debug, EnumSetType, strum::Display, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Qualifier {
    Const,
    In,
    Out,
    InOut,
    Attribute,
    Varying,
    Uniform,
    Buffer,
    Shared,
    Centroid,
    Sample,
    Patch,
    Flat,
    Smooth,
    NoPerspective,
    Invariant,
    Precise,
    Coherent,
    Volatile,
    Restrict,
    ReadOnly,
    WriteOnly,
    HighP,
    MediumP,
    LowP,
    Layout,
    Subroutine,
}

pub type QualifierSet = EnumSet<Qualifier>;

impl Qualifier {
    pub const STORAGE: QualifierSet = enumset::enum_set!(
        Self::Const
            | Self::In
            | Self::Out
            | Self::InOut
            | Self::Attribute
            | Self::Varying
            | Self::Uniform
            | Self::Buffer
            | Self::Shared
    );
    pub const AUXILIARY: QualifierSet = enumset::enum_set!(Self::Centroid | Self::Sample | Self::Patch);
    pub const INTERPOLATION: QualifierSet = enumset::enum_set!(Self::Flat | Self::Smooth | Self::NoPerspective);
    pub const MEMORY: QualifierSet =
        enumset::enum_set!(Self::Coherent | Self::Volatile | Self::Restrict | Self::ReadOnly | Self::WriteOnly);
    pub const PRECISION: QualifierSet = enumset::enum_set!(Self::HighP | Self::MediumP | Self::LowP);
}

#[derive(Default)]
pub struct Qualifiers {
    pub set: QualifierSet,
    /// In source order.
    pub list: Vec<(Qualifier, TokenIndex)>,
    /// The entries of every `layout(…)`.
    pub layout: Vec<LayoutEntry>,
    pub span: TokenSpan,
}

#[derive(Clone, Copy)]
pub struct LayoutEntry {
    pub name: TokenIndex,
    pub value: Option<ExpressionId>,
}

impl Qualifiers {
    pub fn contains(&self, qualifier: Qualifier) -> bool {
        self.set.contains(qualifier)
    }

    /// Returns the first qualifier that is in `set`, with its token.
    pub fn find(&self, set: impl Into<QualifierSet>) -> Option<(Qualifier, TokenIndex)> {
        let set = set.into();
        self.list.iter().copied().find(|(qualifier, _)| set.contains(*qualifier))
    }
}
