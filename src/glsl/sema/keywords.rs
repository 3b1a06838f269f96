//! The names of the built-in types, and the words that a version reserves.

use std::sync::LazyLock;

use enumset::EnumSet;
use strum::VariantArray;
use ustr::{Ustr, UstrMap};

use super::language::{Feature, Language, NO_VERSION};
use super::types::{Dimension, Numeric, Opaque, Scalar, Type};
use crate::glsl::syntax::qualifiers::Qualifier;

/// A built-in type's name.
#[derive(Clone, Copy)]
pub struct TypeName {
    pub ty: Type,
    /// What a stage needs for the name to be a type.
    pub features: EnumSet<Feature>,
}

static TYPE_NAMES: LazyLock<UstrMap<TypeName>> = LazyLock::new(|| {
    let mut names = UstrMap::default();
    let mut add = |name: String, ty: Type, extra: Option<Feature>| {
        names.entry(name.into()).or_insert(TypeName { ty, features: get_features(ty) | EnumSet::from_iter(extra) });
    };
    add("void".to_owned(), Type::Void, None);
    let sized = [(Scalar::Int, "int32_t", "i32"), (Scalar::Uint, "uint32_t", "u32")].into_iter();
    let sized = sized.chain([(Scalar::Float, "float32_t", "f32"), (Scalar::Double, "float64_t", "f64")]);
    let plain = Scalar::VARIANTS.iter().map(|scalar| (*scalar, scalar.get_names(), None));
    for (scalar, (name, prefix), extra) in
        plain.chain(sized.map(|(s, n, p)| (s, (n, p), Some(Feature::SizedTypeNames))))
    {
        add(name.to_owned(), Type::scalar(scalar), extra);
        for rows in 2..=4 {
            add(format!("{prefix}vec{rows}"), Type::vector(scalar, rows), extra);
            for columns in (2..=4).filter(|_| scalar.is_float()) {
                let ty = Type::Numeric(Numeric { scalar, columns, rows });
                add(format!("{prefix}mat{columns}x{rows}"), ty, extra.or(Some(Feature::Glsl120)));
                if columns == rows {
                    add(format!("{prefix}mat{rows}"), ty, extra);
                }
            }
        }
    }
    let mut opaque_types = vec![Opaque::AtomicCounter];
    for &dimension in Dimension::VARIANTS {
        for scalar in [Scalar::Float, Scalar::Int, Scalar::Uint] {
            opaque_types
                .extend([Opaque::Sampler { scalar, dimension, is_shadow: false }, Opaque::Image { scalar, dimension }]);
        }
        if !matches!(
            dimension,
            Dimension::Three | Dimension::Buffer | Dimension::Multisample | Dimension::MultisampleArray
        ) {
            opaque_types.push(Opaque::Sampler { scalar: Scalar::Float, dimension, is_shadow: true });
        }
    }
    for opaque in opaque_types {
        add(opaque.to_string(), Type::Opaque(opaque), None);
    }
    names
});

/// Each word that cannot be a name from some version on, with the first and the last version that reserve it.
#[rustfmt::skip]
const RESERVED_WORDS: &[(u32, u32, &str)] = &[
    (110, NO_VERSION, "asm class union enum typedef template this goto inline noinline volatile public static extern \
        external interface long short double half fixed unsigned input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 \
        fvec3 fvec4 sampler3DRect sizeof cast namespace using"),
    (110, 130, "packed"),
    (120, NO_VERSION, "centroid invariant lowp mediump highp precision"),
    (130, NO_VERSION, "flat smooth noperspective common partition active superp filter samplerBuffer \
        image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow"),
    (130, 130, "row_major"),
    (140, NO_VERSION, "layout"),
    (400, NO_VERSION, "sample patch precise subroutine"),
    (420, NO_VERSION, "coherent restrict readonly writeonly resource"),
    (430, NO_VERSION, "buffer shared"),
];

static RESERVED: LazyLock<UstrMap<(u32, u32)>> = LazyLock::new(|| {
    let rows = RESERVED_WORDS.iter();
    rows.flat_map(|&(first, last, words)| words.split_whitespace().map(move |word| (word.into(), (first, last))))
        .collect()
});

pub fn find_type(name: Ustr) -> Option<TypeName> {
    TYPE_NAMES.get(&name).copied()
}

/// Returns the type names that `language` has.
pub fn iter_type_names(language: &Language) -> impl Iterator<Item = Ustr> {
    TYPE_NAMES.iter().filter(|(_, found)| found.features.is_subset(language.get_features())).map(|(name, _)| *name)
}

/// Whether `name` is a keyword or a reserved word in `language`.
pub fn is_reserved(name: Ustr, language: &Language) -> bool {
    if let Some(found) = find_type(name) {
        let is_image = matches!(found.ty, Type::Opaque(Opaque::Image { .. }));
        if found.features.is_subset(language.get_features()) || is_image && language.version >= 130 {
            return true;
        }
    }
    let Some((first, last)) = RESERVED.get(&name) else { return false };
    let feature = name.parse().ok().and_then(get_qualifier_feature);
    (*first..=*last).contains(&language.version) || feature.is_some_and(|feature| language.has(feature))
}

pub fn get_qualifier_feature(qualifier: Qualifier) -> Option<Feature> {
    use Qualifier as Q;
    match qualifier {
        Q::Const | Q::In | Q::Out | Q::InOut | Q::Attribute | Q::Varying | Q::Uniform => None,
        Q::Centroid | Q::Invariant => Some(Feature::Glsl120),
        Q::Flat | Q::Smooth | Q::NoPerspective => Some(Feature::Interpolation),
        Q::HighP | Q::MediumP | Q::LowP => Some(Feature::Precision),
        Q::Layout => Some(Feature::Layout),
        Q::Sample | Q::Precise => Some(Feature::GpuShader5),
        Q::Patch => Some(Feature::Tessellation),
        Q::Subroutine => Some(Feature::Subroutine),
        Q::Buffer => Some(Feature::StorageBlock),
        Q::Shared => Some(Feature::Compute),
        Q::Coherent | Q::Volatile | Q::Restrict | Q::ReadOnly | Q::WriteOnly => Some(Feature::MemoryQualifier),
    }
}

/// Returns what a stage needs to have the built-in type `ty`.
pub fn get_features(ty: Type) -> EnumSet<Feature> {
    let (scalar, dimension, base) = match ty {
        Type::Numeric(numeric) => {
            let is_oblong = numeric.is_matrix() && numeric.columns != numeric.rows;
            return numeric.scalar.get_feature().into_iter().chain(is_oblong.then_some(Feature::Glsl120)).collect();
        }
        Type::Opaque(Opaque::AtomicCounter) => return Feature::AtomicCounter.into(),
        Type::Opaque(Opaque::Image { .. }) => return Feature::Images.into(),
        Type::Opaque(Opaque::Sampler { scalar, dimension, is_shadow }) => {
            (scalar, dimension, (is_shadow && dimension == Dimension::Cube).then_some(Feature::Integers))
        }
        _ => return EnumSet::empty(),
    };
    let of_dimension = match dimension {
        Dimension::OneArray | Dimension::TwoArray => Some(Feature::TextureArray),
        Dimension::CubeArray => Some(Feature::CubeArray),
        Dimension::Buffer => Some(Feature::TextureBuffer),
        Dimension::Rectangle if scalar != Scalar::Float => Some(Feature::TextureBuffer),
        Dimension::Multisample | Dimension::MultisampleArray => Some(Feature::Multisample),
        _ => None,
    };
    [base, of_dimension, (scalar != Scalar::Float).then_some(Feature::Integers)].into_iter().flatten().collect()
}
