//! Finds the functions that can reach their end without returning a value: [`check_returns`].

use super::Reporter;
use crate::base::diagnostic::Code;
use crate::glsl::AnalyzedStage;
use crate::glsl::sema::Evaluator;
use crate::glsl::sema::types::Type;
use crate::glsl::syntax::ast::{ExpressionId, Item, StatementId, StatementKind};

/// The ways in which control can leave a statement, other than by `return` or `discard`.
#[derive(Clone, Copy, Default)]
struct Exits {
    falls_through: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const FALL_THROUGH: Self = Self { falls_through: true, breaks: false, continues: false };

    fn union(self, other: Self) -> Self {
        Self {
            falls_through: self.falls_through || other.falls_through,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }
}

pub fn check_returns(reporter: &mut Reporter<'_>) {
    let stage = reporter.stage;
    for item in stage.iter_reachable_functions() {
        let Some(function) = item.as_function() else { continue };
        let symbol =
            stage.analysis.get_symbol_at(function.name).and_then(|symbol| stage.analysis[symbol].as_function());
        // A function with no `return` at all is already an error.
        if symbol.is_some_and(|symbol| !matches!(symbol.signature.return_type, Type::Void | Type::Error))
            && item.iter_statements().any(|id| matches!(stage.ast[id].kind, StatementKind::Return(_)))
            && can_reach_end(stage, item)
        {
            let message =
                format!("`{}` can reach its end without returning a value", stage.ast.get_text(function.name));
            let help = "the result is then undefined, and differs between drivers: add a final `return`";
            reporter.report(function.name.into(), Code::MissingReturn.warning(message).with_help(help));
        }
    }
}

fn can_reach_end(stage: &AnalyzedStage, function: &Item) -> bool {
    let ast = &stage.ast;
    let mut evaluator = Evaluator::default();
    let mut is_always_true = |id: ExpressionId| evaluator.evaluate_scalar(ast, &stage.analysis, id) == Some(1.0);
    let mut table = Vec::<Exits>::with_capacity(function.statements.len());
    // Inner statements come first, and the body last.
    for id in function.iter_statements() {
        let get_exits = |inner: StatementId| table[(inner.0 - function.statements.start) as usize];
        let exits = match &ast[id].kind {
            StatementKind::Return(_) | StatementKind::Discard => Exits::default(),
            StatementKind::Break => Exits { breaks: true, ..Exits::default() },
            StatementKind::Continue => Exits { continues: true, ..Exits::default() },
            StatementKind::Block(statements) => statements.iter().fold(Exits::FALL_THROUGH, |before, &next| {
                let is_reached = before.falls_through || matches!(ast[next].kind, StatementKind::Case(_));
                if is_reached { Exits { falls_through: false, ..before }.union(get_exits(next)) } else { before }
            }),
            StatementKind::If { branches, otherwise } => {
                let last = otherwise.map_or(Exits::FALL_THROUGH, get_exits);
                branches.iter().rfold(last, |later, &(condition, body)| {
                    if is_always_true(condition) { get_exits(body) } else { get_exits(body).union(later) }
                })
            }
            StatementKind::Switch { body, .. } => {
                let has_default = matches!(&ast[*body].kind, StatementKind::Block(statements)
                    if statements.iter().any(|inner| matches!(ast[*inner].kind, StatementKind::Case(None))));
                let inner = get_exits(*body);
                Exits { falls_through: !has_default || inner.falls_through || inner.breaks, breaks: false, ..inner }
            }
            StatementKind::Loop(header) => {
                let inner = get_exits(header.body);
                let is_endless = header.condition.is_none_or(|condition| {
                    matches!(ast[condition].kind, StatementKind::Expression(expression) if is_always_true(expression))
                });
                let is_tested = !header.tests_last || inner.falls_through || inner.continues;
                Exits { falls_through: inner.breaks || is_tested && !is_endless, ..Exits::default() }
            }
            _ => Exits::FALL_THROUGH,
        };
        table.push(exits);
    }
    table.last().is_some_and(|body| body.falls_through)
}
