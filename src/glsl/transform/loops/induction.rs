//! Recognizes the counters of a loop in its syntax, and bounds their trip counts: [`LoopShape`].

use super::interval::Interval;
use crate::glsl::program::AnalyzedStage;
use crate::glsl::sema::types::Type;
use crate::glsl::sema::{Storage, SymbolId};
use crate::glsl::syntax::ast::{
    Ast, BinaryOperator, ExpressionId, ExpressionKind, Loop, StatementId, StatementKind, TokenSpan, UnaryOperator,
};

/// What holds for every execution of a loop.
pub struct LoopShape {
    /// The variables that its condition, step or body writes.
    pub written: Vec<SymbolId>,
    pub counters: Vec<Counter>,
}

/// A local that changes exactly once in each trip, and that a conjunct of the condition compares with a limit.
#[derive(Clone, Copy)]
pub struct Counter {
    pub symbol: SymbolId,
    pub limit: ExpressionId,
    /// The operator of its update, and the right operand. With no operand, that is 1.
    pub update: (BinaryOperator, Option<ExpressionId>),
    ty: Type,
    is_below_limit: bool,
    is_strict: bool,
}

impl LoopShape {
    pub fn new(stage: &AnalyzedStage, id: StatementId, header: &Loop) -> Self {
        let (ast, analysis) = (&stage.ast, &stage.analysis);
        let start = header.initializer.map_or(ast[id].span.start, |initializer| ast[initializer].span.end);
        let mut written = Vec::new();
        for expression in ast.iter_expressions_in(TokenSpan { start, ..ast[id].span }) {
            analysis.visit_written_operands(ast, expression, |target, _| {
                written.extend(analysis.find_accessed_symbol(ast, target))
            });
        }
        written.sort_unstable();

        let updates = list_unconditional_expressions(ast, header);
        let mut counters = Vec::new();
        if let Some(condition) = header.condition
            && let StatementKind::Expression(condition) = ast[condition].kind
        {
            let is_and = |kind: &ExpressionKind| matches!(kind, ExpressionKind::Binary(BinaryOperator::And, ..));
            /// No real condition has more, and each costs a search of `updates`.
            const MAX_CONJUNCTS: usize = 16;
            for conjunct in split_operands(ast, condition, is_and).into_iter().take(MAX_CONJUNCTS) {
                counters.extend(find_counters(stage, conjunct, &updates));
            }
        }
        let count_writes = |symbol| {
            written.partition_point(|other| *other <= symbol) - written.partition_point(|other| *other < symbol)
        };
        counters.retain(|counter| count_writes(counter.symbol) == 1);
        written.dedup();
        Self { written, counters }
    }
}

impl Counter {
    /// Returns the maximum number of trips and the counter's values, given bounds on its initial value, on its limit and
    /// on the operand of its update. `None` if the loop may not end.
    pub fn count_trips(self, initial: Interval, limit: Interval, operand: Interval) -> Option<(f64, Interval)> {
        let is_integer = self.ty.is_integer_scalar();
        let step = match self.update.0 {
            BinaryOperator::Add => operand,
            BinaryOperator::Subtract => operand.negate(),
            operator => return self.count_geometric_trips(operator, initial, limit, operand),
        };
        // A descending counter is the mirror image of an ascending one.
        let orient = |interval: Interval| if self.is_below_limit { interval } else { interval.negate() };
        let (initial, step) = (orient(initial), orient(step));
        let last = orient(limit).max - if self.is_strict && is_integer { 1.0 } else { 0.0 };
        let values = Interval::new(initial.min, initial.max.max(last + step.max));
        // A float step must survive rounding at every value of the counter.
        let min_step = if is_integer { 1.0 } else { initial.min.abs().max(last.abs()) * 1e-5 };
        let trip_count = ((last - initial.min) / step.min).floor().max(-1.0) + 1.0;
        let is_bounded = step.min > 0.0 && step.min >= min_step && trip_count.is_finite();
        (is_bounded && Interval::of_type(self.ty).contains(orient(values))).then_some((trip_count, orient(values)))
    }

    /// Bounds a counter that is at least doubled, or at least halved, in each trip.
    fn count_geometric_trips(
        self,
        operator: BinaryOperator,
        initial: Interval,
        limit: Interval,
        operand: Interval,
    ) -> Option<(f64, Interval)> {
        let factor = match operator {
            BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight => Interval::apply_function("exp2", &[operand]),
            _ => operand,
        };
        let smallest = if self.is_below_limit {
            initial.min
        } else {
            limit.min + f64::from(self.is_strict && self.ty.is_integer_scalar())
        };
        let largest = match operator {
            BinaryOperator::Multiply | BinaryOperator::ShiftLeft if self.is_below_limit => limit.max * factor.max,
            BinaryOperator::Divide | BinaryOperator::ShiftRight if !self.is_below_limit => initial.max,
            _ => return None,
        };
        let values = Interval::new(0.0, largest).join(initial);
        let is_bounded =
            factor.min >= 2.0 && smallest > 0.0 && largest.is_finite() && Interval::of_type(self.ty).contains(values);
        is_bounded.then(|| ((largest / smallest).log2().max(0.0) + 1.0, values))
    }
}

/// Returns the operands of the chain of operators at `root` for which `is_operator` holds.
fn split_operands(ast: &Ast, root: ExpressionId, is_operator: impl Fn(&ExpressionKind) -> bool) -> Vec<ExpressionId> {
    let (mut operands, mut pending) = (Vec::new(), vec![root]);
    while let Some(id) = pending.pop() {
        let id = ast.skip_parentheses(id);
        if is_operator(&ast[id].kind) {
            ast[id].kind.visit_operands(|operand| pending.push(operand));
        } else {
            operands.push(id);
        }
    }
    operands
}

/// Returns the operands of the comma operator at `root`, or else `root` alone.
pub fn split_sequence(ast: &Ast, root: ExpressionId) -> Vec<ExpressionId> {
    split_operands(ast, root, |kind| matches!(kind, ExpressionKind::Sequence(..)))
}

/// Returns the expressions that every trip evaluates unless it leaves the loop: those of the step, and with no `continue`
/// those at the top level of the body.
fn list_unconditional_expressions(ast: &Ast, header: &Loop) -> Vec<ExpressionId> {
    let mut roots = Vec::from_iter(header.step);
    if !ast.iter_nested_statements(header.body).any(|id| matches!(ast[id].kind, StatementKind::Continue)) {
        let statements =
            if let StatementKind::Block(statements) = &ast[header.body].kind { statements } else { &[header.body][..] };
        for statement in statements {
            if let StatementKind::Expression(expression) = ast[*statement].kind {
                roots.push(expression);
            }
        }
    }
    roots.into_iter().flat_map(|root| split_sequence(ast, root)).collect()
}

/// Returns each side of `comparison` that is a scalar local, and that one of `updates` changes.
fn find_counters(stage: &AnalyzedStage, comparison: ExpressionId, updates: &[ExpressionId]) -> Vec<Counter> {
    use BinaryOperator::{Greater, GreaterOrEqual, Less, LessOrEqual};
    let ExpressionKind::Binary(operator @ (Less | LessOrEqual | Greater | GreaterOrEqual), left, right) =
        stage.ast[comparison].kind
    else {
        return Vec::new();
    };
    let is_less = matches!(operator, Less | LessOrEqual);
    let create_counter = |(operand, limit, is_below_limit): (ExpressionId, ExpressionId, bool)| {
        let symbol = find_local(stage, operand)?;
        let update = updates.iter().find_map(|update| match_update(stage, *update, symbol))?;
        let is_strict = matches!(operator, Less | Greater) && stage.analysis[limit].ty.is_integer_scalar();
        Some(Counter { symbol, limit, update, ty: stage.analysis[operand].ty, is_below_limit, is_strict })
    };
    [(left, right, is_less), (right, left, !is_less)].into_iter().filter_map(create_counter).collect()
}

/// Returns the local or parameter that the expression at `id` is.
pub fn find_local(stage: &AnalyzedStage, id: ExpressionId) -> Option<SymbolId> {
    let expression = &stage.ast[stage.ast.skip_parentheses(id)];
    let symbol = stage.analysis.get_symbol_at(expression.span.start)?;
    let is_local = matches!(stage.analysis[symbol].as_variable()?.storage, Storage::Local | Storage::Parameter);
    (is_local && matches!(expression.kind, ExpressionKind::Name)).then_some(symbol)
}

/// Matches `x++`, `x += y` and `x = x + y`, with any operator, where `x` is `symbol`.
fn match_update(
    stage: &AnalyzedStage,
    id: ExpressionId,
    symbol: SymbolId,
) -> Option<(BinaryOperator, Option<ExpressionId>)> {
    let is_counter = |operand| find_local(stage, operand) == Some(symbol);
    match stage.ast[id].kind {
        ExpressionKind::Unary(UnaryOperator::Increment, target) if is_counter(target) => {
            Some((BinaryOperator::Add, None))
        }
        ExpressionKind::Unary(UnaryOperator::Decrement, target) if is_counter(target) => {
            Some((BinaryOperator::Subtract, None))
        }
        ExpressionKind::Assignment(Some(operator), target, value) if is_counter(target) => {
            Some((operator, Some(value)))
        }
        ExpressionKind::Assignment(None, target, value) if is_counter(target) => match stage.ast[value].kind {
            ExpressionKind::Binary(operator, left, right) if is_counter(left) => Some((operator, Some(right))),
            _ => None,
        },
        _ => None,
    }
}
