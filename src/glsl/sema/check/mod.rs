//! Resolves names and checks types in one pass over a stage: [`analyze`].

mod blocks;
mod calls;
mod expressions;
mod functions;
mod layouts;
mod names;
mod operators;
mod qualifiers;
mod statements;
mod type_specifiers;
mod variables;

use ustr::{Ustr, UstrMap, UstrSet};

use super::const_eval::Evaluator;
use super::findings::{Finding, FindingKind};
use super::language::{Feature, Language, describe_requirement};
use super::overload::find_conversion;
use super::symbols::{Scopes, Symbol, SymbolId, SymbolKind, Variable};
use super::types::Type;
use super::{Analysis, ExpressionInfo};
use crate::base::diagnostic::MAX_DIAGNOSTICS_PER_CHECK;
use crate::glsl::syntax::ast::{Ast, ExpressionId, ExpressionKind, ItemKind, TokenIndex, TokenSpan};
use crate::gpu_types::Stage;

/// What [`analyze`] does with the body of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyPolicy {
    Check,
    /// Checks a function that the loader removes, so that its uses of globals do not count.
    CheckRemoved,
    /// Skips a function that the loader removes.
    Skip,
}

/// Checks `ast` as `language`. `policies` has one entry for each of its items.
pub fn analyze(ast: &Ast, language: &Language, policies: &[BodyPolicy]) -> Analysis {
    let analysis = Analysis {
        expressions: vec![ExpressionInfo::default(); ast.expressions.len()],
        token_symbols: vec![None; ast.tokens.len()],
        ..Analysis::default()
    };
    let mut checker = Checker {
        ast,
        language,
        analysis,
        scopes: Scopes::default(),
        builtin_symbols: UstrMap::default(),
        reported_names: UstrSet::default(),
        block_names: Vec::new(),
        fragment_coordinate_layout: None,
        implied_vertex_count: None,
        evaluator: Evaluator::default(),
        function: None,
        is_removed: false,
    };
    checker.check_stage_support();
    for (index, (item, policy)) in ast.items.iter().zip(policies).enumerate() {
        checker.is_removed = *policy != BodyPolicy::Check;
        match &item.kind {
            ItemKind::Function(function) => checker.check_function(function, index, *policy),
            ItemKind::Empty if !language.rewrites.repairs => _ = checker.require(Feature::Glsl460, item.span),
            kind => checker.check_item(kind),
        }
    }
    checker.is_removed = false;
    checker.check_output_conflicts();
    checker.check_recursion();
    checker.finish()
}

struct Checker<'a> {
    ast: &'a Ast,
    language: &'a Language,
    analysis: Analysis,
    scopes: Scopes,
    /// The built-in variables that have been used or redeclared. They lie outside the global scope.
    builtin_symbols: UstrMap<SymbolId>,
    /// The undeclared and unavailable names that have a finding in code that the loader keeps.
    reported_names: UstrSet,
    block_names: Vec<(super::Storage, Ustr)>,
    fragment_coordinate_layout: Option<Vec<&'static str>>,
    /// The size of the first per-vertex array that precedes the layout with the vertex count.
    implied_vertex_count: Option<u32>,
    evaluator: Evaluator,
    /// The function whose body is being checked.
    function: Option<statements::FunctionContext>,
    /// Whether the loader removes that function.
    is_removed: bool,
}

impl Checker<'_> {
    /// Checks an item that is not a function definition, at global or local scope.
    fn check_item(&mut self, kind: &ItemKind) {
        match kind {
            ItemKind::Declaration(declaration) => self.check_declaration(declaration),
            ItemKind::Block(block) => self.check_block(block),
            ItemKind::Qualification(qualifiers, names) => self.check_qualification(qualifiers, names),
            ItemKind::Precision(ty) => self.check_precision(ty),
            ItemKind::Function(function) => self.check_local_prototype(function),
            ItemKind::Empty | ItemKind::Error => {}
        }
    }

    fn check_stage_support(&mut self) {
        let feature = match self.language.stage {
            Stage::Vertex | Stage::Fragment => return,
            Stage::Geometry => Feature::Glsl150,
            Stage::TessControl | Stage::TessEvaluation => Feature::Tessellation,
            Stage::Compute => Feature::Compute,
        };
        self.require(feature, TokenSpan::default());
    }

    /// Puts the syntax errors before the other findings, and drops those that may follow from them.
    fn finish(mut self) -> Analysis {
        let ast = self.ast;
        let has_global_error = ast.items.iter().any(|item| item.has_syntax_error && item.as_function().is_none());
        self.analysis.findings.retain(|finding| {
            !has_global_error && !ast.items.get(ast.find_item(finding.span.start)).is_some_and(|it| it.has_syntax_error)
        });
        let syntax_errors =
            ast.errors.iter().map(|error| Finding::new(FindingKind::Syntax, error.span, &error.message));
        self.analysis.findings.splice(0..0, syntax_errors);
        self.analysis
    }

    fn report(&mut self, finding: Finding) {
        if !self.has_too_many_findings() {
            self.analysis.findings.push(finding);
        }
    }

    /// Findings in removed functions get only half the limit, so that they cannot crowd out an error.
    fn has_too_many_findings(&self) -> bool {
        self.analysis.findings.len()
            >= if self.is_removed { MAX_DIAGNOSTICS_PER_CHECK / 2 } else { MAX_DIAGNOSTICS_PER_CHECK }
    }

    /// Reports invalid code, and returns the type of an expression that has it.
    fn report_invalid(&mut self, span: impl Into<TokenSpan>, message: impl Into<String>) -> Type {
        self.report(Finding::new(FindingKind::Invalid, span, message));
        Type::Error
    }

    /// Returns whether the stage has `feature`, and reports at `span` if it does not.
    fn require(&mut self, feature: Feature, span: impl Into<TokenSpan>) -> bool {
        let is_available = self.language.has(feature);
        if !is_available {
            let (description, version, extensions) = feature.get_row();
            let message = format!("{description} is not available in GLSL {}", self.language.version);
            let help = describe_requirement(version, extensions);
            self.report(Finding::new(FindingKind::NewerFeature, span, message).with_help(help));
        }
        is_available
    }

    /// Reports unless the expression at `id` has the type `expected`, or converts to it implicitly.
    fn expect_type(&mut self, id: ExpressionId, expected: Type) {
        let (actual, span) = (self.analysis[id].ty, self.ast[id].span);
        if self.analysis.types.are_same(actual, expected) {
            return;
        }
        if let Some(feature) = find_conversion(actual, expected) {
            self.require(feature, span);
            return;
        }
        let (expected_name, actual_name) = (self.format_type(expected), self.format_type(actual));
        let message = format!("expected `{expected_name}`, found `{actual_name}`");
        let mut finding = Finding::new(FindingKind::Invalid, span, message);
        if let (Type::Numeric(from), Type::Numeric(to)) = (actual, expected)
            && (from.is_scalar() || from.count_components() >= to.count_components())
        {
            finding = finding.with_help(format!("convert it with `{expected_name}(…)`"));
        }
        self.report(finding);
    }

    /// Returns the value of a constant scalar on which a check depends.
    fn evaluate(&mut self, id: ExpressionId) -> Option<f64> {
        if !self.analysis[id].is_constant {
            return None;
        }
        self.analysis.evaluated.push(id);
        self.evaluator.evaluate_scalar(self.ast, &self.analysis, id)
    }

    /// Checks an expression that must be a constant integer. Returns its value if it is known, or `Err` after a finding.
    fn check_constant_integer(&mut self, id: ExpressionId, subject: &str) -> Result<Option<i64>, ()> {
        let info = self.check_expression(id);
        if info.ty.is_error() {
            return Err(());
        }
        if !info.ty.is_integer_scalar() {
            let message = format!("{subject} must be an integer, and this is a `{}`", self.format_type(info.ty));
            self.report_invalid(self.ast[id].span, message);
            return Err(());
        }
        let is_sequence = |node: ExpressionId| matches!(self.ast[node].kind, ExpressionKind::Sequence(..));
        if !info.is_constant || self.language.version > 110 && self.ast.iter_subtree(id).any(is_sequence) {
            self.report_invalid(self.ast[id].span, format!("{subject} must be a constant expression"));
            return Err(());
        }
        Ok(self.evaluate(id).map(|value| value as i64))
    }

    fn format_type(&self, ty: Type) -> String {
        self.analysis.types.format(ty)
    }

    fn add_symbol(&mut self, name: Ustr, declaration: Option<TokenIndex>, kind: SymbolKind) -> SymbolId {
        let id = SymbolId(self.analysis.symbols.len() as u32);
        self.analysis.symbols.push(Symbol { name, declaration, kind });
        if let Some(token) = declaration {
            self.record_reference(token, id);
        }
        id
    }

    fn record_reference(&mut self, token: TokenIndex, symbol: SymbolId) {
        self.analysis.token_symbols[token as usize] = Some(symbol);
    }

    fn get_variable_mut(&mut self, id: SymbolId) -> Option<&mut Variable> {
        if let SymbolKind::Variable(variable) = &mut self.analysis.symbols[id.0 as usize].kind {
            Some(variable)
        } else {
            None
        }
    }
}
