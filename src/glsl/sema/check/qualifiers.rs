//! Checks a list of qualifiers: their availability, their order, and where they are used.

use super::Checker;
use crate::glsl::sema::findings::{Finding, FindingKind};
use crate::glsl::sema::keywords;
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::symbols::Storage;
use crate::glsl::sema::types::{Opaque, Scalar, Type};
use crate::glsl::syntax::ast::TokenIndex;
use crate::glsl::syntax::qualifiers::{Qualifier, QualifierSet, Qualifiers};
use crate::gpu_types::Stage;

/// What a list of qualifiers belongs to.
#[derive(Clone, Copy, PartialEq, strum::Display)]
pub(super) enum Context {
    #[strum(to_string = "a global")]
    Global,
    #[strum(to_string = "a local variable")]
    Local,
    #[strum(to_string = "a parameter")]
    Parameter,
    #[strum(to_string = "a return type")]
    ReturnType,
    #[strum(to_string = "a struct member")]
    StructMember,
    #[strum(to_string = "an interface block")]
    Block,
    #[strum(to_string = "a block member")]
    BlockMember,
}

impl Context {
    fn get_allowed(self) -> QualifierSet {
        use Qualifier as Q;
        let of_block = Q::In | Q::Out | Q::Uniform | Q::Buffer | Q::Layout | Q::Patch | Q::MEMORY;
        match self {
            Self::Global => !Q::InOut,
            Self::Local => Q::Const | Q::Precise | Q::PRECISION,
            Self::Parameter => Q::Const | Q::In | Q::Out | Q::InOut | Q::Precise | Q::PRECISION | Q::MEMORY,
            Self::ReturnType => Q::Precise | Q::Subroutine | Q::Layout | Q::PRECISION,
            Self::StructMember => Q::PRECISION,
            Self::Block => of_block,
            Self::BlockMember => of_block | Q::AUXILIARY | Q::INTERPOLATION | Q::PRECISION | Q::Invariant | Q::Precise,
        }
    }
}

impl Checker<'_> {
    pub(super) fn check_qualifiers(&mut self, qualifiers: &Qualifiers, context: Context) {
        let mut earlier = QualifierSet::empty();
        for &(qualifier, token) in &qualifiers.list {
            if let Some(feature) = keywords::get_qualifier_feature(qualifier) {
                self.require(feature, token);
            }
            let is_bindless_image = Qualifier::MEMORY.contains(qualifier) && self.language.has(Feature::Bindless);
            if !context.get_allowed().contains(qualifier) && !is_bindless_image {
                self.report_invalid(token, format!("`{qualifier}` cannot qualify {context}"));
            } else if qualifier == Qualifier::Layout && earlier.contains(qualifier) {
                self.require(Feature::QualifierOrder, token);
            } else if let Some(other) = (earlier & get_exclusive_set(qualifier, context)).iter().next() {
                self.report_conflict(token, qualifier, other);
            } else if !earlier.is_disjoint(get_later_qualifiers(qualifier)) {
                self.require(Feature::QualifierOrder, qualifiers.span);
            }
            earlier |= qualifier;
        }
    }

    fn report_conflict(&mut self, token: TokenIndex, qualifier: Qualifier, other: Qualifier) {
        // `varying in` and `varying out` are from `GL_EXT_geometry_shader4`.
        let is_legacy = other == Qualifier::Varying && matches!(qualifier, Qualifier::In | Qualifier::Out);
        let kind = if is_legacy { FindingKind::LegacyName } else { FindingKind::Invalid };
        self.report(Finding::new(kind, token, format!("`{qualifier}` cannot be combined with `{other}`")));
    }

    /// Whether a variable with `storage` passes between two stages.
    pub(super) fn is_varying(&self, storage: Storage) -> bool {
        let stage = self.language.stage;
        storage == Storage::Input && stage != Stage::Vertex || storage == Storage::Output && stage != Stage::Fragment
    }

    /// Checks that each of `qualifiers` suits a global or a block member with `storage`.
    pub(super) fn check_storage_qualifiers(&mut self, qualifiers: &Qualifiers, storage: Storage) {
        use Qualifier as Q;
        let (stage, is_varying) = (self.language.stage, self.is_varying(storage));
        for &(qualifier, token) in &qualifiers.list {
            let requirement = match qualifier {
                Q::In | Q::Out | Q::Varying if stage == Stage::Compute => "a stage other than compute",
                Q::Attribute if stage != Stage::Vertex => "a vertex stage",
                Q::Shared if stage != Stage::Compute => "a compute stage",
                Q::Flat | Q::Smooth | Q::NoPerspective | Q::Centroid | Q::Sample if !is_varying => {
                    "a variable that passes between stages"
                }
                Q::Invariant if !is_varying && (storage != Storage::Output || self.language.version < 130) => {
                    "an output"
                }
                Q::Patch
                    if !matches!(
                        (stage, storage),
                        (Stage::TessControl, Storage::Output) | (Stage::TessEvaluation, Storage::Input)
                    ) =>
                {
                    "a variable that passes between the tessellation stages"
                }
                Q::In | Q::Out => {
                    self.require(Feature::InOut, token);
                    continue;
                }
                Q::Attribute | Q::Varying => {
                    self.check_legacy_storage(qualifiers, token);
                    continue;
                }
                _ => continue,
            };
            self.report_invalid(token, format!("`{qualifier}` is valid only for {requirement}"));
        }
    }

    /// Checks the `attribute` or `varying` at `token`.
    fn check_legacy_storage(&mut self, qualifiers: &Qualifiers, token: TokenIndex) {
        let (language, keyword) = (self.language, self.ast.get_text(token));
        let cause = if language.rewrites.upgrades_storage {
            return;
        } else if !matches!(language.stage, Stage::Vertex | Stage::Fragment) {
            "exists only in vertex and fragment stages".to_owned()
        } else if language.version >= 420 && !language.is_compatibility {
            format!("is not in the core profile of GLSL {}", language.version)
        } else if let Some((interpolation, _)) = qualifiers.find(Qualifier::INTERPOLATION)
            && !language.supports(u32::MAX, "EXT_gpu_shader4")
        {
            format!("cannot be `{interpolation}`")
        } else {
            return;
        };
        self.report(
            Finding::new(FindingKind::LegacyName, token, format!("`{keyword}` {cause}"))
                .with_help("write `in` or `out`"),
        );
    }

    /// Checks the qualifiers that suit only some types. `is_buffer` is for a member of a storage block.
    pub(super) fn check_type_qualifiers(&mut self, qualifiers: &Qualifiers, ty: Type, is_buffer: bool) {
        let element = self.analysis.types.get_innermost(ty);
        if element.is_error() {
            return;
        }
        let takes_precision = match element {
            Type::Numeric(numeric) => !matches!(numeric.scalar, Scalar::Bool | Scalar::Double),
            _ => matches!(element, Type::Opaque(_)),
        };
        if !takes_precision && let Some((qualifier, token)) = qualifiers.find(Qualifier::PRECISION) {
            self.report_invalid(token, format!("`{qualifier}` cannot qualify a `{}`", self.format_type(element)));
        }
        if !is_buffer
            && !matches!(element, Type::Opaque(Opaque::Image { .. }))
            && let Some((qualifier, token)) = qualifiers.find(Qualifier::MEMORY)
        {
            self.report_invalid(token, format!("`{qualifier}` is valid only for an image or a storage block"));
        }
    }
}

/// Returns the qualifiers that cannot be in one list with `qualifier`, itself included.
fn get_exclusive_set(qualifier: Qualifier, context: Context) -> QualifierSet {
    use Qualifier as Q;
    match (qualifier, context) {
        (Q::Const, Context::Parameter) => Q::STORAGE - Q::In,
        (Q::In, Context::Parameter) => Q::STORAGE - Q::Const,
        _ => {
            let groups = [Q::STORAGE, Q::AUXILIARY, Q::INTERPOLATION, Q::PRECISION];
            groups.into_iter().find(|group| group.contains(qualifier)).unwrap_or(qualifier.into())
        }
    }
}

/// Returns the qualifiers that must follow `qualifier` before GLSL 4.20.
fn get_later_qualifiers(qualifier: Qualifier) -> QualifierSet {
    use Qualifier as Q;
    let from_storage = Q::STORAGE | Q::PRECISION;
    match qualifier {
        Q::Precise => from_storage | Q::AUXILIARY | Q::INTERPOLATION | Q::Invariant,
        Q::Invariant => from_storage | Q::AUXILIARY | Q::INTERPOLATION,
        Q::Flat | Q::Smooth | Q::NoPerspective | Q::Layout => from_storage | Q::AUXILIARY,
        Q::Centroid | Q::Sample | Q::Patch => from_storage,
        Q::Const => Q::In | Q::PRECISION,
        _ if Q::STORAGE.contains(qualifier) => Q::PRECISION,
        _ => QualifierSet::empty(),
    }
}
