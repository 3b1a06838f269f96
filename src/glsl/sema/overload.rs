//! Implicit conversions, and the choice among a function's overloads: [`resolve_overload`].

use enumset::EnumSet;

use super::language::Feature;
use super::types::{Scalar, Type, TypeTable};
use crate::glsl::syntax::qualifiers::{Qualifier, QualifierSet};

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub return_type: Type,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    /// Has exactly one of `in`, `out` and `inout`.
    pub qualifiers: QualifierSet,
}

pub enum Resolution<T> {
    Found(T),
    Ambiguous,
    NotFound,
}

/// How well an argument matches a parameter, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exact,
    /// To a wider type of the same kind.
    Promotion,
    IntegerToFloat,
    IntegerToDouble,
    /// Between signed and unsigned. It is no better and no worse than a conversion to floating point.
    Other,
}

impl Parameter {
    pub fn is_read(self) -> bool {
        !self.qualifiers.contains(Qualifier::Out)
    }

    pub fn is_written(self) -> bool {
        !self.qualifiers.contains(Qualifier::In)
    }
}

/// Returns the feature that lets `from` convert implicitly to the different type `to`, if any does.
pub fn find_conversion(from: Type, to: Type) -> Option<Feature> {
    let (from, to) = (from.as_numeric()?, to.as_numeric()?);
    if !from.has_same_shape(to) {
        return None;
    }
    let (from, to) = (from.scalar, to.scalar);
    let is_wider = to.get_bit_count() > from.get_bit_count();
    let is_as_wide = to.get_bit_count() >= from.get_bit_count();
    match (from, to) {
        (Scalar::Int, Scalar::Uint) => Some(Feature::IntToUint),
        (Scalar::Uint, Scalar::Int64) => None,
        _ if from.is_integer() && to.is_integer() && (is_wider || is_as_wide && to.is_unsigned() && from != to) => {
            Some(Feature::ImplicitConversion)
        }
        _ if to.is_float() && (from.is_integer() && is_as_wide || from.is_float() && is_wider) => {
            Some(Feature::ImplicitConversion)
        }
        _ => None,
    }
}

/// Chooses the candidate that `arguments` match best, with the conversions that `features` allow.
pub fn resolve_overload<'a, T: Copy>(
    candidates: impl Iterator<Item = (T, &'a Signature)> + Clone,
    arguments: &[Type],
    types: &TypeTable,
    features: EnumSet<Feature>,
) -> Resolution<T> {
    let candidates = candidates.filter(|(_, signature)| signature.parameters.len() == arguments.len());
    let is_exact = |signature: &Signature| signature.parameters.iter().zip(arguments).all(|(a, b)| a.ty == *b);
    if let Some((exact, _)) = candidates.clone().find(|(_, signature)| is_exact(signature)) {
        return Resolution::Found(exact);
    }
    let rank_all = |(candidate, signature): (T, &Signature)| {
        let pairs = signature.parameters.iter().zip(arguments);
        let ranks = pairs.map(|(parameter, argument)| rank(*parameter, *argument, types, features));
        Some((candidate, ranks.collect::<Option<Vec<_>>>()?))
    };
    let matches: Vec<_> = candidates.filter_map(rank_all).collect();
    let has_ranking = !features.is_disjoint(Feature::IntToUint | Feature::Double | Feature::Float16 | Feature::Int64);
    let is_best = |(index, (_, ranks)): &(usize, &(T, Vec<Rank>))| {
        let mut others = matches.iter().enumerate().filter(|(other, _)| other != index);
        others.all(|(_, (_, other))| has_ranking && is_better(ranks, other) && !is_better(other, ranks))
    };
    match matches.iter().enumerate().find(is_best) {
        Some((_, (candidate, _))) => Resolution::Found(*candidate),
        None if matches.is_empty() => Resolution::NotFound,
        None => Resolution::Ambiguous,
    }
}

/// Whether any argument matches better in `ranks` than in `others`.
fn is_better(ranks: &[Rank], others: &[Rank]) -> bool {
    ranks.iter().zip(others).any(|(rank, other)| rank < other && (*other != Rank::Other || *rank <= Rank::Promotion))
}

fn rank(parameter: Parameter, argument: Type, types: &TypeTable, features: EnumSet<Feature>) -> Option<Rank> {
    if types.are_same(parameter.ty, argument) {
        return Some(Rank::Exact);
    }
    let (from, to) = match (parameter.is_read(), parameter.is_written()) {
        (true, true) => return None,
        (true, false) => (argument, parameter.ty),
        (false, _) => (parameter.ty, argument),
    };
    if !features.contains(find_conversion(from, to)?) {
        return None;
    }
    let (from, to) = (from.as_numeric()?.scalar, to.as_numeric()?.scalar);
    Some(match to {
        Scalar::Double if from == Scalar::Float => Rank::Promotion,
        Scalar::Double => Rank::IntegerToDouble,
        Scalar::Float | Scalar::Float16 if from.is_float() => Rank::Promotion,
        Scalar::Float | Scalar::Float16 => Rank::IntegerToFloat,
        Scalar::Int | Scalar::Uint if from.get_bit_count() < 32 && from.is_unsigned() == to.is_unsigned() => {
            Rank::Promotion
        }
        _ => Rank::Other,
    })
}
