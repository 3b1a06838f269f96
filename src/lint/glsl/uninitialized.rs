//! Finds reads of a variable that no path has written: [`check_reads`]. The translator starts variables at zero; Iris does
//! not.
//!
//! It walks the code from `main` in the order of execution, and enters each function at its first call. A write to any part
//! of a variable counts for all of it.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::Reporter;
use crate::base::diagnostic::Code;
use crate::glsl::AnalyzedStage;
use crate::glsl::preprocess::MAX_NESTING;
use crate::glsl::sema::{Storage, SymbolId, Variable};
use crate::glsl::syntax::ast::{
    Declarator, ExpressionId, ExpressionKind, Initializer, StatementId, StatementKind, TokenSpan,
};
use crate::glsl::syntax::qualifiers::Qualifier;
use crate::gpu_types::Stage;

/// Each function has a bit for each tracked global, so their number is bounded.
const MAX_TRACKED_GLOBALS: usize = 4096;

pub fn check_reads(reporter: &mut Reporter<'_>) {
    let stage = reporter.stage;
    // The invocations of a tessellation control stage read each other's outputs.
    let is_tracked = |variable: &Variable| match variable.storage {
        Storage::Global => !variable.has_initializer && !variable.is_read_only,
        Storage::Output => stage.get_stage() != Stage::TessControl,
        _ => false,
    };
    let tracked = stage.analysis.iter_variables().filter(|(_, _, variable)| is_tracked(variable));
    let globals: Vec<_> = tracked.map(|(id, ..)| id).take(MAX_TRACKED_GLOBALS).collect();
    let mut unwritten = FixedBitSet::with_capacity(stage.analysis.symbols.len());
    unwritten.extend(globals.iter().map(|id| id.0 as usize));
    let global_writes = summarize_global_writes(stage, &globals);
    let mut walker = Walker {
        reporter,
        globals,
        global_writes,
        unwritten,
        writes: Vec::new(),
        visited: FxHashSet::default(),
        depth: 0,
    };
    for (_, declarator) in stage.iter_reachable().filter_map(|global| global.as_variable(&stage.ast)) {
        walker.walk_initializer(declarator);
    }
    for symbol in stage.analysis.symbols.iter().filter(|symbol| symbol.name == "main") {
        if let Some(item_index) = symbol.as_function().and_then(|function| function.definition) {
            walker.walk_function(item_index);
        }
    }
}

/// Returns the item that defines the function that the expression at `id` calls.
fn find_callee(stage: &AnalyzedStage, id: ExpressionId) -> Option<usize> {
    let ExpressionKind::Call(_) = stage.ast[id].kind else { return None };
    stage.analysis[stage.analysis.get_symbol_at(stage.ast[id].span.start)?].as_function()?.definition
}

/// Returns, for each item, the indices in the sorted `globals` of those that it or its callees may write. A call of a
/// function that is defined later may write any.
fn summarize_global_writes(stage: &AnalyzedStage, globals: &[SymbolId]) -> Vec<FixedBitSet> {
    let (ast, analysis) = (&stage.ast, &stage.analysis);
    let mut summaries = Vec::<FixedBitSet>::with_capacity(ast.items.len());
    for item in &ast.items {
        let mut written = FixedBitSet::new();
        for id in item.iter_expressions() {
            analysis.visit_written_operands(ast, id, |target, _| {
                written.extend(
                    analysis.find_accessed_symbol(ast, target).and_then(|symbol| globals.binary_search(&symbol).ok()),
                );
            });
            match find_callee(stage, id).map(|callee| summaries.get(callee)) {
                Some(Some(summary)) => written.union_with(summary),
                Some(None) => {
                    written.grow(globals.len());
                    written.insert_range(..);
                }
                None => {}
            }
        }
        summaries.push(written);
    }
    summaries
}

struct Walker<'a, 'r> {
    reporter: &'a mut Reporter<'r>,
    globals: Vec<SymbolId>,
    /// By item.
    global_writes: Vec<FixedBitSet>,
    /// By symbol: the variables that no path to the current point has written.
    unwritten: FixedBitSet,
    /// The variables that have left `unwritten`, in order, so that the writes of one branch can be undone for the next.
    writes: Vec<SymbolId>,
    visited: FxHashSet<usize>,
    depth: usize,
}

impl Walker<'_, '_> {
    fn walk_function(&mut self, item_index: usize) {
        let stage = self.reporter.stage;
        if self.depth < MAX_NESTING
            && self.visited.insert(item_index)
            && let Some(function) = stage.ast.items[item_index].as_function()
            && let Some(body) = function.body
        {
            let outputs = function.parameters.iter().filter(|parameter| parameter.qualifiers.contains(Qualifier::Out));
            for declarator in outputs.flat_map(|parameter| &parameter.declarators) {
                self.mark_unwritten(declarator);
            }
            self.walk_statement(body);
        }
        self.apply_global_writes(item_index);
    }

    fn walk_statement(&mut self, id: StatementId) {
        let ast = &self.reporter.stage.ast;
        self.depth += 1;
        match &ast[id].kind {
            StatementKind::Block(statements) => statements.iter().for_each(|statement| self.walk_statement(*statement)),
            StatementKind::Declaration(declaration) => {
                for declarator in &declaration.declarators {
                    self.walk_initializer(declarator);
                    if declarator.initializer.is_none() {
                        self.mark_unwritten(declarator);
                    }
                }
            }
            StatementKind::Expression(expression) | StatementKind::Return(Some(expression)) => {
                self.walk_expression(*expression)
            }
            StatementKind::If { branches, otherwise } => self.walk_branches(branches, *otherwise),
            StatementKind::Switch { selector, body } => {
                self.walk_expression(*selector);
                self.walk_statement(*body);
            }
            StatementKind::Loop(header) => {
                header.initializer.iter().for_each(|initializer| self.walk_statement(*initializer));
                self.apply_writes_of_earlier_trips(ast[id].span);
                header.condition.into_iter().chain([header.body]).for_each(|statement| self.walk_statement(statement));
                header.step.iter().for_each(|step| self.walk_expression(*step));
            }
            _ => {}
        }
        self.depth -= 1;
    }

    fn walk_branches(&mut self, branches: &[(ExpressionId, StatementId)], otherwise: Option<StatementId>) {
        let mut branch_writes = Vec::new();
        for &(condition, body) in branches {
            self.walk_expression(condition);
            let start = self.writes.len();
            self.walk_statement(body);
            self.unwritten.extend(self.writes[start..].iter().map(|symbol| symbol.0 as usize));
            branch_writes.extend(self.writes.drain(start..));
        }
        otherwise.iter().for_each(|body| self.walk_statement(*body));
        branch_writes.into_iter().for_each(|symbol| self.mark_written(symbol));
    }

    /// A read in a loop may be meant for the trips after a write. An update that needs the old value does not count.
    fn apply_writes_of_earlier_trips(&mut self, span: TokenSpan) {
        let stage = self.reporter.stage;
        let (ast, analysis) = (&stage.ast, &stage.analysis);
        for id in ast.iter_expressions_in(span) {
            analysis.visit_written_operands(ast, id, |target, is_read| {
                let Some(symbol) = analysis.find_accessed_symbol(ast, target) else { return };
                if !is_read || matches!(ast[id].kind, ExpressionKind::Call(_)) {
                    self.mark_written(symbol);
                }
            });
            find_callee(stage, id).into_iter().for_each(|callee| self.apply_global_writes(callee));
        }
    }

    fn walk_initializer(&mut self, declarator: &Declarator) {
        for expression in declarator.initializer.iter().flat_map(Initializer::list_expressions) {
            self.walk_expression(expression);
        }
    }

    fn walk_expression(&mut self, root: ExpressionId) {
        let stage = self.reporter.stage;
        let (ast, analysis) = (&stage.ast, &stage.analysis);
        let unread_names = self.list_unread_names(root);
        for id in ast.iter_subtree(root) {
            if matches!(ast[id].kind, ExpressionKind::Name)
                && let Some(symbol) = analysis.get_symbol_at(ast[id].span.start)
                && self.unwritten.contains(symbol.0 as usize)
                && unread_names.binary_search(&id).is_err()
            {
                let warning =
                    Code::Uninitialized.warning(format!("`{}` is read before it is written", analysis[symbol].name));
                let help = "give it a value: shadebox starts it at zero, and under Iris only some drivers do";
                self.reporter.report_name(ast[id].span.start, warning.with_help(help));
            }
            find_callee(stage, id).into_iter().for_each(|callee| self.walk_function(callee));
            analysis.visit_written_operands(ast, id, |target, _| {
                analysis.find_accessed_symbol(ast, target).into_iter().for_each(|symbol| self.mark_written(symbol));
            });
        }
    }

    /// Returns, sorted, the names under `root` whose value may not be used: the targets of `=`, the operands of `length()`,
    /// and the arguments of output parameters and of the pack's own functions, which may ignore them.
    fn list_unread_names(&self, root: ExpressionId) -> Vec<ExpressionId> {
        let stage = self.reporter.stage;
        let ast = &stage.ast;
        let mut names = Vec::new();
        for id in ast.iter_subtree(root) {
            let mut add = |operand| names.push(ast.find_access_root(operand));
            match ast[id].kind {
                ExpressionKind::Assignment(None, operand, _) | ExpressionKind::Length(operand) => add(operand),
                ExpressionKind::Call(_) if find_callee(stage, id).is_some() || stage.analysis[id].ty.is_error() => {
                    ast[id].kind.visit_operands(add)
                }
                ExpressionKind::Call(_) => stage.analysis.visit_written_operands(ast, id, |operand, _| add(operand)),
                _ => {}
            }
        }
        names.sort_unstable();
        names
    }

    fn apply_global_writes(&mut self, item_index: usize) {
        for index in self.global_writes[item_index].ones().collect::<Vec<_>>() {
            self.mark_written(self.globals[index]);
        }
    }

    fn mark_unwritten(&mut self, declarator: &Declarator) {
        self.unwritten
            .extend(self.reporter.stage.analysis.get_symbol_at(declarator.name).map(|symbol| symbol.0 as usize));
    }

    fn mark_written(&mut self, symbol: SymbolId) {
        if self.unwritten.contains(symbol.0 as usize) {
            self.unwritten.remove(symbol.0 as usize);
            self.writes.push(symbol);
        }
    }
}
