//! In each case, `«code text»` marks source text that must get a diagnostic with that code. No other text may get one.

use itertools::Itertools;
use regex::Regex;

use super::lint_program;
use crate::base::diagnostic::Diagnostic;
use crate::glsl::ProgramUse;
use crate::glsl::testing::analyze_files;

const VERTEX: &str = "#version 330\nvoid main() {}";

#[track_caller]
fn assert_marked(program_use: ProgramUse, files: &[(&str, &str)]) -> Vec<Diagnostic> {
    let marker = Regex::new(r"«(\S+) ([^»]*)»").unwrap();
    let texts = files.iter().map(|(_, text)| marker.replace_all(text, "$2")).collect_vec();
    let plain_files = files.iter().zip(&texts).map(|((path, _), text)| (*path, &**text)).collect_vec();
    let diagnostics = lint_program(&analyze_files(&plain_files, program_use)).diagnostics;
    let describe = |diagnostic: &Diagnostic| {
        let place = diagnostic.place.as_ref().unwrap();
        let text: String =
            place.excerpt.chars().take(place.end_column as usize - 1).skip(place.column as usize - 1).collect();
        format!("«{} {text}»", diagnostic.code.unwrap())
    };
    let expected =
        files.iter().flat_map(|(_, text)| marker.find_iter(text)).map(|found| found.as_str()).sorted().collect_vec();
    assert_eq!(diagnostics.iter().map(describe).sorted().collect_vec(), expected, "{files:?}\n{diagnostics:#?}");
    diagnostics
}

#[track_caller]
fn assert_fragment(code: &str) -> Vec<Diagnostic> {
    assert_marked(
        ProgramUse::Screen,
        &[("a.vsh", VERTEX), ("a.fsh", &format!("#version 330 compatibility\nuniform int u;\n{code}"))],
    )
}

#[test]
fn the_code_of_an_error_depends_on_who_compiles_it() {
    let diagnostics = assert_fragment(
        "float a = «unreachable-error true», b = «compile false»;
        float kept() { return «unreachable-error y»; }
        float removed() { return «unused-function-error x» + kept(); }
        void main() { b; }",
    );
    assert_eq!(diagnostics.iter().filter(|diagnostic| !diagnostic.is_error()).count(), 1);
    assert_fragment("void removed() { 1 +«unreachable-error ;» } void main() {}");
}

#[test]
fn help_names_the_fix() {
    for (code, expected_help) in [
        ("void main() { «compile far»; }", "add `uniform float far;`"),
        ("void main() { «compile depthtex1»; }", "add `uniform sampler2D depthtex1;`"),
        ("const int colortex0Format = «unreachable-error RGB16»; void main() {}", "in a block comment"),
        ("void main() { «undeclared-name projectionMatrix»; }", "add `uniform mat4 projectionMatrix;`"),
        ("void main() { float a[1] = «newer-feature {1.0}»; }", "this needs `#version 420`"),
        ("uniform sampler2D s; void main() { «legacy-name texture2DLodEXT»(s, vec2(0), 0.0); }", "call `textureLod`"),
        ("#extension «compile GL_ARB_gpu_shader5 enable»\nvoid main() {}", ""),
    ] {
        let help = assert_fragment(code).remove(0).help.unwrap_or_default();
        assert!(help.contains(expected_help), "{code}: {help}");
    }
}

#[test]
fn each_transformer_provides_its_own_names() {
    for (program_use, version, statements) in [
        (ProgramUse::Screen, "120", "ftransform(); gl_TextureMatrix[7]; «legacy-name gl_ModelViewMatrixInverse»;"),
        (ProgramUse::Screen, "330", "«legacy-name gl_Vertex»; projectionMatrix; «undeclared-name vaPosition»;"),
        (ProgramUse::Terrain, "120", "at_tangent; «undeclared-name entityId»; «legacy-name gl_TextureMatrix»[2];"),
        (ProgramUse::Terrain, "330", "vaPosition; «undeclared-name chunkOffset»; «legacy-name gl_Color»;"),
        (
            ProgramUse::OtherGeometry,
            "330",
            "gl_Vertex; chunkOffset; entityId; gl_TextureMatrix[2]; «legacy-name ftransform»();",
        ),
        (ProgramUse::Lines, "120", "«legacy-name gl_ModelViewProjectionMatrix»; vaNormal;"),
        (ProgramUse::DistantHorizons, "120", "dhMaterialId; «undeclared-name mc_Entity»;"),
        (ProgramUse::Screen, "«missing-version 331»", ""),
    ] {
        assert_marked(program_use, &[("a.vsh", &format!("#version {version}\nvoid main() {{ {statements} }}"))]);
    }
}

#[test]
fn iris_s_repairs_are_not_errors() {
    assert_fragment(
        "uniform isampler2D texture;;
        int f(const int a) { const int b = a; return b + texture2D(texture, vec2(0)).x; }
        void main() { float sample = float(f(1)); gl_FragColor = vec4(sample); }",
    );
}

#[test]
fn reads_that_no_path_has_written_are_reported() {
    assert_fragment(
        "float early, late; out vec4 color;
        void prepare(out float a, out float b, inout float c) { «uninitialized a» += 1.0; b = early; c = «uninitialized late» + b; }
        void main() {
            float x, y, z, sum, previous, list[2];
            early = float(list.length());
            prepare(x, y, z);
            late = x + y + z;
            float branch;
            if (u > 0) branch = 1.0; else late = «uninitialized branch»;
            for (int i = 0; i < u; i++) { «uninitialized sum» += i > 0 ? previous : 0.0; previous = branch; }
            «uninitialized color».a *= 0.5;
        }",
    );
}

#[test]
fn functions_that_can_reach_their_end_are_reported() {
    for (body, can_reach_end) in [
        ("if (u > 0) return 1;", true),
        ("if (u > 0) return 1; else if (u < 0) return 2;", true),
        ("for (int i = 0; i < u; i++) return 1;", true),
        ("while (true) { if (u > 0) break; return 1; }", true),
        ("switch (u) { case 0: return 1; }", true),
        ("switch (u) { case 0: break; default: return 1; }", true),
        ("if (u > 0) return 1; else discard;", false),
        ("if (1 < 2) return 1;", false),
        ("for (;;) { switch (u) { default: break; } if (u > 0) return 1; }", false),
        ("do return 1; while (u > 0);", false),
        ("switch (u) { case 0: case 1: return 1; default: return 2; }", false),
    ] {
        let name = if can_reach_end { "«missing-return f»" } else { "f" };
        assert_fragment(&format!("int {name}() {{ {body} }} void main() {{ f(); }}"));
    }
}

#[test]
fn inputs_that_nothing_writes_are_reported() {
    let vertex = "#version 330\nout float written, unwritten;\nvoid main() { written = 1.0; }";
    let fragment = "#version 330\nin float «unwritten-varying writen», «unwritten-varying unwritten», written, unused;
        void main() { writen + unwritten + written; }";
    let diagnostics = assert_marked(ProgramUse::Screen, &[("a.vsh", vertex), ("a.fsh", fragment)]);
    assert_eq!(diagnostics[0].help.as_deref(), Some("did you mean `written`?"));
}

#[test]
fn minimum_limits_count_only_what_is_used() {
    let create_code = |name| format!("uniform sampler2D a[15], b, {name}; void main() {{ a[0]; b; USE; }}");
    assert_fragment(&create_code("c").replace("USE", ""));
    assert_fragment(&create_code("«minimum-limit c»").replace("USE", "c"));
    let compute = "#version 430\nlayout(local_size_x = 64, local_size_y = 32) in;
        struct S { vec4 a[2]; }; shared S «minimum-limit tile»[1025];\nvoid «minimum-limit main»() { tile[0]; }";
    assert_marked(ProgramUse::Compute, &[("a.csh", compute)]);
}
