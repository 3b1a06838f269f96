use proptest::prelude::*;

use super::emit::log;
use super::testing::{analyze_files, translate_files};
use super::*;
use crate::base::diagnostic::Severity;
use crate::base::testing::create_seeded_config;

fn translate_stage(extension: &str, text: &str) -> Translated {
    translate_files(&[(&format!("a.{extension}"), text)])
}

fn translate_fragment(text: &str) -> String {
    translate_stage("fsh", text).shaders.remove(0).text
}

#[track_caller]
fn assert_contains_all(text: &str, expected_parts: &[&str]) {
    for expected in expected_parts {
        assert!(text.contains(expected), "`{expected}` is not in {text}");
    }
}

#[test]
fn only_what_main_reaches_is_kept() {
    let text = translate_fragment(
        "#version 330\nuniform float used, unused, hidden;\nstruct S { float unused; };\nfloat dead() { return unused; }\n\
         float live() { S s; return used + s.unused; }\nout float o;\nvoid main() { float dead = live(), hidden; o = dead + hidden; }",
    );
    assert_contains_all(&text, &["uniform float used;", "float live()"]);
    assert_eq!(text.matches("uniform").count(), 1, "{text}");
    assert!(!text.contains("dead()"), "{text}");
}

#[test]
fn variables_start_at_zero() {
    let text = translate_fragment(
        "#version 330\nconst int N = 1 + 1;\nstruct S { int a[N]; };\nlowp vec2 g;\n\
         void main() { vec3 a, b = vec3(1, 2, g.x), c; highp float h; S s; for (int i; i < 2; i++) {} { struct S { int b; }; S t; } }",
    );
    let expected =
        ["g = vec2(0);", "vec3 a = vec3(0), b = vec3(1, 2, g.x), c = vec3(0);", "h = float(0);", "int i = int(0);"];
    assert_contains_all(&text, &expected);
    assert_contains_all(&text, &["S(int[](int(0), int(0)))", "S s = sb_zero_S;", "S t;"]);
}

#[test]
fn a_local_that_hides_a_shared_variable_is_not_spilled() {
    let text = "#version 430\nlayout(local_size_x = 1) in;\nshared float tile;\nvoid main() { tile = 1.0; { float a, tile; a = tile; } }";
    assert_contains_all(
        &translate_stage("csh", text).spilled.unwrap().text,
        &["sb_slices[sb_groupIndex].tile = 1.0;", "a = tile;"],
    );
}

#[test]
fn keywords_of_450_are_renamed_only_as_names() {
    let text = translate_fragment(
        "#version 120\nstruct input { float flat; };\nflat varying float sample;\nvoid main() { input buffer; gl_FragDepth = buffer.flat + sample; }",
    );
    assert_contains_all(&text, &["flat in float sb_sample;", "sb_input sb_buffer", "sb_buffer.sb_flat + sb_sample"]);
}

#[test]
fn a_call_is_renamed_only_if_it_is_of_the_built_in_function() {
    let text = translate_fragment(
        "#version 120\nuniform sampler2D s;\nvec4 texture2D(float x) { return texture2D(s, vec2(x)); }\n\
         void main() { gl_FragColor = texture2D(0.5); }",
    );
    assert_contains_all(&text, &["return texture(s, vec2(x));", "= texture2D(0.5);"]);
}

#[test]
fn code_that_does_not_parse_reaches_the_driver() {
    let text = translate_fragment(
        "#version 450\nuniform float u;\nunknownEXT in float x;\nvoid main() { futureNV { gl_FragDepth = u; } }",
    );
    assert_contains_all(&text, &["uniform float u;", "unknownEXT in float x;", "futureNV {"]);
}

#[test]
fn a_line_within_a_statement_is_found_through_its_includes() {
    let translated = translate_files(&[
        ("a.fsh", "#version 330\n\n#include \"/lib/b.glsl\"\nvoid main() { f(); }"),
        ("lib/b.glsl", "#include \"c.glsl\""),
        ("lib/c.glsl", "/* one\ntwo */\nfloat f() {\n  return 1.0 +\n    oops;\n}"),
    ]);
    let exact = translated.shaders[0].with_source_line_breaks();
    let log = format!("0:{}(2): error: `oops' undeclared", exact.find_line("oops").unwrap());
    let [error] = &log::parse_compile_log(&exact, &log, Severity::Error)[..] else { panic!("expected one error") };
    assert_eq!(error.to_string(), "shaders/lib/c.glsl:5: error[compile]: `oops' undeclared");
    let chain: Vec<_> = error.included_from.iter().map(ToString::to_string).collect();
    assert_eq!(chain, ["shaders/lib/b.glsl:1", "shaders/a.fsh:3"]);
}

#[test]
fn outputs_keep_their_locations_however_they_are_written() {
    let text = translate_fragment(
        "#version 420\nlayout(depth_less) out float gl_FragDepth;\nlayout(Location = 1) out vec4 b;\nout vec4 a;\n\
         void main() { a = b = vec4(gl_FragDepth = 0.0); }",
    );
    assert_eq!(text.to_lowercase().matches("location").count(), 2, "{text}");
    assert_contains_all(&text, &["layout(location = 0) out vec4 a;"]);
}

#[test]
fn deep_nesting_is_rejected_within_a_worker_thread_s_stack() {
    let repetitions = [
        ("1 || 1 ^^ 1 && 1 | 1 ^ 1 & 1 == 1 < 1 << 1 + 1 * -f(", ")"),
        ("{", "}"),
        ("if (true) ", ""),
        ("struct {", "} s;"),
    ];
    for (open, close) in repetitions {
        let create_text =
            |depth| format!("#version 450\nvoid main() {{ {} x {}; }}", open.repeat(depth), close.repeat(depth));
        assert!(translate_stage("fsh", &create_text(150)).diagnostics.is_empty(), "{open}");
        assert!(translate_stage("fsh", &create_text(10_000)).diagnostics[0].message.contains("nest deeper"), "{open}");
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n#if ", "\n#ifdef ", "\n#else\n", "\n#elif ", "\n#endif\n", "\n#define ", "\n#undef ", "\n#include ",
    "\n#version ", "\n#extension ", "\"a.vsh\"", "\"", "A", "F", "F(x)", "x", "defined", "##", "#", "...", "(", ")", "{", "}",
    "[", "]", ",", ";", "=", "?", ".", "1", "0.5", "330", "/*", "*/", "//", "\\", " ", "é", "\u{fffd}", "DRAWBUFFERS:",
    "const ", "in ", "out ", "varying ", "shared ", "struct ", "layout(location = 0) ", "vec4 ", "void main()", "for",
    "gl_FragData", "gl_TessLevelOuter", "textureOffset", "texture", "gl_in", "void main() {", "vec4 x", "while (",
];

fn generate_text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn any_text_gives_a_shader_for_each_stage_or_an_error(texts in prop::array::uniform4(generate_text())) {
        let files: Vec<_> = ["a.vsh", "a.tcs", "a.gsh", "a.fsh"].into_iter().zip(texts.iter().map(String::as_str)).collect();
        for files in [&files[..], &[("a.csh", &texts[0])]] {
            let options = TranslateOptions { tests_alpha: true, widens_lines: true };
            let translated = translate(&analyze_files(files, ProgramUse::OtherGeometry), options);
            let has_error = translated.diagnostics.iter().any(|diagnostic| diagnostic.is_error());
            prop_assert_eq!(translated.shaders.len(), if has_error { 0 } else { files.len() });
            for shader in translated.shaders {
                let remove_whitespace = |text: &str| text.split_whitespace().collect::<String>();
                prop_assert_eq!(remove_whitespace(&shader.with_source_line_breaks().text), remove_whitespace(&shader.text));
            }
        }
    }

    #[test]
    fn comments_and_spacing_never_change_the_text(
        gaps in prop::collection::vec(prop::sample::select(&[" ", "\r\n", "\t \n", " /* c\n */ ", " // c\n", " \\\n"][..]), 40),
    ) {
        let code = "varying vec2 uv ; void main ( ) { float a = - uv . x - - 1.0 ; gl_FragColor = vec4 ( a ++ + 2.0 ) ; }";
        let spaced: String = code.split(' ').zip(gaps).flat_map(|(token, gap)| [token, gap]).collect();
        prop_assert_eq!(translate_fragment(&format!("#version 120\n{spaced}")), translate_fragment(&format!("#version 120\n{code}")));
    }

    #[test]
    fn a_log_s_line_survives_any_message(line in 1u32..100_000, text in "[!-~][ -~]{0,40}") {
        prop_assert_eq!(log::parse_messages(&format!("0:{line}(1): error: {text}")).next().unwrap().line, Some(line));
    }
}
