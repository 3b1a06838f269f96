//! Interval arithmetic over GLSL's operators and common built-in functions: [`Interval`].

use crate::glsl::sema::types::{Scalar, Type};
use crate::glsl::syntax::ast::BinaryOperator;

/// Bounds on a value. For a vector, an array or a struct, they hold for every component.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub min: f64,
    pub max: f64,
}

impl Interval {
    pub const UNBOUNDED: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const UNIT: Self = Self::new(0.0, 1.0);

    pub const fn new(min: f64, max: f64) -> Self {
        Self { min, max }
    }

    pub const fn exact(value: f64) -> Self {
        Self::new(value, value)
    }

    /// Returns the values of an integer or boolean type. Any other type is unbounded.
    pub fn of_type(ty: Type) -> Self {
        match ty.as_numeric().map(|numeric| numeric.scalar) {
            Some(Scalar::Bool) => Self::UNIT,
            Some(scalar) if scalar.is_integer() => {
                let value_count = 2f64.powi(scalar.get_bit_count().into());
                let min = if scalar.is_unsigned() { 0.0 } else { -value_count / 2.0 };
                Self::new(min, min + value_count - 1.0)
            }
            _ => Self::UNBOUNDED,
        }
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub fn contains(self, other: Self) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    pub fn negate(self) -> Self {
        Self::new(-self.max, -self.min)
    }

    /// Returns the bounds after a conversion to `ty`. An integer that may wrap can have any value of its type.
    pub fn convert(self, ty: Type) -> Self {
        let Some(numeric) = ty.as_numeric() else { return self };
        let all = Self::of_type(ty);
        match numeric.scalar {
            Scalar::Bool => all,
            scalar if scalar.is_float() && numeric.is_matrix() => all,
            scalar if scalar.is_float() => self,
            _ => Some(self.map(f64::trunc)).filter(|truncated| all.contains(*truncated)).unwrap_or(all),
        }
    }

    /// Applies a function that never decreases.
    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self::enclose([function(self.min), function(self.max)])
    }

    /// Applies a function that is monotonic in each operand.
    fn combine(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        Self::enclose(
            [(self.min, other.min), (self.min, other.max), (self.max, other.min), (self.max, other.max)]
                .map(|(a, b)| function(a, b)),
        )
    }

    fn enclose<const N: usize>(values: [f64; N]) -> Self {
        if values.iter().any(|value| value.is_nan()) {
            return Self::UNBOUNDED;
        }
        values.into_iter().map(Self::exact).fold(Self::exact(values[0]), Self::join)
    }

    pub fn apply_operator(self, operator: BinaryOperator, right: Self) -> Self {
        use BinaryOperator::*;
        match operator {
            Add => Self::enclose([self.min + right.min, self.max + right.max]),
            Subtract => self.apply_operator(Add, right.negate()),
            Multiply => self.combine(right, |a, b| a * b),
            Divide if !right.contains(Self::exact(0.0)) => self.combine(right, |a, b| a / b),
            Remainder if right.min > 0.0 => Self::new(if self.min < 0.0 { -right.max } else { 0.0 }, right.max),
            ShiftLeft if right.min >= 0.0 => self.combine(right, |value, count| value * count.exp2()),
            ShiftRight if right.min >= 0.0 => self.combine(right, |value, count| (value / count.exp2()).floor()),
            BitAnd if right.min >= 0.0 => Self::new(0.0, right.max),
            BitAnd if self.min >= 0.0 => Self::new(0.0, self.max),
            _ => Self::UNBOUNDED,
        }
    }

    pub fn apply_function(name: &str, arguments: &[Self]) -> Self {
        match (name, arguments) {
            ("min", [a, b]) => a.combine(*b, f64::min),
            ("max", [a, b]) => a.combine(*b, f64::max),
            ("clamp", [value, low, high]) => value.combine(*low, f64::max).combine(*high, f64::min),
            ("abs", [value]) => Self::new(value.min.max(-value.max).max(0.0), value.max.max(-value.min)),
            ("floor" | "ceil" | "round" | "roundEven" | "trunc", [value]) => {
                Self::new(value.min.floor(), value.max.ceil())
            }
            ("sqrt", [value]) => value.map(|value| value.max(0.0).sqrt()),
            ("exp2", [value]) => value.map(f64::exp2),
            ("exp", [value]) => value.map(f64::exp),
            ("log2", [value]) => value.map(f64::log2),
            ("pow", [base, exponent]) if base.min >= 0.0 => base.combine(*exponent, f64::powf),
            ("mix", [a, b, weight]) if Self::UNIT.contains(*weight) => a.join(*b),
            ("mod", [_, divisor]) if divisor.min > 0.0 => Self::new(0.0, divisor.max),
            ("fract" | "step" | "smoothstep", _) => Self::UNIT,
            ("sin" | "cos" | "sign" | "normalize", _) => Self::new(-1.0, 1.0),
            _ => Self::UNBOUNDED,
        }
    }
}
