//! The functions and operators of custom uniforms: [`FUNCTIONS`].

use std::ops::RangeInclusive;

use self::TypeRule::{
    Comparison, Conditional, Constructor, Equality, Float, FloatOrVector, Logic, Number, NumberOrVector, Random, Smooth,
};
use super::CompileError;
use super::types::{get_elements, get_scalar_type};
use crate::gpu_types::Type;

/// A built-in function. An operator is listed under the function name that Iris also accepts for it.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// The call syntax, with optional arguments in square brackets.
    pub signature: &'static str,
    pub doc: &'static str,
    pub(super) type_rule: TypeRule,
    arity: RangeInclusive<usize>,
    body: Body,
    /// Replaces `body` for an int result, if `f64` cannot represent the unwrapped result exactly.
    int_body: Option<Body>,
}

/// Computes one scalar component of the result. A bool is 0 or 1.
type Body = fn(&[f64]) -> f64;

/// The mapping from a function's argument types to its result type. A number is an int or a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TypeRule {
    /// Numbers to a float.
    Float,
    /// Like `Float`, or float vectors of one size to a vector of that size.
    FloatOrVector,
    /// Numbers to an int if all are ints, and otherwise to a float.
    Number,
    /// Like `Number`, or vectors of one type to a vector of that type.
    NumberOrVector,
    /// Numbers to a bool.
    Comparison,
    /// Like `Comparison`, or two bools to a bool.
    Equality,
    /// Bools to a bool.
    Logic,
    /// One number for each scalar component of the given type, to that type.
    Constructor(Type),
    /// Pairs of a condition and a value, followed by a default value, to the common type of the values.
    Conditional,
    /// Like `Float`. In place of the id, the body receives the previous result (initially NaN) and the frame time.
    Smooth,
    /// Numbers to the given type. The body receives a random number in [0, 1) before the arguments.
    Random(Type),
}

const VARIADIC: usize = usize::MAX;

/// Every function of OptiFine and of Iris.
#[rustfmt::skip]
pub static FUNCTIONS: &[Function] = &[
    define("add", "x + y", NumberOrVector, 2..=2, |args| args[0] + args[1], "The sum."),
    define("subtract", "x - y", NumberOrVector, 2..=2, |args| args[0] - args[1], "The difference."),
    Function {
        int_body: Some(|args| (args[0] as i32).wrapping_mul(args[1] as i32).into()),
        ..define("multiply", "x * y", NumberOrVector, 2..=2, |args| args[0] * args[1], "The product.")
    },
    define("divide", "x / y", FloatOrVector, 2..=2, |args| args[0] / args[1],
        "The quotient, never an int: `1 / 2` is 0.5."),
    define("remainder", "x % y", Number, 2..=2, |args| args[0] % args[1], "The remainder, with the sign of `x`."),
    define("negate", "-x", NumberOrVector, 1..=1, |args| -args[0], "The negation."),
    define("equals", "x == y, equals(x, y[, margin])", Equality, 2..=3, evaluate_equals,
        "Whether they are equal, within `margin`."),
    define("notEquals", "x != y", Equality, 2..=2, |args| (args[0] != args[1]).into(), "Whether they differ."),
    define("lessThan", "x < y", Comparison, 2..=2, |args| (args[0] < args[1]).into(), "Whether `x` is less than `y`."),
    define("lessThanOrEquals", "x <= y", Comparison, 2..=2, |args| (args[0] <= args[1]).into(),
        "Whether `x` is at most `y`."),
    define("moreThan", "x > y", Comparison, 2..=2, |args| (args[0] > args[1]).into(),
        "Whether `x` is greater than `y`."),
    define("moreThanOrEquals", "x >= y", Comparison, 2..=2, |args| (args[0] >= args[1]).into(),
        "Whether `x` is at least `y`."),
    define("and", "p && q", Logic, 2..=2, |args| args[0].min(args[1]), "Whether both are true."),
    define("or", "p || q", Logic, 2..=2, |args| args[0].max(args[1]),
        "Whether either is true. It has the same precedence as `&&`."),
    define("not", "!p", Logic, 1..=1, |args| 1.0 - args[0], "Whether `p` is false."),

    define("sin", "sin(x)", Float, 1..=1, |args| args[0].sin(), "The sine of `x` radians."),
    define("cos", "cos(x)", Float, 1..=1, |args| args[0].cos(), "The cosine of `x` radians."),
    define("tan", "tan(x)", Float, 1..=1, |args| args[0].tan(), "The tangent of `x` radians."),
    define("asin", "asin(x)", Float, 1..=1, |args| args[0].asin(), "The arc sine, in radians."),
    define("acos", "acos(x)", Float, 1..=1, |args| args[0].acos(), "The arc cosine, in radians."),
    define("atan", "atan(y[, x])", Float, 1..=2, evaluate_atan,
        "The arc tangent, in radians. With `x`, equal to `atan2` (Iris)."),
    define("atan2", "atan2(y, x)", Float, 2..=2, evaluate_atan, "The angle of the point (`x`, `y`), in radians."),
    define("torad", "torad(x)", Float, 1..=1, |args| args[0].to_radians(), "Degrees to radians."),
    define("todeg", "todeg(x)", Float, 1..=1, |args| args[0].to_degrees(), "Radians to degrees."),
    define("radians", "radians(x)", Float, 1..=1, |args| args[0].to_radians(), "An alias of `torad` (Iris)."),
    define("degrees", "degrees(x)", Float, 1..=1, |args| args[0].to_degrees(), "An alias of `todeg` (Iris)."),

    define("pow", "pow(x, y)", Float, 2..=2, |args| args[0].powf(args[1]), "`x` to the power `y`."),
    define("sqrt", "sqrt(x)", Float, 1..=1, |args| args[0].sqrt(), "The square root."),
    define("exp", "exp(x)", Float, 1..=1, |args| args[0].exp(), "e to the power `x`."),
    define("exp2", "exp2(x)", Float, 1..=1, |args| args[0].exp2(), "2 to the power `x` (Iris)."),
    define("exp10", "exp10(x)", Float, 1..=1, |args| 10f64.powf(args[0]), "10 to the power `x` (Iris)."),
    define("log", "log([base, ]x)", Float, 1..=2, evaluate_log,
        "The natural logarithm, or the logarithm to `base` (Iris)."),
    define("log2", "log2(x)", Float, 1..=1, |args| args[0].log2(), "The logarithm to base 2 (Iris)."),
    define("log10", "log10(x)", Float, 1..=1, |args| args[0].log10(), "The logarithm to base 10 (Iris)."),

    define("abs", "abs(x)", NumberOrVector, 1..=1, |args| args[0].abs(), "The absolute value."),
    define("signum", "signum(x)", Float, 1..=1, evaluate_sign, "-1, 0 or 1 for a negative, zero or positive `x`."),
    define("sign", "sign(x)", Float, 1..=1, evaluate_sign, "An alias of `signum` (Iris)."),
    define("floor", "floor(x)", FloatOrVector, 1..=1, |args| args[0].floor(), "`x` rounded down."),
    define("ceil", "ceil(x)", FloatOrVector, 1..=1, |args| args[0].ceil(), "`x` rounded up."),
    define("round", "round(x)", Float, 1..=1, |args| (args[0] + 0.5).floor(),
        "The nearest integer; ties round up (OptiFine)."),
    define("frac", "frac(x)", Float, 1..=1, |args| args[0] - args[0].floor(), "`x - floor(x)`."),
    define("fmod", "fmod(x, y)", Number, 2..=2, |args| (args[0] % args[1] + args[1]) % args[1],
        "The remainder, with the sign of `y`."),
    define("min", "min(x, y, ...)", NumberOrVector, 1..=VARIADIC, |args| args.iter().copied().fold(args[0], f64::min),
        "The minimum."),
    define("max", "max(x, y, ...)", NumberOrVector, 1..=VARIADIC, |args| args.iter().copied().fold(args[0], f64::max),
        "The maximum."),
    define("clamp", "clamp(x, low, high)", NumberOrVector, 3..=3, |args| args[0].min(args[2]).max(args[1]),
        "`x` clamped to the range from `low` to `high`."),
    define("mix", "mix(x, y, k)", Float, 3..=3, |args| mix(args[0], args[1], args[2]), "`x + (y - x) * k` (Iris)."),
    define("lerp", "lerp(k, x, y)", Float, 3..=3, |args| mix(args[1], args[2], args[0]),
        "`x + (y - x) * k` (OptiFine)."),
    define("edge", "edge(e, x)", Number, 2..=2, |args| (args[1] >= args[0]).into(),
        "0 if `x` is less than `e`, otherwise 1 (Iris)."),

    define("if", "if(p, x, [q, y, ...] otherwise)", Conditional, 3..=VARIADIC, select_branch,
        "The value after the first true condition."),
    define("ifb", "ifb(p, x, [q, y, ...] otherwise)", Conditional, 3..=VARIADIC, select_branch,
        "Like `if`, for bools (OptiFine)."),
    define("between", "between(x, low, high)", Comparison, 3..=3, |args| (args[1]..=args[2]).contains(&args[0]).into(),
        "Whether `x` is from `low` to `high` inclusive."),
    define("in", "in(x, y, ...)", Comparison, 2..=VARIADIC, |args| args[1..].contains(&args[0]).into(),
        "Whether `x` equals any other argument."),

    define("smooth", "smooth([id, ]x[, up[, down]])", Smooth, 1..=4, evaluate_smooth,
        "`x` smoothed exponentially, with a half-life of `up` tenths of a second when rising and `down` when \
         falling. `up` defaults to 1 and `down` to `up`. A leading numeric literal is an id, which is ignored: each \
         call has its own state."),
    define("random", "random([low, high])", Random(Type::Float), 0..=2, evaluate_random,
        "A random float in [0, 1), or in [`low`, `high`) (Iris). Every run generates the same sequence."),
    define("randomInt", "randomInt([[low, ]high])", Random(Type::Int), 0..=2, evaluate_random_int,
        "A random int: any value, or one from `low`, which defaults to 0, to `high - 1` (Iris)."),
    define("print", "print(id, n, x)", Float, 3..=3, |args| args[2], "`x`. OptiFine also logs it; shadebox does not."),

    define("toInt", "toInt(x)", Constructor(Type::Int), 1..=1, truncate_to_int, "`x` truncated toward zero (Iris)."),
    define("toFloat", "toFloat(x)", Constructor(Type::Float), 1..=1, |args| args[0], "`x` as a float (Iris)."),
    define("vec2", "vec2(x, y)", Constructor(Type::Vec2), 2..=2, |args| args[0], "A vector of two floats."),
    define("vec3", "vec3(x, y, z)", Constructor(Type::Vec3), 3..=3, |args| args[0], "A vector of three floats."),
    define("vec4", "vec4(x, y, z, w)", Constructor(Type::Vec4), 4..=4, |args| args[0], "A vector of four floats."),
    define("ivec2", "ivec2(x, y)", Constructor(Type::IVec2), 2..=2, truncate_to_int, "A vector of two ints (Iris)."),
    define("ivec3", "ivec3(x, y, z)", Constructor(Type::IVec3), 3..=3, truncate_to_int,
        "A vector of three ints (Iris)."),
    define("ivec4", "ivec4(x, y, z, w)", Constructor(Type::IVec4), 4..=4, truncate_to_int,
        "A vector of four ints (Iris)."),
];

const fn define(
    name: &'static str,
    signature: &'static str,
    type_rule: TypeRule,
    arity: RangeInclusive<usize>,
    body: Body,
    doc: &'static str,
) -> Function {
    Function { name, signature, doc, type_rule, arity, body, int_body: None }
}

/// Returns the index in [`FUNCTIONS`] of the function called `name`.
pub(super) fn find_function(name: &str) -> Result<usize, CompileError<'_>> {
    FUNCTIONS.iter().position(|function| function.name == name).ok_or(CompileError::UnknownFunction(name))
}

/// Returns the type to which all `types` convert. The only implicit conversion is from int to float.
pub(super) fn unify_types(types: impl IntoIterator<Item = Type>) -> Option<Type> {
    let mut types = types.into_iter();
    let first = types.next()?;
    types.try_fold(first, |unified, ty| {
        if unified == ty { Some(ty) } else { (is_numeric(unified) && is_numeric(ty)).then_some(Type::Float) }
    })
}

fn is_numeric(ty: Type) -> bool {
    matches!(ty, Type::Int | Type::Float)
}

impl Function {
    /// Returns the result type of a call with `argument_types`, or `None` if the function does not accept them.
    pub(super) fn get_result_type(&self, argument_types: &[Type]) -> Option<Type> {
        if !self.arity.contains(&argument_types.len()) {
            return None;
        }
        let all_numeric = argument_types.iter().copied().all(is_numeric);
        let unified_type = unify_types(argument_types.iter().copied());
        let vector_type =
            unified_type.filter(|&ty| get_elements(ty).is_some_and(|(element_type, _)| is_numeric(element_type)));
        match self.type_rule {
            Float | FloatOrVector | Smooth if all_numeric => Some(Type::Float),
            Number | NumberOrVector if all_numeric => unified_type,
            Comparison | Equality if all_numeric => Some(Type::Bool),
            Random(Type::Float) if argument_types.len() == 1 => None,
            Constructor(ty) | Random(ty) if all_numeric => Some(ty),
            FloatOrVector => vector_type.filter(|&ty| get_scalar_type(ty) == Type::Float),
            NumberOrVector => vector_type,
            Equality | Logic if unified_type == Some(Type::Bool) && argument_types.len() <= 2 => Some(Type::Bool),
            Conditional => match argument_types.as_chunks() {
                (branches, &[default_type]) if branches.iter().all(|&[condition, _]| condition == Type::Bool) => {
                    unify_types(branches.iter().map(|&[_, value]| value).chain([default_type]))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Computes one scalar component of the result, narrowed to the scalar type `ty`.
    pub(super) fn evaluate(&self, arguments: &[f64], ty: Type) -> f64 {
        match ty {
            Type::Int => (self.int_body.unwrap_or(self.body)(arguments) as i64 as i32).into(),
            _ => ((self.body)(arguments) as f32).into(),
        }
    }
}

fn evaluate_equals(args: &[f64]) -> f64 {
    args.get(2).map_or(args[0] == args[1], |&margin| f64::from((args[0] - args[1]).abs() as f32) <= margin).into()
}

fn evaluate_atan(args: &[f64]) -> f64 {
    args[0].atan2(args.get(1).copied().unwrap_or(1.0))
}

fn evaluate_log(args: &[f64]) -> f64 {
    args.get(1).map_or_else(|| args[0].ln(), |x| x.log(args[0]))
}

fn evaluate_sign(args: &[f64]) -> f64 {
    if args[0] == 0.0 { 0.0 } else { args[0].signum() }
}

fn truncate_to_int(args: &[f64]) -> f64 {
    (args[0] as i32).into()
}

fn mix(x: f64, y: f64, k: f64) -> f64 {
    x + (y - x) * k
}

fn select_branch(args: &[f64]) -> f64 {
    args.as_chunks().0.iter().find(|[condition, _]| *condition != 0.0).map_or(args[args.len() - 1], |&[_, value]| value)
}

fn evaluate_smooth(args: &[f64]) -> f64 {
    let previous = args[0];
    let frame_time = args[1];
    let target = args[2];
    let rise_time = args.get(3).copied().unwrap_or(1.0);
    let fall_time = args.get(4).copied().unwrap_or(rise_time);
    let half_life = 0.1 * if target > previous { rise_time } else { fall_time };
    if previous.is_nan() || half_life == 0.0 { target } else { mix(target, previous, (-frame_time / half_life).exp2()) }
}

fn evaluate_random(args: &[f64]) -> f64 {
    // Truncate to `f32` precision, so that narrowing cannot round the value up to 1.
    const STEP_COUNT: f64 = (1 << f32::MANTISSA_DIGITS) as f64;
    let fraction = (args[0] * STEP_COUNT).floor() / STEP_COUNT;
    if let [_, low, high] = *args { mix(low, high, fraction) } else { fraction }
}

fn evaluate_random_int(args: &[f64]) -> f64 {
    let (low, high) = match *args {
        [_, low, high] => (low, high),
        [_, high] => (0.0, high),
        _ => (i32::MIN.into(), -f64::from(i32::MIN)),
    };
    mix(low, high, args[0]).floor()
}
