use proptest::prelude::*;

use crate::glsl::testing::translate_files;

/// Returns the lines of the loops that are guarded in `text`.
fn get_guarded_lines(text: &str) -> Vec<u32> {
    let translated = translate_files(&[("a.fsh", text)]);
    let loops = translated.guarded_loops.iter();
    let mut lines: Vec<_> =
        loops.map(|(stage, origin)| translated.stages[*stage].source_map.locate_line(*origin).line).collect();
    lines.sort();
    lines
}

fn is_guarded(statements: &str) -> bool {
    let globals = "const int N = 8; const float STEP = 1.0 / N; uniform int u; int x, j, fixed_count = 4, table[3] = int[](1, 2, 3);
        void set(out int x) {} void use(int x) {} float saturate(float x) { return clamp(x, 0.0, 1.0); }
        void repeat(int count) { for (int i = 0; i < count; i++) {} } void forward(int count) { repeat(count * 2); }";
    !get_guarded_lines(&format!("{globals} void main() {{ {statements} }}")).is_empty()
}

#[test]
fn loops_with_small_bounds_are_not_guarded() {
    for statements in [
        "for (int i = 0; i < 100; i++) use(i);",
        "for (int i = -N; i <= N * 2 - 1; i += 2) for (int j = N; j >= 0; --j) { if (u > 0) break; }",
        "for (float t = 0.0; t < 1.0 && u > 0; t += STEP) {}",
        "int count = min(N, 4); for (uint i = 0u; i < uint(count); ++i, x++) {}",
        "switch (u) { case 0: for (int i = 0; i < 4; i++) {} default: break; }",
        "forward(2 + 2 * int(u > 0));",
        "repeat(u > 0 ? table[u] : fixed_count); repeat(table.length()); repeat(u & 15); repeat(int(saturate(float(u)) * 9.0));",
        "int count = u; count = clamp(count, 0, 64); if (u > 0) count *= 2; repeat(count);",
        "int i = u; for (i = 0; i < 4; i++) {}",
        "for (int i = 0; i < 4; i++) for (int k = i; 4 > k; k = k + 1) {}",
        "int i = 0; while (u > 0 && i < N) { use(i); i++; }",
        "int i = 0; do i++; while (i < N);",
        "for (uint stride = 128u; stride > 0u; stride >>= 1) {} for (int size = 1; size < 4096; size *= 2) {}",
    ] {
        assert!(!is_guarded(statements), "{statements}");
    }
}

#[test]
fn loops_that_may_not_finish_are_guarded() {
    for statements in [
        "while (u > 0) {}",
        "do x++; while (u > 0);",
        "for (;;) {}",
        "for (int i = 0; i < u; i++) {}",
        "for (int i = 0; i < 4 || u > 0; i++) {}",
        "for (int i = 0; i < 4; i--) {}",
        "for (int i = 0; i < 4; j++) {}",
        "for (int i = 0; i < 4; i += 1 / 2) {}",
        "for (int i = 0; i < 4; i++) i -= u;",
        "for (int i = 0; i < 4; i++) set(i);",
        "for (int i = 0; i < 4; i++) { if (u > 0) --i; }",
        "for (uint i = 4u; i >= 0u; i--) {}",
        "for (float t = 1e9; t < 1e9 + 100.0; t += 1.0) {}",
        "int N = u; for (int i = 0; i < N; i++) {}",
        "int count = 4; count += u; for (int i = 0; i < count; i++) {}",
        "if (u > 0) x++; else if (u < 0) { x--; } else while (true) {}",
        "forward(4); forward(u);",
        "int count = u; if (u > 0) count = 4; repeat(count);",
        "int count = 4; for (int i = 0; i < 30; i++) { repeat(count); count *= 2; }",
        "int count = 4; for (int i = 0; i < count; i++) count++;",
        "int count = 4; set(count); repeat(count);",
        "fixed_count = u; repeat(fixed_count);",
        "int i = 0; while (i < N) { if (u > 0) continue; i++; }",
        "int i = 0; while (i < N) { if (u > 0) i++; }",
        "for (int size = 0; size < 4096; size *= 2) {}",
        "int count = u; switch (u) { case 0: count = 1; case 1: repeat(count); }",
        "repeat(int((mat2(1.0) * vec2(float(u & 1)) * 9e4).x));",
    ] {
        assert!(is_guarded(statements), "{statements}");
    }
}

#[test]
fn bounded_loops_are_summed_through_nesting_and_calls() {
    let text = "void inner();
        void main() { for (int i = 0; i < OUTER; i++) inner(); }
        void inner() { for (int i = 0; i < 1000; i++) {} }";
    assert_eq!(get_guarded_lines(&text.replace("OUTER", "10")), [0; 0]);
    assert_eq!(get_guarded_lines(&text.replace("OUTER", "100")), [3]);
    assert_eq!(get_guarded_lines(&text.replace("OUTER", "10000")), [2, 3]);
}

#[test]
fn only_the_unbounded_loop_of_a_stage_is_guarded() {
    assert_eq!(get_guarded_lines("void main() { for (int i = 0; i < 4; i++)\nwhile (x) {}\n}"), [2]);
}

#[test]
fn recursion_ends_the_analysis() {
    assert_eq!(
        get_guarded_lines("void f(int n) { for (int i = 0; i < 2; i++) f(n + 1); }\nvoid main() { f(0); }"),
        [1]
    );
}

proptest! {
    #![proptest_config(crate::base::testing::create_seeded_config())]

    #[test]
    fn an_integer_loop_that_is_not_guarded_ends_soon(
        start in -9i32..9, limit in -9i32..9, step in -2i32..3, comparison in 0usize..4, update in 0usize..4, is_unsigned: bool,
    ) {
        let (ty, widen): (_, fn(i32) -> i64) = if is_unsigned { ("uint", |bits| bits.cast_unsigned().into()) } else { ("int", i64::from) };
        let text = format!(
            "for ({ty} i = {ty}({start}); i {} {ty}({limit}); i {}= {ty}({step})) {{}}",
            ["<", "<=", ">", ">="][comparison], ["+", "-", "*", "/"][update],
        );
        let holds = |i: i32| [i64::lt, i64::le, i64::gt, i64::ge][comparison](&widen(i), &widen(limit));
        let advance = |&i: &i32| {
            let quotient = widen(i).checked_div(widen(step)).map_or(i, |quotient| quotient as i32);
            Some([i.wrapping_add(step), i.wrapping_sub(step), i.wrapping_mul(step), quotient][update])
        };
        let ends_soon = std::iter::successors(Some(start), advance).take(100).any(|i| !holds(i));
        prop_assert!(ends_soon || is_guarded(&text), "{}", text);
    }

    #[test]
    fn any_token_sequence_is_analyzed(
        words in prop::collection::vec("for|while|do|if|else|case|int i = 0|i < 4|i\\+\\+|return|[;:(){}\\[\\]]", 0..40),
    ) {
        let loop_count = words.iter().filter(|word| ["for", "while", "do"].contains(&word.as_str())).count();
        let guarded_lines = get_guarded_lines(&format!("void main() {{ {} }}", words.join(" ")));
        prop_assert!(guarded_lines.len() <= loop_count);
    }
}
