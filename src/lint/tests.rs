//! In each fixture, `//~ code` marks a line that must get that lint. No other line may get a lint.

use super::*;
use crate::base::vfs::FileTree;
use crate::pack::{Environment, OptionValues, Pack};

/// Iterates over the paths and contents of the files in `fixture`, each of which starts at a line `--- path`.
fn iter_fixture_files(fixture: &str) -> impl Iterator<Item = (&str, &str)> {
    fixture.split("--- ").skip(1).map(|file| file.split_once('\n').unwrap())
}

fn lint_fixture(fixture: &str, loader: Loader) -> Vec<Diagnostic> {
    let strip_markers =
        |text: &str| text.lines().map(|line| line.split("//~").next().unwrap().to_owned() + "\n").collect::<String>();
    let files = iter_fixture_files(fixture).map(|(path, text)| (format!("shaders/{path}"), strip_markers(text)));
    lint_files(FileTree::in_memory(files), loader)
}

fn lint_files(files: FileTree, loader: Loader) -> Vec<Diagnostic> {
    let pack = Pack::load(files, Environment { loader, ..Environment::default() }, &[]).unwrap();
    let configured = pack.configure(OptionValues::new());
    let build_plan = |dimension| LintedPlan::new(&configured, dimension, &[]);
    let plans: Vec<_> = pack.list_distinct_dimensions(None).into_iter().map(build_plan).collect();
    check_pack(&configured, &plans)
}

/// Asserts that the lints of `fixture` under Iris match its markers, and returns them.
#[track_caller]
fn assert_lints(fixture: &str) -> Vec<Diagnostic> {
    let mut expected = Vec::new();
    for (path, text) in iter_fixture_files(fixture) {
        for (line_number, line) in (1..).zip(text.lines()) {
            let codes = line.split("//~").skip(1);
            expected.extend(codes.map(|code| format!("shaders/{path}:{line_number} {}", code.trim())));
        }
    }
    let diagnostics = lint_fixture(fixture, Loader::Iris);
    let mut actual: Vec<_> =
        diagnostics.iter().map(|lint| format!("{} {}", lint.place.as_ref().unwrap(), lint.code.unwrap())).collect();
    actual.sort();
    expected.sort();
    assert_eq!(actual, expected, "{:#?}", diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>());
    diagnostics
}

fn collect_help(diagnostics: &[Diagnostic]) -> Vec<&str> {
    diagnostics.iter().filter_map(|diagnostic| diagnostic.help.as_deref()).collect()
}

#[test]
fn reports_unset_uniforms() {
    let diagnostics = assert_lints(
        "--- final.fsh
        #version 420 compatibility
        uniform float frameTimeCountr; //~ unset-uniform
        uniform sampler2D colrtex0; //~ unset-uniform
        layout(r8) uniform image2D scratch; //~ unset-uniform
        uniform float custom, unused, hidden, preset = 1.0, dhFarPlane;
        uniform sampler2D tex, lut;
        void main() {
            float hidden = frameTimeCountr + custom + preset + dhFarPlane;
            gl_FragColor = texture(colrtex0, vec2(hidden)) + texture(tex, vec2(0))
                + texture(lut, vec2(0)) + imageLoad(scratch, ivec2(0));
        }
        --- shaders.properties
        uniform.float.custom = 1
        customTexture.lut = minecraft:textures/atlas/blocks.png",
    );
    assert_eq!(collect_help(&diagnostics), ["did you mean `frameTimeCounter`?", "did you mean `colortex0`?"]);
}

#[test]
fn reports_uniforms_with_the_wrong_type_or_loader() {
    assert_lints(
        "--- final.fsh
        #version 330 compatibility
        uniform float worldTime; //~ uniform-type
        uniform vec2 custom; //~ uniform-type
        uniform sampler3D noisetex; //~ uniform-type
        uniform usampler2D colortex0; //~ uniform-type
        uniform int bossBattle; //~ other-loader
        uniform bool isEyeInWater;
        void main() { worldTime; custom; noisetex; colortex0; bossBattle; isEyeInWater; }
        --- shaders.properties
        uniform.float.custom = 1",
    );
}

#[test]
fn reports_mismatched_outputs_and_unwritten_buffers() {
    assert_lints(
        "--- composite.fsh
        #version 120
        /* DRAWBUFFERS:01 */
        void main() {
            gl_FragData[0] = gl_FragData[1] = vec4(0);
            gl_FragData[2] = vec4(0); //~ output-without-buffer
        }
        --- composite1.fsh
        #version 330
        uniform sampler2D colortex1, colortex6;
        uniform sampler2D gaux2; //~ unwritten-buffer
        /* RENDERTARGETS: 0,3 */ //~ buffer-without-output
        layout(location = 0) out vec4 a;
        layout(location = 1) out vec4 b;
        void main() { a = texture(colortex1, vec2(0)) + texture(gaux2, vec2(0)) + texture(colortex6, vec2(0)); }
        --- world1/composite.csh
        #version 430
        const ivec3 workGroups = ivec3(70000, 1, 1); //~ large-dispatch
        layout(local_size_x = 1) in; writeonly uniform image2D colorimg6;
        void main() { imageStore(colorimg6, ivec2(0), vec4(0)); }",
    );
}

#[test]
fn reports_conflicting_and_unparsable_directives() {
    assert_lints(
        "--- composite.fsh
        #version 120
        const float sunPathRotation = 30;
        const int shadowMapResolution = 512; //~ conflicting-directive
        const bool gcolorClear = false; //~ conflicting-directive
        const bool colortex0MipmapEnabled = true;
        /* DRAWBUFFERS:0 */
        /* RENDERTARGETS: 0, 12 */ //~ draw-buffer-syntax
        void main() {}
        --- composite1.fsh
        #version 120
        const float sunPathRotation = 30.0f;
        const int shadowMapResolution = 1024;
        const bool colortex0Clear = true;
        const bool colortex0MipmapEnabled = false;
        /* DRAWBUFFERS:3 */ //~ conflicting-directive
        /* RENDERTARGETS: 1,1 */ //~ conflicting-directive
        void main() {}",
    );
}

#[test]
fn reports_unknown_options_and_conflicting_defaults() {
    let diagnostics = assert_lints(
        "--- final.fsh
        #version 120
        #define BLOOM
        #define UNTESTED
        #define STEPS 4 // [4 8]
        #define STEPS 8 // [4 8] //~ option-defaults
        #define PRIVATE
        //#define PRIVATE
        #ifdef PRIVATE
        #endif
        #ifdef BLOOM
        #endif
        void main() {}
        --- dh_water.fsh
        #define FAR 1 // [1 2]
        --- shaders.properties
        screen = BLOOM FAR STEPS <empty> [SKY] * \\
            BLOM //~ unknown-option
        screen.SKY = [SKI] //~ unknown-option
        screen.SKY.columns = 1
        profile.LOW = !BLOM !UNTESTED !program.composite FAR=2 //~ unknown-option
        program.final.enabled = BLOOM || MISSING && true //~ unknown-option",
    );
    let expected = ["did you mean `BLOOM`?", "did you mean `SKY`?"];
    assert!(collect_help(&diagnostics).starts_with(&expected), "{diagnostics:?}");
}

#[test]
fn reports_unknown_keys_and_nonportable_values() {
    let diagnostics = assert_lints(
        "--- final.fsh
        #version 120
        void main() {}
        --- shaders.properties
        shadow.enable = false //~ unknown-key
        blend.gbufers_water = off //~ unknown-key
        blnd.composite = off //~ unknown-key
        program.world0/composite3_b.enabled = false
        flip.deferred_pre.colortex1 = true
        blend.composite = ONE ONE //~ key-syntax
        sliders = A\tB //~ key-syntax
        sun = False //~ key-syntax
        uniform.int.half = worldTime / 2 //~ key-syntax
        uniform.int.floored = floor(worldTime / 2)
        uniform.float.long = 1 + \\//~ key-syntax
        # and then
        2",
    );
    let expected = ["shadow.enabled", "gbuffers_water", "blend.composite"].map(|key| format!("did you mean `{key}`?"));
    assert_eq!(collect_help(&diagnostics)[..3], expected);
}

#[test]
fn reports_includes_that_iris_rejects() {
    assert_lints(
        "--- final.fsh
        #version 120
        #if 0
        #include \"missing.glsl\"//~ iris-include
        #endif
        #include \"a.glsl\" // why //~ iris-include
        #include \"/../shaders/a.glsl\"//~ iris-include
        # include \"a.glsl\"//~ iris-include
        #include \"/lib/../a.glsl\"
        void main() {}
        --- a.glsl
        #ifdef NEVER
        #include \"final.fsh\"//~ iris-include
        #endif",
    );
}

#[test]
fn reports_encodings_that_iris_rejects() {
    for (bytes, line) in [
        (&b"\xef\xbb\xbf#version 120\nvoid main() {}"[..], 1),
        (b"#version 120\r\n// caf\xe9\r\nvoid main() {}", 2),
        ("#version 120\n/*\u{a0}*/\nvoid\u{a0}main() {}".as_bytes(), 3),
    ] {
        let diagnostics = lint_files(FileTree::in_memory([("shaders/final.fsh", bytes)]), Loader::Iris);
        let actual: Vec<_> = diagnostics.iter().map(|lint| (lint.code, lint.place.as_ref().unwrap().line)).collect();
        assert_eq!(actual, [(Some(Code::Encoding), line)]);
    }
}

#[test]
fn reports_identifiers_that_iris_does_not_declare() {
    assert_lints(
        "--- gbuffers_terrain.vsh
        #version 120
        float uncalled() { return undeclared; } //~ unused-function-error
        float callee(float a) { float b = a, c[2]; return b + c.length() + pow(a, b) + missing; } //~ unreachable-error
        float caller() { return callee(1.0); }
        void main() {
            gl_Position = projectionMatrix * gl_Vertex; //~ undeclared-name
            gl_Position.x += mc_Entity.x + entityId; //~ undeclared-name //~ undeclared-name
            gl_TexCoord[0] = gl_MultiTexCoord0; //~ legacy-name
        }
        --- gbuffers_terrain.fsh
        #version 120
        uniform sampler2D texture;
        void main() {
            vec4 sample = texture2D(gtexture, vec2(0)), buffer = sample;
            vec4 filter = texture2DOffset(texture, vec2(0), ivec2(1)); //~ reserved-name //~ legacy-name
            for (int i = 0; i < 1; i++) gl_FragData[i] = filter; //~ legacy-name
            float iris_x = fma(1.0, 2.0, 3.0); //~ reserved-name //~ newer-function
        }
        --- final.gsh
        #version 150
        #extension GL_ARB_geometry_shader4 : require //~ legacy-name
        void main() {} //~ legacy-name
        --- final.vsh
        #version 330
        void main() { gl_Position = ftransform(); } //~ legacy-name
        --- final.fsh
        #version 330
        #extension GL_ARB_texture_gather : enable
        uniform sampler2D colortex0;
        void main() { gl_FragColor = texture2D(colortex0, vec2(0)) + textureGather(colortex0, vec2(0)); }",
    );
}

const WORKAROUND_FIXTURE: &str = "--- composite.vsh
    #version 450
    layout(location = 0) out vec2 uv;
    void main() { uv = vec2(0); }
    --- composite.fsh
    #version 450
    in vec2 uv; //~ varying-mismatch
    uniform float far;
    uniform sampler2DShadow shadowtex0; //~ shadow-sampler
    uniform sampler2D colortex0;
    const float doubled = far * 2.0; //~ not-constant
    /* RENDERTARGETS: 0,1 */
    out vec4 a; //~ output-location
    out vec4 b;
    void main() {
        const ivec2 step = ivec2(1, 0);
        a = textureOffset(colortex0, uv, -step.yx) * texture(shadowtex0, vec3(doubled));
        b = textureLodOffset(colortex0, uv, 0.0, ivec2(uv)); //~ not-constant
    }";

#[test]
fn reports_workarounds_that_iris_does_not_apply() {
    assert_lints(WORKAROUND_FIXTURE);
    assert_eq!(lint_fixture(WORKAROUND_FIXTURE, Loader::Optifine), []);
}

#[test]
fn reports_buffers_that_need_an_unlisted_feature() {
    assert_lints(
        "--- shadow.fsh
        #version 120
        /* DRAWBUFFERS:2 */
        void main() { gl_FragColor = vec4(1); }
        --- final.fsh
        #version 120
        uniform sampler2D shadowcolor2; //~ unlisted-feature
        void main() { gl_FragColor = texture2D(shadowcolor2, vec2(0)); }",
    );
}

#[test]
fn reports_only_definite_reads_before_initialization() {
    assert_lints(
        "--- final.fsh
        #version 330 compatibility
        float never, elsewhere;
        void set(out float x) { x = elsewhere = 1.0; }
        void main() {
            float sum, peak, passed, last, chained, other;
            vec2 part;
            set(passed);
            part.x = chained = passed + elsewhere;
            for (int i = 0; i < 2; i++) {
                if (i > 0) part.y = last;
                last = part.x;
                sum += chained; //~ uninitialized
            }
            peak = max(peak, 1.0); //~ uninitialized
            { float other = 1.0; sum = other; }
            gl_FragColor = vec4(never); //~ uninitialized
        }",
    );
}
