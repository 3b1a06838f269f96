//! Tests of the expression language through its public interface.

use glam::{IVec2, Mat4, Vec2, Vec3, Vec4};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const INPUTS: [(&str, Value); 6] = [
    ("level", Value::Float(0.0)),
    ("worldTime", Value::Int(6000)),
    ("is_hurt", Value::Bool(true)),
    ("sunPosition", Value::Vec3(Vec3::new(1.0, -2.5, 3.0))),
    ("eyeBrightness", Value::IVec2(IVec2::new(16, 240))),
    ("view", Value::Mat4(Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z, Vec4::new(7.0, 8.0, 9.0, 1.0)))),
];

/// Compiles lines of the form `float name = expression`.
fn compile_entries(text: &str) -> (CustomUniforms, Vec<String>) {
    let parse_definition = |(line, text): (u32, &str)| {
        let (ty, rest) = text.trim_start().split_once(' ').unwrap();
        let (name, source) = rest.split_once(" =").unwrap();
        let location = Place::new("p", line, "");
        Definition { name: name.into(), ty: ty.parse().unwrap(), source: source.into(), location }
    };
    let resolve_input = |name: &str| match INPUTS.iter().position(|(input_name, _)| *input_name == name) {
        Some(index) => Some(Input::Uniform { index, ty: INPUTS[index].1.into() }),
        None => (name == "BIOME_RIVER").then_some(Input::Constant(7)),
    };
    let definitions: Vec<_> = (1..).zip(text.lines()).map(parse_definition).collect();
    let (uniforms, diagnostics) = CustomUniforms::compile(&definitions, resolve_input, &INPUTS.map(|(name, _)| name));
    (uniforms, diagnostics.iter().map(Diagnostic::to_string).collect())
}

/// Evaluates one 1-second frame for each value of the input `level` in `levels`, and returns each frame's `result`.
fn evaluate_frames(text: &str, levels: &[f32]) -> Vec<Value> {
    let (uniforms, diagnostics) = compile_entries(text);
    assert_eq!(diagnostics, [""; 0]);
    let result_index = uniforms.names().position(|name| name == "result").unwrap();
    let mut state = uniforms.create_state();
    let evaluate_frame = |&level: &f32| {
        uniforms.evaluate(&mut state, 1.0, |index| if index == 0 { level.into() } else { INPUTS[index].1 });
        state.values()[result_index]
    };
    levels.iter().map(evaluate_frame).collect()
}

#[track_caller]
fn assert_value(source: &str, expected: impl Into<Value>) {
    let expected = expected.into();
    assert_eq!(evaluate_frames(&format!("{} result = {source}", Type::from(expected)), &[0.0]), [expected], "{source}");
}

#[test]
fn operator_precedence_matches_iris() {
    assert_value("1 + 2 * 3 - -4 % 3", 8);
    assert_value("8 / 4 / 2 + 1 / 2", 1.5);
    assert_value("true || false && false", false);
    assert_value("1 < 2 == is_hurt", true);
    assert_value("!is_hurt || 2 ≥ 2 && 1 ≠ 2 && 1 <= 1 && !(1 > 1)", true);
    assert_value("-sunPosition.y", 2.5);
    assert_value("add(1, +2,)", 3);
}

#[test]
fn numeric_literals_and_arithmetic_match_java() {
    assert_value("0x1e+0b11 + 010", 41);
    assert_value("08 + .5 + 1. + 2f + 1e1 + 25e-2", 21.75);
    assert_value("3000000000", 3e9);
    assert_value("16777217 + 2", 16_777_219);
    assert_value("2147483647 + 1", i32::MIN);
    assert_value("1103515245 * 1103515245", 1_103_515_245_i32.wrapping_mul(1_103_515_245));
    assert_value("16777216.0 + 1 + 1", 16_777_216.0);
    assert_value("-7 / 2", -3);
    assert_value("1e20", i32::MAX);
    assert_value("1 % 0", 0);
}

#[test]
fn vectors_and_matrices_support_element_access_and_construction() {
    assert_value("vec3(view.3.0, view.w.y, view . 0 . 3)", Vec3::new(7.0, 8.0, 0.0));
    assert_value("abs(sunPosition) * vec3(2, 2, 1) - floor(sunPosition)", Vec3::new(1.0, 8.0, 0.0));
    assert_value("clamp(vec2(-1, 5) / vec2(1, 2), vec2(0, 0), vec2(1, 3))", Vec2::new(0.0, 2.5));
    assert_value("if(!is_hurt, vec2(1, 2), vec2(3, 4))", Vec2::new(3.0, 4.0));
    assert_value("eyeBrightness.t + (eyeBrightness + ivec2(1, 2)).r", 257);
    assert_value("vec4(1, 2, 3, 4).q + ivec3(1, 2, 3).b + ivec4(1, 2, 3, 4.5).a", 11.0);
    assert_value("view", INPUTS[5].1);
}

#[test]
fn built_in_functions_return_expected_values() {
    #[rustfmt::skip]
    let cases = [
        ("sin(pi / 6)", 0.5), ("cos(pi / 3)", 0.5), ("tan(pi / 4)", 1.0), ("todeg(asin(0.5))", 30.0),
        ("degrees(acos(0.5))", 60.0), ("atan(1) / torad(45)", 1.0), ("atan(1, -1) / radians(45)", 3.0),
        ("todeg(atan2(-1, 0))", -90.0), ("pow(2, 3)", 8.0), ("sqrt(9)", 3.0), ("log(exp(2))", 2.0), ("exp2(3)", 8.0),
        ("exp10(2)", 100.0), ("log(2, 32)", 5.0), ("log2(8)", 3.0), ("log10(1000)", 3.0), ("signum(-3)", -1.0),
        ("sign(0)", 0.0), ("floor(-1.5)", -2.0), ("ceil(-1.5)", -1.0), ("round(-1.5)", -1.0), ("round(1.6)", 2.0),
        ("frac(-0.25)", 0.75), ("fmod(-1, 4)", 3.0), ("fmod(1.5, -1)", -0.5), ("-1 % 4", -1.0), ("min(3, 2, 1)", 1.0),
        ("max(1, 2.5, 3)", 3.0), ("clamp(5, 3, 1)", 3.0), ("mix(2, 4, 0.25)", 2.5), ("lerp(0.25, 2, 4)", 2.5),
        ("edge(2, 2) + 2 * edge(2, 1)", 1.0), ("if(false, 1, true, 2.5, true, 3, 4)", 2.5), ("print(1, 2, 3)", 3.0),
        ("toFloat(toInt(-1.9))", -1.0),
    ];
    for (source, expected) in cases {
        let values = evaluate_frames(&format!("float result = {source}"), &[0.0]);
        let [Value::Float(actual)] = values[..] else { panic!("{source}") };
        assert!((actual - expected).abs() < 1e-5, "{source} is {actual}");
    }
    assert_value("between(2, 1, 2) && between(1, 1, 2) && !between(3, 1, 2)", true);
    assert_value("equals(1, 1.5, 0.5) && !equals(1, 1.5, 0.4)", true);
    assert_value("in(7, 1, BIOME_RIVER) && !in(7, 1, 2)", true);
    assert_value("ifb(worldTime > 6000, true, false)", false);
}

#[test]
fn smooth_applies_half_life_and_keeps_state_per_call() {
    let assert_frames = |source: &str, levels: &[f32], expected: &[f32]| {
        let expected: Vec<_> = expected.iter().copied().map(Value::from).collect();
        assert_eq!(evaluate_frames(&format!("float result = {source}"), levels), expected, "{source}");
    };
    assert_frames("smooth(level, 10)", &[0.0, 1.0, 1.0, 0.25], &[0.0, 0.5, 0.75, 0.5]);
    assert_frames("smooth(3, level)", &[1024.0, 0.0], &[1024.0, 1.0]);
    assert_frames("smooth(level, 0, 5)", &[0.0, 4.0, 0.0], &[0.0, 4.0, 1.0]);
    assert_frames("smooth(1, level, 10, 0) + smooth(1, 2 * level, 10)", &[0.0, 2.0, 0.0], &[0.0, 3.0, 1.0]);
    assert_frames(
        "if(level > 8, -1, level < 0, -2, smooth(level, 10))",
        &[0.0, 9.0, -9.0, 4.0],
        &[0.0, -1.0, -2.0, 2.0],
    );
    assert_frames("if(level < 8, smooth(level, 10), -1)", &[0.0, 9.0, 4.0], &[0.0, -1.0, 2.0]);
}

#[test]
fn random_values_cover_their_range_and_are_deterministic() {
    for (source, range) in [
        ("random() * 4", 0..4),
        ("floor(random(-2, 1))", -2..1),
        ("randomInt(3)", 0..3),
        ("randomInt(-2, 2)", -2..2),
        ("randomInt() % 2", -1..2),
    ] {
        let generate_samples = || evaluate_frames(&format!("int result = {source}"), &[0.0; 100]);
        let samples = generate_samples();
        let expected_values: Vec<_> = range.map(Value::Int).collect();
        assert!(samples.iter().all(|sample| expected_values.contains(sample)), "{source}");
        assert!(expected_values.iter().all(|value| samples.contains(value)), "{source}");
        assert_eq!(samples, generate_samples());
    }
}

#[test]
fn invalid_entries_and_their_dependents_are_ignored_with_a_warning() {
    let (uniforms, diagnostics) = compile_entries(
        "float a = b + 1
         float b = worldTim
         float c = sine(1)
         float d = (1 + 2
         float e = 1 ? 2 : 3
         vec3 f = sunPosition * 2
         float g = sunPosition.w
         float h = is_hurt
         int worldTime = 1
         float d = later
         int d = 2
         float later = worldTime
         float i = 1.2.3
         float j = latter",
    );
    assert_eq!(uniforms.names().collect::<Vec<_>>(), ["later", "d"]);
    let expected = [
        "p:1: warning[bad-expression]: `a` is ignored: it depends on `b`, which is ignored",
        "p:2: warning[bad-expression]: `b` is ignored: unknown identifier `worldTim` (did you mean `worldTime`?)",
        "p:3: warning[bad-expression]: `c` is ignored: unknown function `sine` (did you mean `sin`?)",
        "p:4: warning[bad-expression]: `d` is ignored: expected `)`, found the end of the expression",
        "p:5: warning[bad-expression]: `e` is ignored: expected an operator, found `?`",
        "p:6: warning[bad-expression]: `f` is ignored: `x * y` does not accept the argument types (vec3, int)",
        "p:7: warning[bad-expression]: `g` is ignored: vec3 has no element `w`",
        "p:8: warning[bad-expression]: `h` is ignored: the declared type is float, but the expression has type bool",
        "p:9: warning[bad-expression]: `worldTime` is ignored: the loader already defines this name",
        "p:11: warning[bad-expression]: `d` is ignored: an earlier entry already defines this name",
        "p:13: warning[bad-expression]: `i` is ignored: expected a number, found `1.2.3`",
        "p:14: warning[bad-expression]: `j` is ignored: unknown identifier `latter` (did you mean `later`?)",
    ];
    assert_eq!(diagnostics, expected);
}

#[test]
fn dependency_cycle_is_an_error() {
    let (uniforms, diagnostics) = compile_entries("int a = b\nint b = a\nint c = c + 1\nint d = 1");
    assert_eq!(uniforms.names().collect::<Vec<_>>(), ["d"]);
    assert_eq!(
        diagnostics[1..],
        [
            "p:2: error[uniform-cycle]: `b` depends on itself, through `a`",
            "p:3: error[uniform-cycle]: `c` depends on itself"
        ]
    );
}

#[test]
fn length_is_unlimited_but_nesting_depth_is_limited() {
    const LENGTH: i32 = 20_000;
    let chain: String = (0..LENGTH).map(|index| format!("int v{index} = v{} + 1\n", index + 1)).collect();
    assert_eq!(evaluate_frames(&format!("int result = v0\n{chain}int v{LENGTH} = 0"), &[0.0]), [Value::Int(LENGTH)]);
    assert_value(&format!("0{}", " + 1".repeat(LENGTH as usize)), LENGTH);

    let build_nested = |prefix: &str, depth| format!("{}1{}", prefix.repeat(depth), ")".repeat(depth));
    assert_value(&build_nested("abs(", MAX_NESTING_DEPTH), 1);
    for source in [build_nested("(", MAX_NESTING_DEPTH + 1), build_nested("abs(", 100_000), "-".repeat(100_000)] {
        let diagnostics = compile_entries(&format!("int result = {source}")).1;
        let expected = "p:1: warning[bad-expression]: `result` is ignored: the nesting depth exceeds the limit of 128";
        assert_eq!(diagnostics, [expected]);
        assert_eq!(evaluate_condition(&source, |_| None), None);
    }
}

#[test]
fn conditions_give_and_precedence_over_or_and_treat_unknown_names_as_true() {
    let get_option = |name: &str| match name {
        "ON" => Some(true),
        "OFF" => Some(false),
        _ => None,
    };
    for text in ["ON || OFF && OFF", "!OFF", "OTHER", " 1\t", "!(ON && false)", "!!true", "OFF | ON"] {
        assert_eq!(evaluate_condition(text, get_option), Some(true), "{text}");
    }
    for text in ["(ON || OFF) && OFF", "!OTHER", "0", "OFF && ON || OFF"] {
        assert_eq!(evaluate_condition(text, get_option), Some(false), "{text}");
    }
    for text in ["", "ON &&", "(ON", "ON)", "ON == 1"] {
        assert_eq!(evaluate_condition(text, get_option), None, "{text}");
    }
}

/// An int expression with no redundant parentheses.
#[derive(Clone, Debug)]
struct IntExpression {
    source: String,
    /// The precedence of the outermost operator: 0 for additive, 1 for multiplicative, and 2 otherwise.
    precedence: u8,
    value: i32,
}

impl IntExpression {
    /// Returns the source, in parentheses if its precedence is below `min_precedence`.
    fn to_operand(&self, min_precedence: u8) -> String {
        if self.precedence < min_precedence { format!("({})", self.source) } else { self.source.clone() }
    }
}

fn generate_int_expressions() -> impl Strategy<Value = IntExpression> {
    let literals = (0..i32::MAX).prop_map(|value| IntExpression { source: value.to_string(), precedence: 2, value });
    literals.prop_recursive(5, 32, 3, |inner| {
        (0..6, inner.clone(), inner.clone(), inner).prop_map(|(operator, x, y, z)| {
            let (source, precedence, value) = match operator {
                0 => (format!("{} + {}", x.source, y.to_operand(1)), 0, x.value.wrapping_add(y.value)),
                1 => (format!("{}-{}", x.source, y.to_operand(1)), 0, x.value.wrapping_sub(y.value)),
                2 => (format!("{} * {}", x.to_operand(1), y.to_operand(2)), 1, x.value.wrapping_mul(y.value)),
                3 => (format!("{}%{}", x.to_operand(1), y.to_operand(2)), 1, x.value.checked_rem(y.value).unwrap_or(0)),
                4 => (format!("-{}", x.to_operand(2)), 2, x.value.wrapping_neg()),
                _ => {
                    let source = format!("if({0} < {1}, {2}, {0} < {2}, {1}, {0})", x.source, y.source, z.source);
                    let value = if x.value < y.value {
                        z.value
                    } else if x.value < z.value {
                        y.value
                    } else {
                        x.value
                    };
                    (source, 2, value)
                }
            };
            IntExpression { source, precedence, value }
        })
    })
}

/// Generates calls of any function with any number of arguments of any type.
fn generate_calls() -> impl Strategy<Value = String> {
    let leaves = prop::sample::select(&["1", "-2.5", "0", "level", "is_hurt", "sunPosition", "eyeBrightness", "view"]);
    leaves.prop_map(String::from).prop_recursive(2, 8, 3, |inner| {
        (0..FUNCTIONS.len(), prop::collection::vec(inner, 0..5))
            .prop_map(|(index, arguments)| format!("{}({})", FUNCTIONS[index].name, arguments.join(", ")))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn int_arithmetic_matches_rust(expression in generate_int_expressions()) {
        assert_value(&expression.source, expression.value);
    }

    #[test]
    fn any_text_is_either_evaluated_or_reported(
        source in prop_oneof![generate_calls(), "[-+*/%!<=&|(),. 01exf≤é]{0,12}"],
    ) {
        let (uniforms, diagnostics) =
            compile_entries(&format!("float a = {source}\nbool b = {source}\nvec3 c = {source}"));
        let mut state = uniforms.create_state();
        uniforms.evaluate(&mut state, 0.1, |index| INPUTS[index].1);
        prop_assert!(state.values().len() <= 1);
        prop_assert_eq!(state.values().len() + diagnostics.len(), 3);
    }

    #[test]
    fn negating_a_well_formed_condition_inverts_its_value(text in "[01A!()&| ]{0,8}") {
        if let Some(value) = evaluate_condition(&text, |_| None) {
            prop_assert_eq!(evaluate_condition(&format!("!({text})"), |_| None), Some(!value));
        }
    }
}
