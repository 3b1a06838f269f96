//! Name resolution and type checking for GLSL 1.10 to 4.60: [`analyze`] for a stage, and [`check_link`] for a program.
//!
//! Where the specification leaves room, the rules are Mesa's. A construct that is wrong or unknown has
//! [`Type::Error`], which causes no further finding.

pub mod builtins;
mod check;
mod const_eval;
mod findings;
pub mod keywords;
mod language;
mod link;
pub mod literals;
mod overload;
mod symbols;
#[cfg(test)]
mod tests;
pub mod types;

use std::ops::Index;

pub use check::{BodyPolicy, analyze};
pub use const_eval::Evaluator;
pub use findings::{Finding, FindingKind};
pub use language::NO_VERSION;
pub use language::{Feature, Language, LoaderRewrites};
pub use link::{LinkedStage, check_link, find_matching_output};
pub use overload::{Parameter, Signature};
pub use symbols::{Storage, Symbol, SymbolId, SymbolKind, Variable};

use self::builtins::Overload;
use self::types::{Type, TypeTable};
use super::syntax::ast::{Ast, ExpressionId, ExpressionKind, TokenIndex, UnaryOperator};

/// No real array has more dimensions, and the limit keeps each walk over a type short.
pub const MAX_DIMENSIONS: usize = 32;

/// The side tables of one stage's [`Ast`].
#[derive(Default)]
pub struct Analysis {
    pub types: TypeTable,
    pub symbols: Vec<Symbol>,
    pub layout: StageLayout,
    pub findings: Vec<Finding>,
    /// The constant expressions whose values decided a finding, or its absence.
    pub evaluated: Vec<ExpressionId>,
    expressions: Vec<ExpressionInfo>,
    /// For each token, the symbol that it declares or refers to.
    token_symbols: Vec<Option<SymbolId>>,
}

#[derive(Clone, Copy, Default)]
pub struct ExpressionInfo {
    pub ty: Type,
    /// Whether it is a constant expression.
    pub is_constant: bool,
    /// The overload of a call to a built-in function.
    pub builtin: Option<&'static Overload>,
}

/// What the stage's `layout(…) in;` and `layout(…) out;` declare.
#[derive(Clone, Copy, Debug, Default)]
pub struct StageLayout {
    /// The primitive's name, and its vertex count in a geometry stage.
    pub input_primitive: Option<(&'static str, u32)>,
    pub output_primitive: Option<&'static str>,
    /// `max_vertices`, or the `vertices` of a patch.
    pub output_vertex_count: Option<u32>,
    pub local_size: Option<[u32; 3]>,
}

impl Analysis {
    pub fn get_symbol_at(&self, token: TokenIndex) -> Option<SymbolId> {
        self.token_symbols.get(token as usize).copied().flatten()
    }

    /// Returns the variable that the token declares or refers to.
    pub fn get_variable_at(&self, token: TokenIndex) -> Option<&Variable> {
        self[self.get_symbol_at(token)?].as_variable()
    }

    /// Returns the variable that the expression at `id` is, or is a part of.
    pub fn find_accessed_symbol(&self, ast: &Ast, id: ExpressionId) -> Option<SymbolId> {
        let root = &ast[ast.find_access_root(id)];
        if matches!(root.kind, ExpressionKind::Name) { self.get_symbol_at(root.span.start) } else { None }
    }

    pub fn find_accessed_variable(&self, ast: &Ast, id: ExpressionId) -> Option<&Variable> {
        self[self.find_accessed_symbol(ast, id)?].as_variable()
    }

    /// Calls `visit` with each operand that the expression at `id` itself writes, and whether it also reads it.
    pub fn visit_written_operands(&self, ast: &Ast, id: ExpressionId, mut visit: impl FnMut(ExpressionId, bool)) {
        match ast[id].kind {
            ExpressionKind::Assignment(operator, target, _) => visit(target, operator.is_some()),
            ExpressionKind::Unary(UnaryOperator::Increment | UnaryOperator::Decrement, target) => visit(target, true),
            ExpressionKind::Call(ref arguments) if let Some(signature) = self.get_callee_signature(ast, id) => {
                for (argument, parameter) in arguments.iter().zip(&signature.parameters) {
                    if parameter.is_written() {
                        visit(*argument, parameter.is_read());
                    }
                }
            }
            _ => {}
        }
    }

    /// Returns the signature of the function that the expression at `id` calls. A constructor has none.
    pub fn get_callee_signature(&self, ast: &Ast, id: ExpressionId) -> Option<&Signature> {
        match self[id].builtin {
            Some(overload) => Some(&overload.signature),
            None => Some(&self[self.get_symbol_at(ast[id].span.start)?].as_function()?.signature),
        }
    }

    pub fn iter_variables(&self) -> impl Iterator<Item = (SymbolId, &Symbol, &Variable)> {
        (0..).zip(&self.symbols).filter_map(|(index, symbol)| Some((SymbolId(index), symbol, symbol.as_variable()?)))
    }
}

impl Index<SymbolId> for Analysis {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }
}

impl Index<ExpressionId> for Analysis {
    type Output = ExpressionInfo;

    fn index(&self, id: ExpressionId) -> &ExpressionInfo {
        &self.expressions[id.0 as usize]
    }
}
