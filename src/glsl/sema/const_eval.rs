//! The values of constant expressions: [`Evaluator`].
//!
//! It covers scalars and vectors, their operators, and the common built-in functions. Any other constant has no known
//! value, and is assumed to be a valid one.

use rustc_hash::FxHashMap;

use super::literals::parse_literal;
use super::types::{ArraySize, Numeric, Scalar, Type};
use super::{Analysis, SymbolId};
use crate::glsl::syntax::ast::{Ast, BinaryOperator, ExpressionId, ExpressionKind, UnaryOperator};

/// The components of a vector. A scalar is repeated in all four, and `true` is 1.
type Value = [f64; 4];

/// How many constants may be defined in terms of one another, which bounds the recursion.
const MAX_DEPTH: usize = 64;

/// Remembers the values of the variables that it has evaluated.
#[derive(Default)]
pub struct Evaluator {
    variables: FxHashMap<SymbolId, Option<Value>>,
    depth: usize,
}

impl Evaluator {
    /// Returns the value of the scalar expression at `root`, if that is constant and known.
    pub fn evaluate_scalar(&mut self, ast: &Ast, analysis: &Analysis, root: ExpressionId) -> Option<f64> {
        if !analysis[root].ty.as_numeric()?.is_scalar() {
            return None;
        }
        Some(self.evaluate(ast, analysis, root)?[0])
    }

    fn evaluate(&mut self, ast: &Ast, analysis: &Analysis, root: ExpressionId) -> Option<Value> {
        if !analysis[root].is_constant {
            return None;
        }
        let mut values = Vec::new();
        for id in ast.iter_subtree(root) {
            let get_operand = |operand: ExpressionId| values[(operand.0 - ast[root].first.0) as usize];
            let numeric = analysis[id].ty.as_numeric().filter(|numeric| is_supported(*numeric));
            let value = numeric
                .and_then(|numeric| Some(convert(self.evaluate_node(ast, analysis, id, &get_operand)?, numeric)));
            values.push(value);
        }
        values.pop().flatten()
    }

    fn evaluate_node(
        &mut self,
        ast: &Ast,
        analysis: &Analysis,
        id: ExpressionId,
        get_operand: &dyn Fn(ExpressionId) -> Option<Value>,
    ) -> Option<Value> {
        let span = ast[id].span;
        let get_size = |operand: ExpressionId| Some(usize::from(analysis[operand].ty.as_numeric()?.rows));
        match ast[id].kind {
            ExpressionKind::Number => Some([parse_literal(&ast.get_text(span.start)).ok()?.value; 4]),
            ExpressionKind::Boolean(value) => Some([value.into(); 4]),
            ExpressionKind::Name => self.evaluate_variable(ast, analysis, analysis.get_symbol_at(span.start)?),
            ExpressionKind::Parenthesized(operand) | ExpressionKind::Sequence(_, operand) => get_operand(operand),
            ExpressionKind::Unary(operator, operand) => Some(get_operand(operand)?.map(|value| match operator {
                UnaryOperator::Negate => -value,
                UnaryOperator::Not => 1.0 - value,
                UnaryOperator::Complement => -value - 1.0,
                _ => value,
            })),
            ExpressionKind::Binary(operator, left, right) => {
                let (a, b) = (get_operand(left)?, get_operand(right)?);
                let are_equal = a[..get_size(left)?] == b[..get_size(left)?];
                match operator {
                    BinaryOperator::Equal => Some([are_equal.into(); 4]),
                    BinaryOperator::NotEqual => Some([(!are_equal).into(); 4]),
                    _ => apply_to_components(get_size(id)?, |index| apply_operator(operator, a[index], b[index])),
                }
            }
            ExpressionKind::Conditional(condition, if_true, if_false) => {
                get_operand(if get_operand(condition)?[0] != 0.0 { if_true } else { if_false })
            }
            ExpressionKind::Index(base, index) => Some([*get_operand(base)?.get(get_operand(index)?[0] as usize)?; 4]),
            ExpressionKind::Field(base) => {
                let (value, name) = (get_operand(base)?, ast.get_text(span.end - 1));
                let get_component = |index: usize| Some(value[get_swizzle_index(*name.as_bytes().get(index)?)?.1]);
                apply_to_components(name.len(), get_component)
            }
            ExpressionKind::Length(operand) => match analysis[operand].ty {
                Type::Numeric(Numeric { columns: 1, rows: length, .. } | Numeric { columns: length, .. }) => {
                    Some([length.into(); 4])
                }
                ty => match analysis.types.get_array(ty)?.size {
                    ArraySize::Known(size) => Some([size.into(); 4]),
                    _ => None,
                },
            },
            ExpressionKind::Call(ref arguments) => {
                let values = arguments.iter().map(|argument| get_operand(*argument)).collect::<Option<Vec<_>>>()?;
                if analysis[id].builtin.is_some() {
                    let name = ast.get_text(span.start);
                    let apply =
                        |index: usize| apply_function(&name, &Vec::from_iter(values.iter().map(|it| it[index])));
                    return apply_to_components(get_size(id)?, apply);
                }
                let mut components = Vec::new();
                for (argument, value) in arguments.iter().zip(values) {
                    components.extend_from_slice(&value[..get_size(*argument)?]);
                }
                apply_to_components(4, |index| components.get(index).or(components.first()).copied())
            }
            ExpressionKind::Assignment(..) | ExpressionKind::ArrayConstructor(..) | ExpressionKind::Error => None,
        }
    }

    fn evaluate_variable(&mut self, ast: &Ast, analysis: &Analysis, symbol: SymbolId) -> Option<Value> {
        let variable = analysis[symbol].as_variable().filter(|variable| variable.is_constant)?;
        if let Some(builtin) = variable.builtin {
            return match analysis.layout.local_size {
                Some([x, y, z]) if analysis[symbol].name == "gl_WorkGroupSize" => Some([x, y, z, 0].map(f64::from)),
                _ => builtin.minimum.map(|value| [value; 4]),
            };
        }
        if !self.variables.contains_key(&symbol) && self.depth < MAX_DEPTH {
            self.depth += 1;
            let value = variable.initializer.and_then(|initializer| self.evaluate(ast, analysis, initializer));
            self.depth -= 1;
            self.variables.insert(symbol, value);
        }
        self.variables.get(&symbol).copied().flatten()
    }
}

/// Returns the set that a swizzle's letter is from, and the component that it selects.
pub fn get_swizzle_index(letter: u8) -> Option<(usize, usize)> {
    let position = b"xyzwrgbastpq".iter().position(|other| *other == letter)?;
    Some((position / 4, position % 4))
}

fn apply_to_components(size: usize, get_component: impl Fn(usize) -> Option<f64>) -> Option<Value> {
    let mut value = [0.0; 4];
    for (index, component) in value.iter_mut().enumerate().take(size) {
        *component = get_component(index).filter(|component| component.is_finite())?;
    }
    Some(value)
}

/// Whether a [`Value`] holds every value of the type `numeric` exactly.
fn is_supported(numeric: Numeric) -> bool {
    !numeric.is_matrix() && (numeric.scalar.get_bit_count() == 32 || numeric.scalar.is_float())
}

/// Rounds and wraps each component as the type `numeric` stores it.
fn convert(value: Value, numeric: Numeric) -> Value {
    let value = if numeric.is_scalar() { [value[0]; 4] } else { value };
    value.map(|component| match numeric.scalar {
        Scalar::Bool => (component != 0.0).into(),
        Scalar::Int => (component as i64 as i32).into(),
        Scalar::Uint => (component as i64 as u32).into(),
        Scalar::Float | Scalar::Float16 => (component as f32).into(),
        _ => component,
    })
}

fn apply_operator(operator: BinaryOperator, a: f64, b: f64) -> Option<f64> {
    use BinaryOperator::*;
    let (left_bits, right_bits) = (a as i64, b as i64);
    Some(match operator {
        Add => a + b,
        Subtract => a - b,
        // A larger product of integers has lost its low bits.
        Multiply => Some(a * b).filter(|product| product.abs() < 2f64.powi(53))?,
        Divide => a / b,
        Remainder => a % b,
        ShiftLeft => left_bits.checked_shl(right_bits.try_into().ok().filter(|count| *count < 32)?)? as u32 as f64,
        ShiftRight => left_bits.checked_shr(right_bits.try_into().ok()?)? as f64,
        BitAnd | And => (left_bits & right_bits) as f64,
        BitOr | Or => (left_bits | right_bits) as f64,
        BitXor | Xor => (left_bits ^ right_bits) as f64,
        Less => (a < b).into(),
        Greater => (a > b).into(),
        LessOrEqual => (a <= b).into(),
        GreaterOrEqual => (a >= b).into(),
        Equal => (a == b).into(),
        NotEqual => (a != b).into(),
    })
}

/// Applies a built-in function that works on each component.
fn apply_function(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("abs", [x]) => x.abs(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("trunc", [x]) => x.trunc(),
        ("round" | "roundEven", [x]) => x.round_ties_even(),
        ("sqrt", [x]) => x.sqrt(),
        ("exp2", [x]) => x.exp2(),
        ("log2", [x]) => x.log2(),
        ("pow", [x, y]) => x.powf(*y),
        ("min", [x, y]) => x.min(*y),
        ("max", [x, y]) => x.max(*y),
        ("clamp", [x, low, high]) => x.max(*low).min(*high),
        _ => return None,
    })
}
