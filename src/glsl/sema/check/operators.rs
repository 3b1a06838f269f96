//! Types the unary, binary, assignment and conditional operators.

use super::Checker;
use crate::glsl::sema::ExpressionInfo;
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::overload::find_conversion;
use crate::glsl::sema::types::{Numeric, Scalar, Type};
use crate::glsl::syntax::ast::{BinaryOperator, ExpressionId, UnaryOperator};

impl Checker<'_> {
    pub(super) fn check_unary(
        &mut self,
        id: ExpressionId,
        operator: UnaryOperator,
        operand: ExpressionId,
    ) -> ExpressionInfo {
        let ExpressionInfo { mut ty, mut is_constant, .. } = self.analysis[operand];
        let (span, scalar) = (self.ast[id].span, ty.as_numeric().map(|numeric| numeric.scalar));
        let (is_valid, expected) = match operator {
            UnaryOperator::Not => (ty == Type::BOOL, "a `bool`"),
            UnaryOperator::Complement => {
                self.require(Feature::Integers, span);
                (scalar.is_some_and(Scalar::is_integer), "an integer")
            }
            _ => (scalar.is_some_and(|scalar| scalar != Scalar::Bool), "a number"),
        };
        if !is_valid && !ty.is_error() {
            ty = self.report_invalid(
                span,
                format!("this operator needs {expected}, and its operand is a `{}`", self.format_type(ty)),
            );
        }
        if matches!(operator, UnaryOperator::Increment | UnaryOperator::Decrement) {
            self.check_write(operand);
            is_constant = false;
        }
        ExpressionInfo::new(ty, is_constant)
    }

    pub(super) fn check_binary(
        &mut self,
        id: ExpressionId,
        operator: BinaryOperator,
        left: ExpressionId,
        right: ExpressionId,
    ) -> Type {
        use BinaryOperator::*;
        let (left_type, right_type) = (self.analysis[left].ty, self.analysis[right].ty);
        if left_type.is_error() || right_type.is_error() {
            return Type::Error;
        }
        let result = match operator {
            And | Or | Xor => (left_type == Type::BOOL && right_type == Type::BOOL).then_some(Type::BOOL),
            Equal | NotEqual => {
                self.unify_values(id, [left, right]).filter(|ty| *ty != Type::Void).and(Some(Type::BOOL))
            }
            _ => left_type
                .as_numeric()
                .zip(right_type.as_numeric())
                .and_then(|(a, b)| self.check_arithmetic(id, operator, a, b)),
        };
        result.unwrap_or_else(|| {
            let (left_name, right_name) = (self.format_type(left_type), self.format_type(right_type));
            self.report_invalid(
                self.ast[id].span,
                format!("`{operator}` cannot be applied to `{left_name}` and `{right_name}`"),
            )
        })
    }

    /// Returns the type of an arithmetic, bitwise or relational operator, if it accepts these operands.
    fn check_arithmetic(
        &mut self,
        id: ExpressionId,
        operator: BinaryOperator,
        left: Numeric,
        right: Numeric,
    ) -> Option<Type> {
        use BinaryOperator::*;
        if matches!(operator, Remainder | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor) {
            if !left.scalar.is_integer() || !right.scalar.is_integer() {
                return None;
            }
            self.require(Feature::Integers, self.ast[id].span);
        }
        if matches!(operator, ShiftLeft | ShiftRight) {
            return (right.is_scalar() || left.has_same_shape(right)).then_some(Type::Numeric(left));
        }
        let Numeric { scalar, .. } =
            self.unify(id, Type::scalar(left.scalar), Type::scalar(right.scalar))?.as_numeric()?;
        let (columns, rows) = match operator {
            _ if scalar == Scalar::Bool => return None,
            Less | Greater | LessOrEqual | GreaterOrEqual => {
                return (left.is_scalar() && right.is_scalar()).then_some(Type::BOOL);
            }
            _ if left.is_scalar() => (right.columns, right.rows),
            _ if right.is_scalar() => (left.columns, left.rows),
            Multiply if left.is_matrix() => (left.columns == right.rows).then_some((right.columns, left.rows))?,
            Multiply if right.is_matrix() => (left.rows == right.rows).then_some((1, right.columns))?,
            _ => left.has_same_shape(right).then_some((left.columns, left.rows))?,
        };
        Some(Type::Numeric(Numeric { scalar, columns, rows }))
    }

    /// Returns whichever of two types the other converts to implicitly, in the expression at `id`.
    fn unify(&mut self, id: ExpressionId, left: Type, right: Type) -> Option<Type> {
        if self.analysis.types.are_same(left, right) {
            return Some(if left.is_error() { right } else { left });
        }
        let to_left = find_conversion(right, left).map(|feature| (feature, left));
        let (feature, ty) = to_left.or_else(|| Some((find_conversion(left, right)?, right)))?;
        self.require(feature, self.ast[id].span);
        Some(ty)
    }

    /// Returns the common type of two whole values that are compared, or chosen between.
    fn unify_values(&mut self, id: ExpressionId, operands: [ExpressionId; 2]) -> Option<Type> {
        let ty = self.unify(id, self.analysis[operands[0]].ty, self.analysis[operands[1]].ty)?;
        self.check_array_value(operands[0]);
        (!self.analysis.types.get_contents(ty).has_opaque || self.language.has(Feature::Bindless)).then_some(ty)
    }

    pub(super) fn check_assignment(
        &mut self,
        id: ExpressionId,
        operator: Option<BinaryOperator>,
        target: ExpressionId,
        value: ExpressionId,
    ) -> Type {
        let target_type = self.analysis[target].ty;
        self.check_write(target);
        let Some(operator) = operator else {
            self.check_array_value(target);
            self.expect_type(value, target_type);
            return target_type;
        };
        let result = self.check_binary(id, operator, target, value);
        if !self.analysis.types.are_same(result, target_type) {
            let (result_name, target_name) = (self.format_type(result), self.format_type(target_type));
            self.report_invalid(
                self.ast[id].span,
                format!("`{operator}=` gives a `{result_name}`, and its target is a `{target_name}`"),
            );
        }
        target_type
    }

    pub(super) fn check_conditional(
        &mut self,
        id: ExpressionId,
        condition: ExpressionId,
        values: [ExpressionId; 2],
    ) -> ExpressionInfo {
        self.expect_type(condition, Type::BOOL);
        let ty = self.unify_values(id, values).unwrap_or_else(|| {
            let [first, second] = values.map(|value| self.format_type(self.analysis[value].ty));
            self.report_invalid(self.ast[id].span, format!("`?:` cannot choose between `{first}` and `{second}`"))
        });
        // Mesa needs only the chosen value to be constant.
        let has_constant_value = values.iter().any(|value| self.analysis[*value].is_constant);
        let is_constant = self.are_constant(&[condition])
            && (self.are_constant(&values) || has_constant_value && self.is_chosen_value_constant(condition, values));
        ExpressionInfo::new(ty, is_constant)
    }

    fn is_chosen_value_constant(&mut self, condition: ExpressionId, [if_true, if_false]: [ExpressionId; 2]) -> bool {
        self.evaluate(condition)
            .is_none_or(|value| self.analysis[if value != 0.0 { if_true } else { if_false }].is_constant)
    }
}
