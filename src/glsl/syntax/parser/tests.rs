use itertools::Itertools;
use proptest::prelude::*;

use super::parse;
use crate::base::testing::create_seeded_config;
use crate::glsl::preprocess::{join_tokens, lex_generated};
use crate::glsl::syntax::ast::{Ast, ExpressionId, ExpressionKind};

fn parse_text(text: &str) -> Ast {
    parse(lex_generated(text))
}

/// Returns the expression at `id` with parentheses around each operator and its operands, and no others.
fn format_grouped(ast: &Ast, id: ExpressionId) -> String {
    let mut operands = Vec::new();
    ast[id].kind.visit_operands(|operand| operands.push(operand));
    if let ExpressionKind::Parenthesized(inner) = ast[id].kind {
        return format_grouped(ast, inner);
    }
    let (mut parts, mut next) = (Vec::new(), ast[id].span.start);
    for &operand in &operands {
        parts.extend((next..ast[operand].span.start).map(|token| ast.get_text(token).to_string()));
        parts.push(format_grouped(ast, operand));
        next = ast[operand].span.end;
    }
    parts.extend((next..ast[id].span.end).map(|token| ast.get_text(token).to_string()));
    if operands.is_empty() { parts.concat() } else { format!("({})", parts.join(" ")) }
}

fn group_expression(expression: &str) -> String {
    let ast = parse_text(&format!("void main() {{ {expression}; }}"));
    assert_eq!(ast.errors, [], "{expression}");
    format_grouped(&ast, ExpressionId(ast.expressions.len() as u32 - 1))
}

#[test]
fn operators_group_by_precedence_and_associativity() {
    for (expression, expected) in [
        ("a - b - c * d", "((a - b) - (c * d))"),
        ("a = b += c", "(a = (b += c))"),
        ("a ? b : c ? d : e", "(a ? b : (c ? d : e))"),
        ("a || b ^^ c && d", "(a || (b ^^ (c && d)))"),
        ("a & b == c << d", "(a & (b == (c << d)))"),
        ("-a.b[c]++", "(- (((a . b) [ c ]) ++))"),
        ("a, b = c", "(a , (b = c))"),
        ("float[2](a, b).length()", "((float [ 2 ] ( a , b )) . length ( ))"),
    ] {
        assert_eq!(group_expression(expression), expected);
    }
}

#[test]
fn each_error_is_reported_once_and_parsing_goes_on() {
    for (text, expected_errors, expected_item_count) in [
        ("void f() { a = ; b = 1 +; }\nvoid g() {}", &["; expected an expression, found `;`"; 2][..], 2),
        ("void f() { float a = 1.0\nreturn; }\nvoid g() {}", &["1.0 expected `;` after `1.0`"], 2),
        ("void f() { if (a) { b(); }\nvoid g() {}", &["{ this `{` is never closed"], 2),
        ("uniform float a\nuniform float b;", &["a expected `;` after `a`"], 2),
        ("void f(float a b) { c(); }\nfloat d;", &["b expected `,` or `)`, found `b`"], 2),
        ("struct S { float; int a; };\nfloat d;", &["; expected a name, found `;`"], 2),
        ("void f() {}}\nfloat d;", &["} expected a type, found `}`"], 3),
    ] {
        let ast = parse_text(text);
        let errors = ast.errors.iter().map(|error| format!("{} {}", join_tokens(&ast[error.span]), error.message));
        assert_eq!(errors.collect_vec(), expected_errors, "{text}");
        assert_eq!(ast.items.len(), expected_item_count, "{text}");
    }
}

/// Generates a fully parenthesized expression, in the form that [`format_grouped`] prints.
fn generate_expression() -> impl Strategy<Value = String> {
    "[a-c]|[1-9]".prop_recursive(5, 40, 3, |inner| {
        prop_oneof![
            (inner.clone(), r"[-+*/%<>&|^=,]|<<|==|&&|\|\||\+=", inner.clone())
                .prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
            (inner.clone(), inner.clone(), inner.clone()).prop_map(|(a, b, c)| format!("({a} ? {b} : {c})")),
            ("[-!~]", inner).prop_map(|(operator, operand)| format!("({operator} {operand})")),
        ]
    })
}

const WORDS: &str = "float|vec3|a|b|1|struct|in|uniform|const|layout|if|else|for|while|do|switch|case|default|return|\
    precision|highp|invariant|[-+=?:;,.(){}\\[\\]]|;|\\(|\\)|\n";

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn a_printed_expression_parses_to_itself(expression in generate_expression()) {
        prop_assert_eq!(group_expression(&expression), expression);
    }

    #[test]
    fn any_tokens_give_a_tree_that_covers_them(words in prop::collection::vec(WORDS, 0..60)) {
        let ast = parse_text(&words.join(" "));
        let covered = ast.items.iter().flat_map(|item| item.span.to_range());
        prop_assert!(covered.eq(0..ast.tokens.len()));
        prop_assert!(ast.expressions.is_sorted_by_key(|expression| expression.span.end));
        prop_assert!(ast.statements.is_sorted_by_key(|statement| statement.span.end));
        prop_assert_eq!(ast.errors.is_empty(), ast.items.iter().all(|item| !item.has_syntax_error));
    }
}
