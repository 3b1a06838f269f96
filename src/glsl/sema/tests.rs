//! Each case is a few lines of GLSL, in which `«…»` marks the span of the one expected finding.

use itertools::Itertools;
use proptest::prelude::*;
use strum::VariantArray;

use super::*;
use crate::base::testing::create_seeded_config;
use crate::glsl::preprocess::{join_tokens, lex_generated};
use crate::glsl::syntax::parse;
use crate::gpu_types::Stage;

struct CheckedStage {
    ast: Ast,
    analysis: Analysis,
    language: Language,
}

/// `header` is the stage's file extension, its version, and then any extensions.
fn check_stage(header: &str, code: &str) -> CheckedStage {
    let mut words = header.split(' ');
    let extension = words.next().unwrap();
    let stage = *Stage::VARIANTS.iter().find(|stage| stage.get_file_extension() == extension).unwrap();
    let version = words.next().unwrap().parse().unwrap();
    let language = Language::new(stage, version, version < 140, words.map(Into::into));
    let ast = parse(lex_generated(&code.replace(['«', '»'], "")));
    let analysis = analyze(&ast, &language, &vec![BodyPolicy::Check; ast.items.len()]);
    CheckedStage { ast, analysis, language }
}

#[track_caller]
fn assert_finding(code: &str, ast: &Ast, findings: &[Finding], expected_text: &str) {
    let Some((_, rest)) = code.split_once('«') else { return assert_eq!(findings, [], "{code}") };
    let [finding] = findings else { panic!("expected one finding in `{code}`, and got {findings:?}") };
    assert_eq!(join_tokens(&ast[finding.span]), rest.split_once('»').unwrap().0, "{code}");
    let text = format!("{} {}", finding.message, finding.help.as_deref().unwrap_or_default());
    assert!(text.contains(expected_text), "{code}: {text}");
}

#[track_caller]
fn check_all(cases: &[(&str, &str, &str)]) {
    for (header, code, expected_text) in cases {
        let stage = check_stage(header, code);
        assert_finding(code, &stage.ast, &stage.analysis.findings, expected_text);
    }
}

#[test]
fn names_resolve_by_scope() {
    check_all(&[
        ("fsh 330", "float f(float x) { float f = x; { float x = x + f; } return f; }", ""),
        ("fsh 330", "uniform float wetness; float x = «wetnes»;", "did you mean `wetness`?"),
        ("fsh 330", "void f() { { float a; } «a» = 1.0; }", "is not declared"),
        ("fsh 330", "void f(float a) { float «a»; }", "already declared"),
        ("fsh 330", "uniform «flaot» a;", "did you mean `float`?"),
        ("fsh 330", "void f() { «g»(); } void g() {}", "the function `g` is not declared"),
        ("fsh 330", "struct S { float range; }; S s; float x = s.«rang»;", "did you mean `range`?"),
        ("fsh 330", "float sample, buffer;", ""),
        ("fsh 400", "float «sample»;", "is a keyword"),
        ("fsh 330", "void f(); void g() { «f»(); } void f() { g(); }", "recursive"),
    ]);
}

#[test]
fn conversions_and_overloads_depend_on_the_version() {
    let overloads = "void f(float a, int b) {} void f(float a, float b) {}";
    check_all(&[
        ("fsh 110", "float a = «1»;", "#version 120"),
        ("fsh 330", "uint a = «1»;", "#version 400"),
        ("fsh 330 GL_ARB_gpu_shader5", "uint a = 1;", ""),
        ("fsh 460", "int a = «1.0»;", "convert it with `int(…)`"),
        ("fsh 400", "float f() { «return 1;» }", "#version 420"),
        ("fsh 330", &format!("{overloads} void g() {{ «f(1, 1)»; }}"), "more than one overload"),
        ("fsh 400", &format!("{overloads} void g() {{ f(1, 1); }}"), ""),
        ("fsh 330", "vec3 a = «pow(vec3(1), 2.0)»;", "`pow(vec3, vec3)`"),
        ("fsh 330", "void f(out float a) {} void g() { f(«1.0»); }", "cannot be written"),
    ]);
}

#[test]
fn operators_and_constructors_check_their_operands() {
    check_all(&[
        ("fsh 330", "vec2 a = mat3x2(1) * vec3(1); vec3 b = vec2(1) * mat3x2(1);", ""),
        ("fsh 330", "vec3 a = «vec3(1) + vec2(1)»;", "`vec3` and `vec2`"),
        ("fsh 330", "float a = «1.0 % 2.0»;", "cannot be applied"),
        ("fsh 330", "vec3 a = «vec3(1, 2)»;", "needs 3 components"),
        ("fsh 330", "float a = vec2(1).«z»;", "no components `z`"),
        ("fsh 330", "void f() { vec2 a; «a.xx» = a; }", "repeats a component"),
        ("fsh 330", "void f() { if («1») {} }", "expected `bool`"),
        ("fsh 330", "uniform float a; void f() { «a» = 1.0; }", "is a uniform"),
    ]);
}

#[test]
fn constants_are_evaluated() {
    check_all(&[
        ("fsh 330", "const ivec2 N = ivec2(3, 7) / 2; float a[max(N.x, N.y)]; float b = a[2];", ""),
        ("fsh 330", "const ivec2 N = ivec2(3, 7) / 2; float a[max(N.x, N.y)]; float b = a[«3»];", "out of range"),
        ("fsh 330", "float a[«1 - 1»];", "must be positive"),
        ("fsh 330", "uniform int n; float a[«n»];", "constant expression"),
        ("fsh 460", "uniform float a; const float b = «a * 2.0»;", "remove `const`"),
        ("fsh 330", "void f(int a) { switch (a) { case 2: «case 1 + 1:» break; } }", "already in the `switch`"),
        ("fsh 330", "float a = «2.O»;", "not a valid number"),
    ]);
}

#[test]
fn qualifiers_and_layouts_suit_their_targets() {
    check_all(&[
        ("fsh 330", "in int «id»;", "declare it `flat`"),
        ("vsh 330", "«flat» in vec3 a;", "passes between stages"),
        ("fsh 420", "«varying» vec2 uv;", "write `in` or `out`"),
        ("fsh 330", "layout(«locaton» = 0) out vec4 a;", "did you mean `location`?"),
        ("fsh 430", "layout(«r32ui») uniform image2D a;", "same kind of component"),
        ("fsh 430", "uniform image2D «a»;", "GL_EXT_shader_image_load_formatted"),
        (
            "fsh 330 GL_ARB_shader_storage_buffer_object",
            "layout(std430, binding = 0) readonly buffer B { float a[]; };",
            "",
        ),
        ("gsh 330", "layout(triangles) in; in vec2 «uv»[2];", "3 vertices"),
    ]);
}

#[test]
fn built_ins_depend_on_stage_version_and_extension() {
    check_all(&[
        ("vsh 330", "float a = «dFdx»(1.0);", ".vsh stage"),
        ("vsh 330", "vec4 a = «gl_Vertex»;", "core profile"),
        ("fsh 330", "float a = «fma»(1.0, 2.0, 3.0);", "#version 400"),
        ("csh 430", "void f() { «subgroupAdd»(1.0); }", "GL_KHR_shader_subgroup_arithmetic"),
        ("csh 430 GL_KHR_shader_subgroup_arithmetic", "void f() { subgroupAdd(gl_SubgroupSize); }", ""),
        ("fsh 460", "«float16_t» a;", "#extension"),
        ("fsh 460 GL_EXT_shader_explicit_arithmetic_types_float16", "f16vec2 a = sqrt(f16vec2(1.0hf));", ""),
        ("fsh 460 GL_NV_future", "float a = futureNV(gl_FutureNV);", ""),
    ]);
}

#[test]
fn every_prototype_of_a_built_in_function_instantiates() {
    for stage in Stage::VARIANTS {
        let language = Language::new(*stage, 460, true, builtins::iter_extensions().map(Into::into));
        assert!(
            builtins::list_names(&language, true).into_iter().all(|name| !builtins::find_overloads(name).is_empty())
        );
    }
}

#[test]
fn stages_must_agree_to_link() {
    for (version, vertex, fragment, expected_text) in [
        (330, "out vec2 a; uniform float u;", "in vec2 a; in float unused; uniform float u;", ""),
        (330, "", "in vec2 «a»;", "not an output"),
        (330, "out vec3 a;", "in vec2 «a»;", "is a `vec2` here"),
        (330, "out vec2 a;", "flat in vec2 «a»;", "is `flat` here"),
        (440, "out vec2 a;", "flat in vec2 a;", ""),
        (330, "uniform vec3 a;", "uniform vec2 «a»;", "different `vec3`"),
        (330, "out B { vec2 a; float b; };", "in B { vec2 «a»; };", "other members"),
    ] {
        let check = |extension, code| check_stage(&format!("{extension} {version}"), code);
        let stages = [
            check("vsh", &format!("{vertex} void main() {{}}")),
            check("fsh", &format!("{fragment} void main() {{ a; }}")),
        ];
        let linked =
            stages.each_ref().map(|CheckedStage { ast, analysis, language }| LinkedStage { ast, analysis, language });
        let findings = check_link(&linked).into_iter().map(|(_, finding)| finding).collect_vec();
        assert_finding(fragment, &stages[1].ast, &findings, expected_text);
    }
}

/// Generates an `int` expression, with its value.
fn generate_integer() -> impl Strategy<Value = (String, i32)> {
    (0..100_000).prop_map(|value: i32| (value.to_string(), value)).prop_recursive(3, 12, 2, |inner| {
        (inner.clone(), 0..5, inner).prop_map(|((a, x), operator, (b, y))| match operator {
            0 => (format!("({a} + {b})"), x.wrapping_add(y)),
            1 => (format!("ivec2({a}, {b}).yx[1]"), x),
            2 => (format!("({a} << 7)"), x << 7),
            3 => (format!("min({a}, ~{b})"), x.min(!y)),
            _ => (format!("({a} < {b} ? {a} / 3 : int(uint({b})))"), if x < y { x / 3 } else { y }),
        })
    })
}

const WORDS: &str = "float|vec3|mat2|sampler2D|void|S|a|b|main|max|texture|gl_in|gl_PerVertex|length|1|0|1\\.0|struct|in|out|\
    uniform|buffer|const|layout|location|triangles|if|for|switch|case|return|invariant|[-+*=?:;,.(){}\\[\\]]|;|\\(|\\)";

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn constant_integers_agree_with_arithmetic((text, value) in generate_integer()) {
        let CheckedStage { ast, analysis, .. } = check_stage("fsh 330", &format!("const int A = {text};"));
        let root = ExpressionId(ast.expressions.len() as u32 - 1);
        prop_assert_eq!(Evaluator::default().evaluate_scalar(&ast, &analysis, root), Some(value.into()));
    }

    #[test]
    fn any_tokens_are_checked(words in prop::collection::vec(WORDS, 0..50), header in "(vsh|gsh|tcs|fsh|csh) (110|330|460)") {
        for code in [words.join(" "), format!("struct S {{ float a; }}; void main() {{ {} }}", words.join(" "))] {
            let CheckedStage { ast, analysis, language } = check_stage(&header, &code);
            let link_findings = check_link(&[LinkedStage { ast: &ast, analysis: &analysis, language: &language }]);
            let mut findings = analysis.findings.iter().chain(link_findings.iter().map(|(_, finding)| finding));
            prop_assert!(findings.all(|finding| finding.span.end as usize <= ast.tokens.len()));
            prop_assert!(ast.errors.is_empty() || !analysis.findings.is_empty());
        }
    }
}
