//! Parses the values of properties keys and const directives.

use std::str::FromStr;

use strum::VariantNames;

use crate::gpu_types::{Format, TextureTarget};

/// The reason why the value of a key or directive is rejected.
#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error("expected {expected}, found `{actual}`")]
    Unexpected { expected: &'static str, actual: String },
    #[error("`{actual}` is not an integer from 0 to {maximum}")]
    InvalidInteger { actual: String, maximum: u64 },
    #[error("`{actual}` is not one of {}", .variants.join(", "))]
    UnknownVariant { actual: String, variants: &'static [&'static str] },
    #[error("expected {expected} values, found {actual}")]
    WrongValueCount { expected: usize, actual: usize },
    #[error("expected the type `{expected}`, found `{actual}`")]
    WrongType { expected: &'static str, actual: String },
    #[error("expected 1 to 3 sizes, found {0}")]
    WrongSizeCount(usize),
    #[error("a {target} texture cannot be {dimension_count}-dimensional")]
    TargetMismatch { target: TextureTarget, dimension_count: usize },
    #[error("the {quantity} is {actual}, which exceeds the limit of {limit}")]
    ExceedsLimit { quantity: &'static str, actual: usize, limit: usize },
    #[error("Iris ignores every image after the first {0}")]
    TooManyImages(usize),
}

impl ValueError {
    /// Creates an error for the text `actual`, where `expected` describes the accepted values.
    pub fn from_mismatch(expected: &'static str, actual: &str) -> Self {
        Self::Unexpected { expected, actual: actual.to_owned() }
    }
}

/// A value that is written as one token.
pub trait Literal: Sized {
    fn parse_token(token: &str) -> Result<Self, ValueError>;
}

impl Literal for bool {
    fn parse_token(token: &str) -> Result<Self, ValueError> {
        match token.to_ascii_lowercase().as_str() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            _ => Err(ValueError::from_mismatch("`true` or `false`", token)),
        }
    }
}

impl Literal for f32 {
    fn parse_token(token: &str) -> Result<Self, ValueError> {
        match token.trim_end_matches(['f', 'F']).parse::<Self>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ => Err(ValueError::from_mismatch("a finite number", token)),
        }
    }
}

macro_rules! impl_integer_literal {
    ($($ty:ty)*) => {$(
        impl Literal for $ty {
            fn parse_token(token: &str) -> Result<Self, ValueError> {
                let maximum = Self::MAX.into();
                token.parse().map_err(|_| ValueError::InvalidInteger { actual: token.to_owned(), maximum })
            }
        }
    )*};
}

impl_integer_literal!(u8 u32 u64);

impl<T: Literal> Literal for Option<T> {
    fn parse_token(token: &str) -> Result<Self, ValueError> {
        T::parse_token(token).map(Some)
    }
}

/// Parses `token` as a variant of `T`, with or without the prefix `GL_`.
pub fn parse_enum<T: FromStr + VariantNames>(token: &str) -> Result<T, ValueError> {
    let name = token.strip_prefix("GL_").unwrap_or(token);
    name.parse().map_err(|_| ValueError::UnknownVariant { actual: token.to_owned(), variants: T::VARIANTS })
}

/// Parses each of `tokens` with `parse_element`. There must be exactly `N` tokens.
pub fn parse_array<T, const N: usize>(
    tokens: &[&str],
    parse_element: impl Fn(&str) -> Result<T, ValueError>,
) -> Result<[T; N], ValueError> {
    let values = tokens.iter().map(|token| parse_element(token)).collect::<Result<Vec<_>, _>>()?;
    values.try_into().map_err(|_| ValueError::WrongValueCount { expected: N, actual: tokens.len() })
}

pub fn parse_color_format(name: &str) -> Result<Format, ValueError> {
    Format::parse(name).ok_or_else(|| ValueError::from_mismatch("a texture format", name))
}
