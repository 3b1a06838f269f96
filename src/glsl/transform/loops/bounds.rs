//! Bounds the trips of a stage's loops, by interpreting it over intervals: [`find_unsafe_loops`].
//!
//! Each statement is visited once for each distinct call. An assignment widens its variable's interval, unless it is certain
//! to run, and a loop first forgets each variable that it writes, except its counter.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::induction::{self, LoopShape};
use super::interval::Interval;
use super::{LLVMPIPE_ITERATION_LIMIT, MAX_ITERATIONS};
use crate::glsl::preprocess::MAX_NESTING;
use crate::glsl::program::AnalyzedStage;
use crate::glsl::sema::literals::parse_literal;
use crate::glsl::sema::{Evaluator, Storage, SymbolId};
use crate::glsl::syntax::ast::{
    BinaryOperator, Declaration, Declarator, ExpressionId, ExpressionKind, Initializer, Item, Loop, StatementId,
    StatementKind, UnaryOperator,
};

/// The most nodes that are visited. Beyond it, every loop counts as unbounded.
const VISIT_BUDGET: usize = 2_000_000;
/// A function with no loop is interpreted, for its return value, only if it has at most this many expression nodes.
const MAX_HELPER_SIZE: usize = 48;

/// Returns the loops that have no provable bound, inner ones first. If the bounded loops together can reach llvmpipe's
/// limit, the longest of them is included; if they can reach [`MAX_ITERATIONS`], all are.
pub fn find_unsafe_loops(stage: &AnalyzedStage) -> Vec<StatementId> {
    let statements =
        stage.iter_reachable_functions().filter(|item| !item.has_syntax_error).flat_map(Item::iter_statements);
    let all_loops: Vec<_> = statements.filter(|id| matches!(stage.ast[*id].kind, StatementKind::Loop(_))).collect();
    if all_loops.is_empty() {
        return all_loops;
    }
    let mut interpreter = Interpreter::new(stage);
    interpreter.interpret_stage();
    let Interpreter { trip_counts, iteration_count, remaining_budget, .. } = interpreter;
    if remaining_budget == 0 {
        return all_loops;
    }
    let bounded = trip_counts.iter().filter(|(_, trip_count)| trip_count.is_finite());
    let longest = bounded.max_by(|a, b| a.1.total_cmp(b.1)).map(|(id, _)| *id);
    // Half of llvmpipe's limit leaves room for the loops that the translator generates.
    let is_unsafe = |id: &StatementId| {
        trip_counts
            .get(id)
            .is_some_and(|trip_count| trip_count.is_infinite() || iteration_count > MAX_ITERATIONS.into())
            || Some(*id) == longest && iteration_count > (LLVMPIPE_ITERATION_LIMIT / 2).into()
    };
    all_loops.into_iter().filter(is_unsafe).collect()
}

#[derive(Clone, Copy)]
struct VariableState {
    value: Interval,
    /// The depth of control flow at its declaration. An assignment statement at that depth is certain to run.
    depth: usize,
}

/// The result of one call.
#[derive(Clone, Copy)]
struct CallSummary {
    value: Interval,
    iteration_count: f64,
}

struct Interpreter<'a> {
    stage: &'a AnalyzedStage,
    /// By symbol.
    variables: Vec<VariableState>,
    /// By expression, as of its last visit.
    values: Vec<Interval>,
    /// By item: whether the function has a loop, or may call one that does.
    reaches_loop: Vec<bool>,
    shapes: FxHashMap<StatementId, Rc<LoopShape>>,
    /// By the function's item, and the bits of its arguments' bounds.
    summaries: FxHashMap<(usize, Vec<[u64; 2]>), CallSummary>,
    evaluator: Evaluator,
    /// The maximum for each loop that has been visited. It is infinite for a loop with no bound.
    trip_counts: BTreeMap<StatementId, f64>,
    /// How often the current statement can run in one call of its function, with an unbounded loop as one trip.
    run_count: f64,
    /// The iterations of the current call so far.
    iteration_count: f64,
    return_value: Option<Interval>,
    depth: usize,
    recursion_depth: usize,
    remaining_budget: usize,
}

impl<'a> Interpreter<'a> {
    fn new(stage: &'a AnalyzedStage) -> Self {
        Self {
            stage,
            variables: vec![
                VariableState { value: Interval::UNBOUNDED, depth: usize::MAX };
                stage.analysis.symbols.len()
            ],
            values: vec![Interval::UNBOUNDED; stage.ast.expressions.len()],
            reaches_loop: find_functions_that_reach_loops(stage),
            shapes: FxHashMap::default(),
            summaries: FxHashMap::default(),
            evaluator: Evaluator::default(),
            trip_counts: BTreeMap::new(),
            run_count: 1.0,
            iteration_count: 0.0,
            return_value: None,
            depth: 0,
            recursion_depth: 0,
            remaining_budget: VISIT_BUDGET,
        }
    }

    fn interpret_stage(&mut self) {
        let (ast, analysis) = (&self.stage.ast, &self.stage.analysis);
        for (_, declarator) in self.stage.iter_reachable().filter_map(|global| global.as_variable(ast)) {
            let is_fixed = analysis
                .get_variable_at(declarator.name)
                .is_some_and(|it| it.storage == Storage::Global && it.first_write.is_none());
            self.declare_variable(declarator, is_fixed);
        }
        for symbol in analysis.symbols.iter().filter(|symbol| symbol.name == "main") {
            if let Some(item_index) = symbol.as_function().and_then(|function| function.definition) {
                self.interpret_call(item_index, &[]);
            }
        }
    }

    /// Evaluates the initializer of `declarator`. If the variable `is_tracked`, that becomes its value.
    fn declare_variable(&mut self, declarator: &Declarator, is_tracked: bool) {
        let expressions = declarator.initializer.iter().flat_map(Initializer::list_expressions);
        let value = expressions.map(|expression| self.evaluate(expression)).reduce(Interval::join);
        let Some(symbol) = self.stage.analysis.get_symbol_at(declarator.name) else { return };
        // The translator zeroes a variable that has no initializer, unless it is an array or a struct.
        let is_numeric =
            self.stage.analysis[symbol].as_variable().is_some_and(|variable| variable.ty.as_numeric().is_some());
        let default = if is_numeric { Interval::exact(0.0) } else { Interval::UNBOUNDED };
        if is_tracked {
            self.variables[symbol.0 as usize] = VariableState { value: value.unwrap_or(default), depth: self.depth };
        }
    }

    fn interpret_call(&mut self, item_index: usize, arguments: &[Interval]) -> Interval {
        let item = &self.stage.ast.items[item_index];
        let Some((function, body)) = item.as_function().and_then(|function| Some((function, function.body?))) else {
            return Interval::UNBOUNDED;
        };
        if item.has_syntax_error || !self.reaches_loop[item_index] && item.expressions.len() > MAX_HELPER_SIZE {
            return Interval::UNBOUNDED;
        }
        let key =
            (item_index, arguments.iter().map(|argument| [argument.min.to_bits(), argument.max.to_bits()]).collect());
        let summary = self.summaries.get(&key).copied().unwrap_or_else(|| {
            let summary = self.interpret_body(&function.parameters, body, arguments);
            self.summaries.insert(key, summary);
            summary
        });
        self.iteration_count += self.run_count * summary.iteration_count;
        summary.value
    }

    fn interpret_body(&mut self, parameters: &[Declaration], body: StatementId, arguments: &[Interval]) -> CallSummary {
        let caller = (self.run_count, self.iteration_count, self.return_value);
        (self.run_count, self.iteration_count, self.return_value) = (1.0, 0.0, None);
        for (parameter, argument) in parameters.iter().zip(arguments) {
            if let Some(symbol) =
                parameter.declarators.first().and_then(|it| self.stage.analysis.get_symbol_at(it.name))
            {
                self.variables[symbol.0 as usize] = VariableState { value: *argument, depth: self.depth };
            }
        }
        self.interpret_statement(body);
        let summary = CallSummary {
            value: self.return_value.unwrap_or(Interval::UNBOUNDED),
            iteration_count: self.iteration_count,
        };
        (self.run_count, self.iteration_count, self.return_value) = caller;
        summary
    }

    fn interpret_statement(&mut self, id: StatementId) {
        if self.recursion_depth > MAX_NESTING {
            self.remaining_budget = 0;
        }
        if self.remaining_budget == 0 {
            return;
        }
        self.remaining_budget -= 1;
        self.recursion_depth += 1;
        let ast = &self.stage.ast;
        match &ast[id].kind {
            StatementKind::Block(statements) => {
                statements.iter().for_each(|statement| self.interpret_statement(*statement))
            }
            StatementKind::Declaration(declaration) => {
                declaration.declarators.iter().for_each(|it| self.declare_variable(it, true))
            }
            StatementKind::Expression(expression) => self.interpret_expression_statement(*expression),
            StatementKind::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.evaluate(*condition);
                    self.interpret_branch(*body);
                }
                otherwise.iter().for_each(|body| self.interpret_branch(*body));
            }
            StatementKind::Switch { selector, body } => {
                self.evaluate(*selector);
                if let StatementKind::Block(statements) = &ast[*body].kind {
                    // A label can skip any statement, so each has a depth of its own.
                    let depth = self.depth;
                    for statement in statements {
                        self.depth += 1;
                        self.interpret_statement(*statement);
                    }
                    self.depth = depth;
                }
            }
            StatementKind::Loop(header) => self.interpret_loop(id, header),
            StatementKind::Return(Some(value)) => {
                let value = self.evaluate(*value);
                self.return_value = Some(self.return_value.map_or(value, |earlier| earlier.join(value)));
            }
            _ => {}
        }
        self.recursion_depth -= 1;
    }

    fn interpret_branch(&mut self, body: StatementId) {
        self.depth += 1;
        self.interpret_statement(body);
        self.depth -= 1;
    }

    fn interpret_expression_statement(&mut self, id: ExpressionId) {
        let value = self.evaluate(id);
        if let ExpressionKind::Assignment(_, target, _) = self.stage.ast[id].kind
            && let Some(symbol) = induction::find_local(self.stage, target)
            && self.variables[symbol.0 as usize].depth == self.depth
        {
            self.variables[symbol.0 as usize].value = value;
        }
    }

    fn interpret_loop(&mut self, id: StatementId, header: &Loop) {
        let stage = self.stage;
        header.initializer.iter().for_each(|initializer| self.interpret_statement(*initializer));
        let shape = self.shapes.entry(id).or_insert_with(|| Rc::new(LoopShape::new(stage, id, header))).clone();
        self.remaining_budget = self.remaining_budget.saturating_sub(shape.written.len());
        let previous_values: Vec<_> =
            shape.counters.iter().map(|counter| self.variables[counter.symbol.0 as usize].value).collect();
        for symbol in &shape.written {
            self.variables[symbol.0 as usize].value = Interval::UNBOUNDED;
        }
        let mut trip_count = f64::INFINITY;
        for (counter, previous) in shape.counters.iter().zip(previous_values) {
            let initial = self.find_assigned_value(header.initializer, counter.symbol).unwrap_or(previous);
            let limit = self.evaluate(counter.limit);
            let operand = counter.update.1.map_or(Interval::exact(1.0), |operand| self.evaluate(operand));
            if let Some((count, values)) = counter.count_trips(initial, limit, operand) {
                trip_count = trip_count.min(count + f64::from(header.tests_last));
                self.variables[counter.symbol.0 as usize].value = values.join(previous);
            }
        }
        let maximum = self.trip_counts.entry(id).or_default();
        *maximum = maximum.max(trip_count);

        let run_count = self.run_count;
        self.run_count *= if trip_count.is_finite() { trip_count } else { 1.0 };
        // The driver also counts the iteration in which the condition fails.
        self.iteration_count += self.run_count + run_count;
        header.condition.iter().for_each(|condition| self.interpret_branch(*condition));
        self.interpret_branch(header.body);
        header.step.iter().for_each(|step| _ = self.evaluate(*step));
        self.run_count = run_count;
    }

    /// Returns the value that the just interpreted `initializer` assigns to `symbol`, if that is all it does to it.
    fn find_assigned_value(&self, initializer: Option<StatementId>, symbol: SymbolId) -> Option<Interval> {
        let ast = &self.stage.ast;
        let StatementKind::Expression(root) = ast[initializer?].kind else { return None };
        let ExpressionKind::Assignment(None, target, _) = ast[root].kind else { return None };
        (induction::find_local(self.stage, target)? == symbol).then(|| self.values[root.0 as usize])
    }

    fn evaluate(&mut self, root: ExpressionId) -> Interval {
        for id in self.stage.ast.iter_subtree(root) {
            if self.remaining_budget == 0 {
                return Interval::UNBOUNDED;
            }
            self.remaining_budget -= 1;
            let value = self.evaluate_node(id).convert(self.stage.analysis[id].ty);
            self.values[id.0 as usize] = value;
        }
        self.values[root.0 as usize]
    }

    fn evaluate_node(&mut self, id: ExpressionId) -> Interval {
        let (ast, analysis) = (&self.stage.ast, &self.stage.analysis);
        let get_value = |operand: ExpressionId| self.values[operand.0 as usize];
        let start = ast[id].span.start;
        match ast[id].kind {
            ExpressionKind::Number => {
                parse_literal(&ast.get_text(start)).map_or(Interval::UNBOUNDED, |it| Interval::exact(it.value))
            }
            ExpressionKind::Name
                if let Some(symbol) = analysis.get_symbol_at(start)
                    && analysis[symbol].declaration.is_some() =>
            {
                self.variables[symbol.0 as usize].value
            }
            ExpressionKind::Name | ExpressionKind::Length(_) => {
                self.evaluator.evaluate_scalar(ast, analysis, id).map_or(Interval::UNBOUNDED, Interval::exact)
            }
            ExpressionKind::Parenthesized(operand) | ExpressionKind::Unary(UnaryOperator::Plus, operand) => {
                get_value(operand)
            }
            ExpressionKind::Field(operand)
            | ExpressionKind::Index(operand, _)
            | ExpressionKind::Sequence(_, operand) => get_value(operand),
            ExpressionKind::Unary(UnaryOperator::Negate, operand) => get_value(operand).negate(),
            ExpressionKind::Unary(operator @ (UnaryOperator::Increment | UnaryOperator::Decrement), target) => {
                let step = Interval::exact(if operator == UnaryOperator::Increment { 1.0 } else { -1.0 });
                let (old, new) = (get_value(target), get_value(target).apply_operator(BinaryOperator::Add, step));
                self.widen_variable(target, new).join(old)
            }
            ExpressionKind::Binary(_, left, right) | ExpressionKind::Assignment(Some(_), left, right)
                if [left, right]
                    .iter()
                    .any(|operand| analysis[*operand].ty.as_numeric().is_some_and(|it| it.is_matrix())) =>
            {
                analysis
                    .visit_written_operands(ast, id, |target, _| _ = self.widen_variable(target, Interval::UNBOUNDED));
                Interval::UNBOUNDED
            }
            ExpressionKind::Binary(operator, left, right) => get_value(left).apply_operator(operator, get_value(right)),
            ExpressionKind::Assignment(None, target, value) => self.widen_variable(target, get_value(value)),
            ExpressionKind::Assignment(Some(operator), target, value) => {
                self.widen_variable(target, get_value(target).apply_operator(operator, get_value(value)))
            }
            ExpressionKind::Conditional(_, if_true, if_false) => get_value(if_true).join(get_value(if_false)),
            ExpressionKind::Call(ref arguments) | ExpressionKind::ArrayConstructor(_, ref arguments) => {
                let values: Vec<_> = arguments.iter().map(|argument| get_value(*argument)).collect();
                self.evaluate_call(id, &values)
            }
            ExpressionKind::Unary(..) | ExpressionKind::Boolean(_) | ExpressionKind::Error => Interval::UNBOUNDED,
        }
    }

    fn evaluate_call(&mut self, id: ExpressionId, arguments: &[Interval]) -> Interval {
        let (ast, analysis) = (&self.stage.ast, &self.stage.analysis);
        let callee = ast[id].span.start;
        let value = match analysis.get_symbol_at(callee).and_then(|symbol| analysis[symbol].as_function()) {
            Some(function) => {
                function.definition.map_or(Interval::UNBOUNDED, |item_index| self.interpret_call(item_index, arguments))
            }
            None if analysis[id].builtin.is_some() => Interval::apply_function(&ast.get_text(callee), arguments),
            None if analysis[id].ty.is_error() => Interval::UNBOUNDED,
            None => arguments.iter().copied().reduce(Interval::join).unwrap_or(Interval::UNBOUNDED),
        };
        analysis.visit_written_operands(ast, id, |target, _| _ = self.widen_variable(target, Interval::UNBOUNDED));
        value
    }

    /// Records that a part of the variable at `target` may now hold `value`, and returns that value in the target's type.
    fn widen_variable(&mut self, target: ExpressionId, value: Interval) -> Interval {
        let value = value.convert(self.stage.analysis[target].ty);
        if let Some(symbol) = self.stage.analysis.find_accessed_symbol(&self.stage.ast, target) {
            let variable = &mut self.variables[symbol.0 as usize];
            variable.value = variable.value.join(value);
        }
        value
    }
}

/// Returns whether each item is a function that can run a loop. One that calls a function defined after it counts as such.
fn find_functions_that_reach_loops(stage: &AnalyzedStage) -> Vec<bool> {
    let (ast, analysis) = (&stage.ast, &stage.analysis);
    let mut reaches_loop = Vec::<bool>::with_capacity(ast.items.len());
    for item in &ast.items {
        let function =
            item.as_function().and_then(|function| analysis[analysis.get_symbol_at(function.name)?].as_function());
        let mut callees = function
            .iter()
            .flat_map(|function| &function.calls)
            .filter_map(|(callee, _)| analysis[*callee].as_function()?.definition);
        let has_loop = item.iter_statements().any(|id| matches!(ast[id].kind, StatementKind::Loop(_)));
        reaches_loop.push(has_loop || callees.any(|index| reaches_loop.get(index).copied().unwrap_or(true)));
    }
    reaches_loop
}
