//! Turns some of a translated program's numeric literals into uniforms, so that they can change with no compile:
//! [`promote_literals`].

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;

use itertools::Itertools;
use ustr::UstrSet;

use super::rewriter::{Rewriter, generate_tokens};
use crate::glsl::preprocess::{Token, join_tokens, lex_generated};
use crate::glsl::sema::literals::parse_literal;
use crate::glsl::sema::types::Scalar;
use crate::glsl::syntax::ast::{
    Ast, Declaration, ExpressionKind, Item, ItemKind, StatementKind, TokenSpan, UnaryOperator,
};
use crate::glsl::syntax::parse;
use crate::glsl::syntax::qualifiers::Qualifier;
use crate::gpu_types::{ProgramText, Type, Value};

/// The maximum number of literals that are promoted in one program, well within the uniforms that GL guarantees a stage.
pub const MAX_PROMOTED: usize = 128;

/// Literals of a program, each as the index of its stage and its index among that stage's literals.
pub type LiteralIndices = BTreeSet<(usize, usize)>;

/// A program with uniforms in place of some of its literals.
#[derive(Debug, PartialEq)]
pub struct PromotedProgram {
    /// Independent of the values.
    pub text: ProgramText,
    /// The name of each new uniform, and the value of the literal that it replaces.
    pub values: Vec<(String, Value)>,
}

/// A translated stage.
struct ParsedStage<'a> {
    /// They are all at the top.
    directives: &'a str,
    ast: Ast,
    /// Each includes its minus sign, so that a value can change its sign.
    literals: Vec<TokenSpan>,
}

/// Returns the literals in which two programs differ, or `None` if they differ in anything else.
pub fn find_changed_literals(old: &ProgramText, new: &ProgramText) -> Option<LiteralIndices> {
    if !old.iter().map(|(stage, _)| stage).eq(new.iter().map(|(stage, _)| stage)) {
        return None;
    }
    let mut indices = LiteralIndices::new();
    for (stage_index, ((_, old), (_, new))) in old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new) {
        let (old, new) = (ParsedStage::new(old), ParsedStage::new(new));
        let have_same_text =
            |a: &[Token], b: &[Token]| a.iter().map(|token| token.text).eq(b.iter().map(|token| token.text));
        if old.directives != new.directives
            || old.literals.len() != new.literals.len()
            || !old.iter_gaps().zip(new.iter_gaps()).all(|(a, b)| have_same_text(a, b))
        {
            return None;
        }
        for (index, (a, b)) in old.literals.iter().zip(&new.literals).enumerate() {
            if !have_same_text(&old.ast[*a], &new.ast[*b]) {
                parse_value(&old.ast[*a]).and(parse_value(&new.ast[*b]))?;
                indices.insert((stage_index, index));
            }
        }
    }
    Some(indices)
}

/// Returns `None` if any of `indices` is not a literal, or is one that the grammar requires to be constant. The driver
/// finds the other cases, such as a texel offset, or a constant that is later an array's size.
pub fn promote_literals(program: &ProgramText, indices: &LiteralIndices) -> Option<PromotedProgram> {
    let mut promoted = PromotedProgram { text: ProgramText::new(), values: Vec::new() };
    for (stage_index, (stage, text)) in program.iter().enumerate() {
        let own: Vec<_> = indices.iter().filter(|(stage, _)| *stage == stage_index).map(|(_, index)| *index).collect();
        let text =
            if own.is_empty() { text.clone() } else { ParsedStage::new(text).promote(&own, &mut promoted.values)? };
        promoted.text.push((*stage, text));
    }
    (promoted.values.len() == indices.len() && indices.len() <= MAX_PROMOTED).then_some(promoted)
}

impl<'a> ParsedStage<'a> {
    fn new(text: &'a str) -> Self {
        let directive_lines = text.split_inclusive('\n').take_while(|line| line.starts_with('#'));
        let (directives, code) = text.split_at(directive_lines.map(str::len).sum());
        let ast = parse(lex_generated(code));
        let mut literals = Vec::new();
        for expression in &ast.expressions {
            match expression.kind {
                ExpressionKind::Number => literals.push(expression.span),
                ExpressionKind::Unary(UnaryOperator::Negate, operand)
                    if matches!(ast[operand].kind, ExpressionKind::Number) =>
                {
                    literals.pop();
                    literals.push(expression.span);
                }
                _ => {}
            }
        }
        Self { directives, ast, literals }
    }

    /// Returns the runs of tokens before, between and after the literals.
    fn iter_gaps(&self) -> impl Iterator<Item = &[Token]> {
        let starts = [0].into_iter().chain(self.literals.iter().map(|literal| literal.end));
        let ends = self.literals.iter().map(|literal| literal.start).chain([self.ast.tokens.len() as u32]);
        starts.zip(ends).map(|(start, end)| &self.ast[TokenSpan { start, end }])
    }

    fn promote(&self, indices: &[usize], values: &mut Vec<(String, Value)>) -> Option<String> {
        let mut text = self.directives.to_owned();
        let mut rewriter = Rewriter::new(&self.ast);
        // The new uniforms, and then each global constant that depends on one.
        let mut variables = UstrSet::default();
        for index in indices {
            let span = *self.literals.get(*index).filter(|span| self.may_vary(**span))?;
            let (value, is_unsigned) = parse_value(&self.ast[span])?;
            let name = format!("sb_number{}", values.len());
            _ = writeln!(text, "uniform {} {name};", Type::from(value));
            rewriter.delete(span);
            rewriter.insert_before(
                span.start,
                generate_tokens(&if is_unsigned { format!("uint({name})") } else { name.clone() }),
            );
            variables.insert(name.as_str().into());
            values.push((name, value));
        }
        for item in &self.ast.items {
            let mut tokens = rewriter.render(item.span);
            // A local constant may be initialized from a uniform as it is.
            if let ItemKind::Declaration(declaration) = &item.kind
                && let Some((_, keyword)) = declaration.qualifiers.find(Qualifier::Const)
                && tokens.iter().any(|token| token.is_identifier() && variables.contains(&token.text))
            {
                tokens.remove((keyword - item.span.start) as usize);
                variables.extend(declaration.declarators.iter().map(|declarator| self.ast.get_text(declarator.name)));
            }
            _ = writeln!(text, "{}", tokens.iter().map(|token| token.text).join(" "));
        }
        Some(text)
    }

    /// Whether `literal` is in a function's body or a private global's initializer, and is no size, index or label.
    fn may_vary(&self, literal: TokenSpan) -> bool {
        let ast = &self.ast;
        let item = &ast.items[ast.find_item(literal.start)];
        let is_in_value = match &item.kind {
            _ if item.has_syntax_error => false,
            ItemKind::Function(function) => function.body.is_some_and(|body| ast[body].span.contains(literal.start)),
            ItemKind::Declaration(declaration) if !declaration.qualifiers.contains(Qualifier::Uniform) => {
                iter_initializers(declaration).any(|initializer| initializer.contains(&literal.start))
            }
            _ => false,
        };
        is_in_value && !self.list_constant_spans(item).iter().any(|span| span.contains(literal.start))
    }

    /// Returns the spans within the code of `item` that must stay constant. Indices do, for the driver's workarounds.
    fn list_constant_spans(&self, item: &Item) -> Vec<TokenSpan> {
        let mut spans = Vec::new();
        for id in item.iter_expressions() {
            match &self.ast[id].kind {
                ExpressionKind::Index(_, index) => spans.push(self.ast[*index].span),
                ExpressionKind::ArrayConstructor(dimensions, _) => spans.push(dimensions.span),
                _ => {}
            }
        }
        for statement in item.iter_statements().map(|id| &self.ast[id]) {
            match &statement.kind {
                StatementKind::Case(_) => spans.push(statement.span),
                StatementKind::Declaration(declaration) => {
                    spans.push(TokenSpan { end: declaration.ty.dimensions.span.end, ..statement.span });
                    spans.extend(declaration.declarators.iter().map(|declarator| declarator.dimensions.span));
                }
                _ => {}
            }
        }
        spans
    }
}

fn iter_initializers(declaration: &Declaration) -> impl Iterator<Item = Range<u32>> {
    declaration.declarators.iter().map(|declarator| declarator.dimensions.span.end..declarator.span.end)
}

/// Returns the value of a literal with its sign, and whether it is a `uint`, which is set as the `int` of the same bits.
fn parse_value(tokens: &[Token]) -> Option<(Value, bool)> {
    let literal = parse_literal(&tokens.last()?.text).ok()?;
    let value = if tokens.len() == 2 { -literal.value } else { literal.value };
    match literal.scalar {
        Scalar::Int | Scalar::Uint => Some((Value::Int(value as i64 as i32), literal.scalar == Scalar::Uint)),
        // Parsing as `f32` avoids rounding twice.
        Scalar::Float => Some((Value::Float(join_tokens(tokens).replace([' ', 'f', 'F'], "").parse().ok()?), false)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu_types::Stage;

    fn create_program(code: &str) -> ProgramText {
        vec![(Stage::Fragment, format!("#version 450 core\n{code}"))]
    }

    /// Promotes the edit of `@` in `code` from the literal `old` to `new`.
    fn promote_edit(code: &str, old: &str, new: &str) -> Option<PromotedProgram> {
        let edited = create_program(&code.replace('@', new));
        promote_literals(&edited, &find_changed_literals(&create_program(&code.replace('@', old)), &edited)?)
    }

    #[test]
    fn constants_that_depend_on_a_literal_become_variables() {
        let code = "const float a[1] = float[](@);\nconst float b = 1.0;\nconst float c = a[0];\nconst float d = b;\n";
        let expected = "uniform float sb_number0;\nfloat a [ 1 ] = float [ ] ( sb_number0 ) ;\nconst float b = 1.0 ;\n\
            float c = a [ 0 ] ;\nconst float d = b ;\n";
        let values = vec![("sb_number0".to_owned(), Value::Float(-0.25))];
        assert_eq!(
            promote_edit(code, "0.5", "-.25f"),
            Some(PromotedProgram { text: create_program(expected), values })
        );
    }

    #[test]
    fn literals_that_must_be_constant_are_not_promoted() {
        for code in [
            "layout(location = @) out vec4 color;",
            "layout(local_size_x = @) in;",
            "uniform int a = @;",
            "float a[@];",
            "void main() { float a[1 + @]; }",
            "void main() { x = float[@](1.0); }",
            "void main() { switch (a) { case @: break; } }",
        ] {
            assert_eq!(promote_edit(code, "1", "2"), None, "{code}");
        }
        assert!(promote_edit("void main() { switch (a[0]) { case 0: b = @; } }", "1", "2").is_some());
    }

    #[test]
    fn other_edits_are_not_promoted() {
        for (old, new) in [("a", "b"), ("1", "b"), ("1", "1 + 1"), ("a -1", "a +1"), ("a1", "a2"), ("1.0lf", "2.0lf")] {
            assert_eq!(promote_edit("void main() { x = @; }", old, new), None, "{old} to {new}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::create_seeded_config())]

        #[test]
        fn any_literal_is_promoted_to_its_value(float in -1e30f32..1e30, int: i32, bits: u32) {
            let cases = [
                (format!("{float:?}"), "0.0", Value::Float(float)),
                (format!("{float:e}f"), "0.0", Value::Float(float)),
                (format!("{int}"), "00", Value::Int(int)),
                (format!("{bits:#x}u"), "0u", Value::Int(bits.cast_signed())),
                (format!("0{bits:o}U"), "0u", Value::Int(bits.cast_signed())),
            ];
            for (text, zero, value) in cases {
                let code = "void main() { x = y * @; }";
                let (forward, back) = (promote_edit(code, zero, &text).unwrap(), promote_edit(code, &text, zero).unwrap());
                prop_assert_eq!(forward.values[0].1, value);
                prop_assert_eq!(forward.text, back.text);
            }
        }

        #[test]
        fn any_text_is_promoted_or_rejected(code in r"(const |float |@|é|[-+=;,a1. #\n(){}\[\]]){0,40}") {
            if let Some(promoted) = promote_edit(&code, "1", "2") {
                prop_assert!(promoted.values.iter().all(|(name, _)| promoted.text[0].1.matches(name).count() >= 2));
            }
        }
    }
}
