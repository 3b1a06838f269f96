use proptest::prelude::*;

use super::lex::lex;
use super::*;
use crate::base::diagnostic::Diagnostic;
use crate::base::testing::create_seeded_config;
use crate::glsl::testing::create_sources;

/// Preprocesses the first of `files`.
fn preprocess_files(files: &[(&str, &str)]) -> Preprocessed {
    let sources = create_sources(files);
    preprocess(sources.get(files[0].0).unwrap(), &sources, &[])
}

/// Returns the active tokens, separated by spaces.
fn expand(text: &str) -> String {
    preprocess_files(&[("a.fsh", text)]).tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}

fn get_first_error(files: &[(&str, &str)]) -> String {
    preprocess_files(files).diagnostics.iter().find(|diagnostic| diagnostic.is_error()).expect("an error").to_string()
}

#[test]
fn a_token_has_sixteen_bytes() {
    assert_eq!(size_of::<Token>(), 16);
}

#[test]
fn macros_expand_as_in_c() {
    for (text, expected) in [
        ("#define A A + 1\nA", "A + 1"),
        ("#define A B\n#define B(x) [x]\nA(1) B", "[ 1 ] B"),
        ("#define F(x) x * G\n#define G(x) F(x)\nF(2)(9)", "2 * 9 * G"),
        ("#define J(a, b) a ## b\n#define N 1\nJ(x, N) J(, y) J(z, )", "xN y z"),
        ("#define J(a, b) a ## b\n#define K(a, b) J(a, b)\n#define N 1\nK(x, N)", "x1"),
        ("#define V(f, ...) f(__VA_ARGS__)\nV(g, (1, 2), 3)", "g ( ( 1 , 2 ) , 3 )"),
        ("#define F(a, b) b a\nF(1,\n#ifdef F\n2\n#else\n3\n#endif\n)", "2 1"),
        ("#define N 5\nN.0", "5.0"),
        ("#define F (x)\nF", "( x )"),
    ] {
        assert_eq!(expand(text), expected, "{text}");
    }
}

#[test]
fn conditions_are_as_lenient_as_in_iris() {
    for (condition, expected) in [
        ("0.5 > 0", false),
        ("1.5 == 1", true),
        ("1 / 0", false),
        ("EMPTY == 0", true),
        ("1 stray words", true),
        ("010 == 8 && 0x10 == 16", true),
        ("0 ? 0 : 1 ? 2 : 0", true),
        ("HAS", true),
        ("-1 < 0 && !0 && ~0", true),
    ] {
        let text = format!("#define EMPTY\n#define HAS defined(EMPTY)\n#if {condition}\nyes\n#endif");
        assert_eq!(expand(&text) == "yes", expected, "{condition}");
    }
}

#[test]
fn unbalanced_conditionals_are_recorded_at_their_lines() {
    for (text, expected) in [
        ("#if 1\n#if 0\n#else\n#endif\n#endif", &[][..]),
        ("\n#ifdef A\n#else\n#if 1\n#endif", &[(Imbalance::Unclosed, 2)]),
        ("#endif\n#else", &[(Imbalance::Unopened, 1), (Imbalance::Unopened, 2)]),
        ("#if 0\n#else\n#elif 1\n#endif", &[(Imbalance::AfterElse, 3)]),
    ] {
        let Preprocessed { imbalances, source_map, .. } = preprocess_files(&[("a.fsh", text)]);
        let actual: Vec<_> =
            imbalances.iter().map(|(kind, origin)| (*kind, source_map.locate_line(*origin).line)).collect();
        assert_eq!(actual, expected, "{text}");
    }
}

#[test]
fn a_span_is_mapped_through_includes_and_macros() {
    let library = "#define SQUARE(x) (x * x)\n/* é */ a + SQUARE(b + c) + ONE\n+ d";
    let stage = "#define ONE 0\n#undef ONE\n#define ONE 1\n#include \"lib.glsl\"\n#define ONE 2";
    let Preprocessed { tokens, source_map, .. } = preprocess_files(&[("a.fsh", stage), ("lib.glsl", library)]);
    assert_eq!(join_tokens(&tokens), "a + (b + c * b + c) + 1 + d");
    for (range, expected_span, expected_macro) in [
        (0..1, (2, 9, 2, 10), None),
        (3..6, (2, 20, 2, 25), None),
        (2..11, (2, 13, 2, 26), Some(("SQUARE", "shaders/lib.glsl:1"))),
        (12..13, (2, 29, 2, 32), Some(("ONE", "shaders/a.fsh:3"))),
        (0..15, (2, 9, 3, 4), None),
    ] {
        let diagnostic = source_map.attach_span(Diagnostic::error(""), &tokens[range]);
        let place = diagnostic.place.unwrap();
        assert_eq!((place.line, place.column, place.end_line, place.end_column), expected_span);
        let expansion = diagnostic.expanded_from.map(|expansion| (expansion.name, expansion.definition.to_string()));
        assert_eq!(expansion, expected_macro.map(|(name, place)| (name.to_owned(), place.to_owned())));
        assert_eq!(diagnostic.included_from[0].to_string(), "shaders/a.fsh:4");
    }
}

#[test]
fn input_that_exceeds_a_limit_is_rejected() {
    let doubling: String = (0..40).map(|level| format!("#define M{level} M{0} M{0}\n", level + 1)).collect();
    assert!(
        get_first_error(&[("a.fsh", &(doubling + "M0"))])
            .contains("a.fsh:41: error[limit]: this stage expands to more")
    );
    let nested = format!("#define F(x) x\n{}1{}", "F(".repeat(300), ")".repeat(300));
    assert!(get_first_error(&[("a.fsh", &nested)]).contains("nest deeper"));
    assert!(get_first_error(&[("a.fsh", &format!("#if {}", "(".repeat(100_000)))]).contains("nest deeper"));

    for (level_count, copy_count, expected) in [(100, 1, "includes nest deeper"), (30, 2, "65535 includes")] {
        let create_file = |level: usize| {
            let include = format!("#include \"{}\"\n", level + 1);
            (level.to_string(), include.repeat(if level == level_count { 0 } else { copy_count }))
        };
        let files: Vec<_> = (0..=level_count).map(create_file).collect();
        let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        assert!(get_first_error(&files).contains(expected), "{expected}");
    }
}

/// Generates the text of an expression, with its value.
fn generate_arithmetic() -> impl Strategy<Value = (String, i64)> {
    (0i64..50).prop_map(|value| (value.to_string(), value)).prop_recursive(4, 24, 2, |inner| {
        (inner.clone(), 0..5, inner).prop_map(|((a, x), operator, (b, y))| match operator {
            0 => (format!("({a} + {b})"), x.wrapping_add(y)),
            1 => (format!("({a} - {b})"), x.wrapping_sub(y)),
            2 => (format!("{a} * {b}"), x.wrapping_mul(y)),
            3 => (format!("({a} < {b})"), (x < y).into()),
            _ => (format!("({a} || !({b}))"), (x != 0 || y == 0).into()),
        })
    })
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn tokens_cover_all_but_whitespace_at_their_offsets(text in "[a-zé0-9 \n.+<>=&|(){};,#\"-]{0,80}") {
        let tokens = lex(&text, FileFormat::Glsl);
        let joined: String = tokens.iter().map(|token| token.text.as_str()).collect();
        prop_assert_eq!(joined.replace(' ', ""), text.replace([' ', '\n'], ""));
        prop_assert!(tokens.iter().all(|token| text[token.offset as usize..].starts_with(token.text.as_str())));
    }

    #[test]
    fn conditions_agree_with_arithmetic((text, value) in generate_arithmetic()) {
        let source = format!("#if {text} == {value}\nequal\n#endif\n#if {text} == {value} + 1\ngreater\n#endif");
        prop_assert_eq!(expand(&source), "equal");
    }
}
