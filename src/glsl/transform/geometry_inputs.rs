//! Lets a geometry stage select its input vertex with any expression: [`lower_dynamic_indexing`].
//!
//! llvmpipe 26.2 reads zeros from an input whose index is not known at compile time, such as `gl_InvocationID`. It does so
//! too from a local array, if it can tell that the array is a copy of an input.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::rewriter::{Rewriter, generate_tokens};
use super::unit::TranslationUnit;
use crate::glsl::preprocess::{Token, join_tokens};
use crate::glsl::program::AnalyzedStage;
use crate::glsl::sema::Storage;
use crate::glsl::sema::types::Type;
use crate::glsl::syntax::ast::{ExpressionId, ExpressionKind, TokenSpan};

/// Zero, though no compiler knows that.
const OPAQUE_ZERO: &str = "min(gl_PrimitiveIDIn, 0)";

/// Turns each `input[i]` into a choice at run time among `input[0]`, `input[1]` and so on. `i` is still evaluated once,
/// and as an index.
pub fn lower_dynamic_indexing(stage: &AnalyzedStage, rewriter: &mut Rewriter<'_>) {
    let ast = &stage.ast;
    for item in stage.iter_reachable_functions().filter(|item| !item.has_syntax_error) {
        let mut parents = FxHashMap::default();
        for id in item.iter_expressions() {
            ast[id].kind.visit_operands(|operand| _ = parents.insert(operand, id));
        }
        let lowerer = Lowerer { stage, parents, vertex_count: get_vertex_count(stage) };
        for id in item.iter_expressions() {
            match ast[id].kind {
                ExpressionKind::Name if lowerer.is_input(id) && lowerer.is_copied(id) => {
                    lowerer.expand_array(id, rewriter)
                }
                ExpressionKind::Index(base, index) if lowerer.is_input(base) => {
                    lowerer.lower_access(id, base, index, rewriter)
                }
                _ => {}
            }
        }
    }
}

/// Declares what [`lower_dynamic_indexing`] uses.
pub fn declare_vertex_selector(stage: &AnalyzedStage, unit: &mut TranslationUnit) {
    let numbers = (0..get_vertex_count(stage)).join(", ");
    unit.prepend(&format!("const int sb_vertexIndices[] = int[]({numbers}); int sb_selectedVertex;"));
}

/// A stage with no input layout gets triangles.
fn get_vertex_count(stage: &AnalyzedStage) -> u32 {
    stage.analysis.layout.input_primitive.map_or(3, |(_, vertex_count)| vertex_count)
}

struct Lowerer<'a> {
    stage: &'a AnalyzedStage,
    parents: FxHashMap<ExpressionId, ExpressionId>,
    vertex_count: u32,
}

impl Lowerer<'_> {
    /// Whether the expression at `id` names an input that has an element for each vertex.
    fn is_input(&self, id: ExpressionId) -> bool {
        let expression = &self.stage.ast[id];
        matches!(expression.kind, ExpressionKind::Name)
            && self
                .stage
                .analysis
                .get_variable_at(expression.span.start)
                .is_some_and(|variable| variable.storage == Storage::Input && matches!(variable.ty, Type::Array(_)))
    }

    fn get_parent_kind(&self, id: ExpressionId) -> Option<(ExpressionId, &ExpressionKind)> {
        self.parents.get(&id).map(|parent| (*parent, &self.stage.ast[*parent].kind))
    }

    /// Whether the value at `id` may be copied as it is, and is not the operand of an operator or a selection.
    fn is_copied(&self, id: ExpressionId) -> bool {
        use ExpressionKind::{Binary, Field, Index, Length, Unary};
        !matches!(self.get_parent_kind(id), Some((_, Binary(..) | Unary(..) | Field(_) | Index(..) | Length(_))))
    }

    /// Turns a whole input into a constructor of its elements.
    fn expand_array(&self, id: ExpressionId, rewriter: &mut Rewriter<'_>) {
        let (span, types) = (self.stage.ast[id].span, &self.stage.analysis.types);
        let Some(array) = types.get_array(self.stage.analysis[id].ty) else { return };
        let name = rewriter.get_token(span.start);
        let format_element =
            |vertex| format!("{}{vertex}{}", format_selection_start(), self.format_selection_end(name, ""));
        let elements = (0..self.vertex_count).map(format_element).join(", ");
        rewriter.delete(span);
        rewriter.insert_after(span.start, generate_at(name, &format!("{}[]({elements})", types.format(array.element))));
    }

    fn lower_access(&self, id: ExpressionId, base: ExpressionId, index: ExpressionId, rewriter: &mut Rewriter<'_>) {
        let ast = &self.stage.ast;
        // A block is not a value, so the choice is among its members. Neither is an array with no size.
        let mut access = id;
        if let Some((member, ExpressionKind::Field(_))) = self.get_parent_kind(id) {
            access = match self.get_parent_kind(member) {
                Some((element, ExpressionKind::Index(array, subscript)))
                    if *array == member && ast[ast[*subscript].span].len() == 1 =>
                {
                    element
                }
                _ => member,
            };
        }
        if matches!(ast[index].kind, ExpressionKind::Number) && !self.is_copied(access) {
            return;
        }
        let name = rewriter.get_token(ast[base].span.start);
        let member_span = TokenSpan { start: ast[id].span.end, end: ast[access].span.end };
        let member = join_tokens(&rewriter.render(member_span));
        rewriter.delete(TokenSpan { end: ast[index].span.start, ..ast[id].span });
        rewriter.delete(TokenSpan { start: ast[index].span.end, ..member_span });
        rewriter.wrap(
            ast[access].span,
            generate_at(name, &format_selection_start()),
            generate_tokens(&self.format_selection_end(name, &member)),
        );
    }

    /// Returns what follows the index in a choice of `member` among the vertices of `input`.
    fn format_selection_end(&self, input: Token, member: &str) -> String {
        let format_read = |vertex: u32| format!("{}[{vertex}]{member}", input.text);
        let choices: String = (1..self.vertex_count)
            .map(|vertex| format!("sb_selectedVertex == {vertex} ? {} : ", format_read(vertex)))
            .collect();
        format!("], {choices}{})", format_read(0))
    }
}

fn format_selection_start() -> String {
    format!("(sb_selectedVertex = {OPAQUE_ZERO} + sb_vertexIndices[")
}

/// Returns the tokens of `code`, at the origin of `token`.
fn generate_at(token: Token, code: &str) -> Vec<Token> {
    generate_tokens(code).into_iter().map(|generated| generated.with_origin(token.origin())).collect()
}
