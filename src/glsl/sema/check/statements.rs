//! Checks statements.

use rustc_hash::FxHashSet;

use super::Checker;
use crate::glsl::sema::keywords;
use crate::glsl::sema::language::Feature;
use crate::glsl::sema::overload::find_conversion;
use crate::glsl::sema::symbols::SymbolId;
use crate::glsl::sema::types::Type;
use crate::glsl::syntax::ast::{ExpressionId, ExpressionKind, Loop, StatementId, StatementKind, TokenIndex, TokenSpan};
use crate::gpu_types::Stage;

/// The state of the function whose body is being checked.
#[derive(Default)]
pub(super) struct FunctionContext {
    return_type: Type,
    loop_depth: usize,
    switch_depth: usize,
    pub has_return: bool,
    pub calls: Vec<(SymbolId, TokenIndex)>,
}

impl Checker<'_> {
    /// Checks a function's `body` in the scope of its parameters.
    pub(super) fn check_body(&mut self, body: StatementId, return_type: Type) -> FunctionContext {
        self.function = Some(FunctionContext { return_type, ..FunctionContext::default() });
        self.check_without_scope(body);
        self.function.take().unwrap_or_default()
    }

    fn get_context(&mut self) -> &mut FunctionContext {
        self.function.get_or_insert_default()
    }

    fn check_statement(&mut self, id: StatementId) {
        let span = self.ast[id].span;
        match &self.ast[id].kind {
            StatementKind::Block(_) => self.check_in_scope(id),
            StatementKind::Declaration(declaration) => self.check_declaration(declaration),
            StatementKind::Item(item) => self.check_item(item),
            StatementKind::Expression(expression) => self.check_expression_statement(*expression),
            StatementKind::If { branches, otherwise } => {
                for &(condition, body) in branches {
                    self.check_condition(condition);
                    self.check_in_scope(body);
                }
                if let Some(body) = otherwise {
                    self.check_in_scope(*body);
                }
            }
            StatementKind::Switch { selector, body } => self.check_switch(span, *selector, *body),
            StatementKind::Case(_) => _ = self.report_invalid(span, "a label must be directly inside a `switch`"),
            StatementKind::Loop(header) => self.check_loop(header),
            StatementKind::Break if self.get_context().loop_depth + self.get_context().switch_depth == 0 => {
                self.report_invalid(span, "`break` must be inside a loop or a `switch`");
            }
            StatementKind::Continue if self.get_context().loop_depth == 0 => {
                self.report_invalid(span, "`continue` must be inside a loop");
            }
            StatementKind::Discard if self.language.stage != Stage::Fragment => {
                self.report_invalid(span, "`discard` is valid only in a fragment stage");
            }
            StatementKind::Return(value) => self.check_return(span, *value),
            StatementKind::Break | StatementKind::Continue | StatementKind::Discard => {}
            StatementKind::Empty | StatementKind::Error => {}
        }
    }

    fn check_in_scope(&mut self, id: StatementId) {
        self.scopes.enter();
        self.check_without_scope(id);
        self.scopes.leave();
    }

    /// Checks a statement. If it is a block, that shares the current scope.
    fn check_without_scope(&mut self, id: StatementId) {
        match &self.ast[id].kind {
            StatementKind::Block(statements) => statements.iter().for_each(|inner| self.check_statement(*inner)),
            _ => self.check_statement(id),
        }
    }

    fn check_expression_statement(&mut self, id: ExpressionId) {
        // `float;` declares nothing, and is valid.
        let expression = &self.ast[id];
        let is_type_name = matches!(expression.kind, ExpressionKind::Name)
            && keywords::find_type(self.ast.get_text(expression.span.start)).is_some();
        if !is_type_name {
            self.check_expression(id);
        }
    }

    fn check_condition(&mut self, id: ExpressionId) {
        self.check_expression(id);
        self.expect_type(id, Type::BOOL);
    }

    fn check_loop(&mut self, header: &Loop) {
        self.scopes.enter();
        if let Some(initializer) = header.initializer {
            self.check_statement(initializer);
        }
        match header.condition.map(|condition| &self.ast[condition].kind) {
            Some(StatementKind::Expression(condition)) => self.check_condition(*condition),
            Some(StatementKind::Declaration(declaration)) => {
                self.check_declaration(declaration);
                let name = declaration.declarators[0].name;
                if self.analysis.get_variable_at(name).is_some_and(|it| !matches!(it.ty, Type::BOOL | Type::Error)) {
                    self.report_invalid(name, "a loop's condition must be a `bool`");
                }
            }
            _ => {}
        }
        if let Some(step) = header.step {
            self.check_expression(step);
        }
        self.get_context().loop_depth += 1;
        self.check_without_scope(header.body);
        self.get_context().loop_depth -= 1;
        self.scopes.leave();
    }

    fn check_switch(&mut self, span: TokenSpan, selector: ExpressionId, body: StatementId) {
        self.require(Feature::Switch, span.start);
        let mut selector_type = self.check_expression(selector).ty;
        if !selector_type.is_integer_scalar() && !selector_type.is_error() {
            let message = format!("a `switch` needs an integer, and this is a `{}`", self.format_type(selector_type));
            selector_type = self.report_invalid(self.ast[selector].span, message);
        }
        let StatementKind::Block(statements) = &self.ast[body].kind else { return };
        let is_label = |id: &&StatementId| matches!(self.ast[**id].kind, StatementKind::Case(_));
        if let Some(first) = statements.first().filter(|first| !is_label(first)) {
            self.report_invalid(self.ast[*first].span, "a `switch` must begin with a label");
        } else if let Some(last) = statements.last().filter(is_label) {
            self.report_invalid(self.ast[*last].span, "the last label of a `switch` needs a statement");
        }
        self.scopes.enter();
        self.get_context().switch_depth += 1;
        let mut labels = FxHashSet::default();
        for &statement in statements {
            let StatementKind::Case(label) = self.ast[statement].kind else {
                self.check_statement(statement);
                continue;
            };
            let value = label.map(|label| self.check_label(label, selector_type));
            if value != Some(None) && !labels.insert(value) {
                self.report_invalid(self.ast[statement].span, "this label is already in the `switch`");
            }
        }
        self.get_context().switch_depth -= 1;
        self.scopes.leave();
    }

    /// Returns the bits of a case label's value, if it is known.
    fn check_label(&mut self, label: ExpressionId, selector_type: Type) -> Option<u32> {
        let value = self.check_constant_integer(label, "a case label").ok()?;
        if !self.analysis.types.are_same(self.analysis[label].ty, selector_type) {
            self.require(Feature::IntToUint, self.ast[label].span);
        }
        value.map(|value| value as u32)
    }

    fn check_return(&mut self, span: TokenSpan, value: Option<ExpressionId>) {
        self.get_context().has_return = true;
        let expected = self.get_context().return_type;
        let Some(value) = value else {
            if !matches!(expected, Type::Void | Type::Error) {
                self.report_invalid(span, format!("this function must return a `{}`", self.format_type(expected)));
            }
            return;
        };
        let actual = self.check_expression(value).ty;
        if expected == Type::Void {
            self.report_invalid(span, "a `void` function cannot return a value");
        } else if find_conversion(actual, expected).is_none() || self.require(Feature::ReturnConversion, span) {
            self.expect_type(value, expected);
        }
    }
}
