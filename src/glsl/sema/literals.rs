//! The types and values of numeric literals: [`parse_literal`].

use super::types::Scalar;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Literal {
    pub scalar: Scalar,
    /// An `int` above its maximum wraps, as its bits do.
    pub value: f64,
    pub has_suffix: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LiteralError {
    #[error("is not a valid number")]
    Malformed,
    #[error("does not fit in 32 bits")]
    TooLarge,
}

pub fn parse_literal(text: &str) -> Result<Literal, LiteralError> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        _ if text.contains(['.', 'e', 'E']) => return parse_float(text),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let (digits, suffix) = body.split_at(body.find(|digit: char| !digit.is_digit(radix)).unwrap_or(body.len()));
    let scalar = match suffix {
        "" => Scalar::Int,
        "u" | "U" => Scalar::Uint,
        "l" | "L" => Scalar::Int64,
        "ul" | "UL" => Scalar::Uint64,
        "s" | "S" => Scalar::Int16,
        "us" | "US" => Scalar::Uint16,
        _ => return Err(LiteralError::Malformed),
    };
    let error = if digits.is_empty() { LiteralError::Malformed } else { LiteralError::TooLarge };
    let bits = u64::from_str_radix(digits, radix).map_err(|_| error)?;
    let value = match scalar {
        Scalar::Int64 | Scalar::Uint64 => bits as f64,
        Scalar::Int => u32::try_from(bits).map_err(|_| error)?.cast_signed().into(),
        _ => u32::try_from(bits).map_err(|_| error)?.into(),
    };
    Ok(Literal { scalar, value, has_suffix: !suffix.is_empty() })
}

fn parse_float(text: &str) -> Result<Literal, LiteralError> {
    let digits = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let scalar = match &text[digits.len()..] {
        "" | "f" | "F" => Scalar::Float,
        "lf" | "LF" => Scalar::Double,
        "hf" | "HF" => Scalar::Float16,
        _ => return Err(LiteralError::Malformed),
    };
    let value = digits.parse().map_err(|_| LiteralError::Malformed)?;
    Ok(Literal { scalar, value, has_suffix: digits.len() < text.len() })
}
