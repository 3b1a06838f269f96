//! The exit code of `check`, its lint levels, and the files that it skips.

mod common;

use common::{CommandOutput, create_temp_directory, render_image, run_shadebox};
use serde_json::Value;
use tempfile::TempDir;

const VALID_SHADER: &str = "#version 330 compatibility\nvoid main() { gl_FragData[0] = vec4(1); }\n";
const UNSET_UNIFORM_SHADER: &str =
    "#version 330 compatibility\nuniform float gain;\nvoid main() { gl_FragData[0] = vec4(gain); }";

/// Creates a pack with a valid `final.fsh`, and `files` below `shaders`.
fn create_pack(files: &[(&str, &str)]) -> TempDir {
    let paths: Vec<_> = [("final.fsh", VALID_SHADER)]
        .iter()
        .chain(files)
        .map(|(path, text)| (format!("shaders/{path}"), *text))
        .collect();
    create_temp_directory(&paths.iter().map(|(path, text)| (path.as_str(), *text)).collect::<Vec<_>>())
}

#[track_caller]
fn run_check(pack: &TempDir, flags: &str, expected_code: i32) -> CommandOutput {
    let run = run_shadebox(pack.path(), &Vec::from_iter(["check", "."].into_iter().chain(flags.split_whitespace())));
    assert_eq!(run.exit_code, Some(expected_code), "{flags}:\n{}{}", run.stdout, run.stderr);
    run
}

#[test]
fn errors_that_iris_rejects_fail_check_but_still_render_and_can_be_allowed() {
    let insert_line = |line: &str| VALID_SHADER.replace("void main", &format!("{line}\nvoid main"));
    let features = "iris.features.required = CUSTOM_IMAGES\n";
    for (code, file, text) in [
        ("missing-version", "final.fsh", VALID_SHADER.replace("#version 330 compatibility", "")),
        ("encoding", "final.fsh", format!("\u{feff}{VALID_SHADER}")),
        ("iris-include", "final.fsh", insert_line("#if 0\n#include \"/absent.glsl\"\n#endif")),
        ("undeclared-name", "final.fsh", VALID_SHADER.replace("vec4(1)", "vec4(alphaTestRef)")),
        ("unreachable-error", "final.fsh", insert_line("float unused = absent;")),
        ("reserved-name", "final.fsh", insert_line("float iris_gain = 1.0;")),
        ("newer-function", "final.fsh", VALID_SHADER.replace("vec4(1)", "vec4(fma(1.0, 1.0, 1.0))")),
        ("not-constant", "final.fsh", insert_line("uniform float far;\nconst float range = far;")),
        ("draw-buffer-syntax", "composite.fsh", insert_line("/* DRAWBUFFERS:0N */")),
        ("key-syntax", "shaders.properties", "blend.composite = ONE ZERO".to_owned()),
        ("key-syntax", "shaders.properties", "blend.composite = ONE ZERO ONE ZER0".to_owned()),
        ("key-syntax", "shaders.properties", format!("{features}image.a = b RED  R8 BYTE true false 4 4")),
    ] {
        let pack = create_pack(&[(file, &text)]);
        assert!(run_check(&pack, "", 1).stderr.contains(&format!("error[{code}]")), "{code}");
        run_check(&pack, &format!("--allow {code}"), 0);
        // OptiFine gives unreachable code to the driver too.
        run_check(&pack, "--loader optifine", i32::from(code == "unreachable-error"));
        render_image(pack.path(), &[".", "--size", "8x8", "--distance", "1"]).unwrap();
    }
}

#[test]
fn an_include_with_no_space_before_its_quote_loads_in_iris() {
    let pack = create_pack(&[("final.fsh", "#include\"/body.glsl\""), ("body.glsl", VALID_SHADER)]);
    assert!(run_check(&pack, "", 0).stdout.contains("all fine"));
}

#[test]
fn a_compile_error_cannot_be_allowed() {
    run_check(&create_pack(&[("final.fsh", &VALID_SHADER.replace("vec4(1)", "absent"))]), "--allow compile", 1);
}

#[test]
fn denied_warnings_fail_and_the_command_line_overrides_the_manifest() {
    let pack = create_pack(&[("final.fsh", UNSET_UNIFORM_SHADER)]);
    for (lints, flags, expected_code) in [
        ("", "", 0),
        ("", "--deny unset-uniform", 1),
        ("", "--deny unknown-key", 0),
        ("", "--deny warnings", 1),
        ("", "--deny warnings --allow unset-uniform", 0),
        ("", "--deny unset-unifrom", 2),
        ("deny = ['unset-uniform']", "", 1),
        ("deny = ['warnings']", "", 1),
        ("deny = ['unset-uniform']", "--allow unset-uniform", 0),
        ("allow = ['unset-uniform']", "--deny unset-uniform", 1),
        ("allow = ['unset-uniform']", "--deny warnings", 0),
    ] {
        std::fs::write(pack.path().join("shadebox.toml"), format!("[lints]\n{lints}")).unwrap();
        run_check(&pack, flags, expected_code);
    }
}

#[test]
fn each_skipped_stage_file_is_reported_with_its_reason() {
    let pack = create_pack(&[
        ("composit1.fsh", VALID_SHADER),
        ("composite2.vsh", VALID_SHADER),
        ("composite3_b.csh", VALID_SHADER),
        ("composite4.FSH", VALID_SHADER),
        ("deferred.fsh", "#include \"/program/deferred.fsh\""),
        ("program/deferred.fsh", VALID_SHADER),
        ("prepare.fsh", VALID_SHADER),
        ("dh_water.fsh", VALID_SHADER),
        ("world7/final.fsh", VALID_SHADER),
        ("shaders.properties", "program.prepare.enabled = false"),
    ]);
    let report: Value = serde_json::from_str(&run_check(&pack, "--format json", 0).stdout).unwrap();
    let skipped: Vec<_> = report["skipped"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| format!("{} {}", entry["file"], entry["reason"]).replace('"', ""))
        .collect();
    let expected = [
        "shaders/composit1.fsh no-program",
        "shaders/composite2.vsh no-program",
        "shaders/composite3_b.csh no-program",
        "shaders/composite4.FSH no-program",
        "shaders/dh_water.fsh unsupported",
        "shaders/prepare.fsh disabled",
        "shaders/world7/final.fsh other-directory",
    ];
    assert_eq!(skipped, expected);

    let run = run_check(&pack, "", 0);
    for text in ["did you mean `composite1`?", "there is no `composite2.fsh`", "first missing letter", "lower case"] {
        assert!(run.stderr.contains(text), "{text}: {}", run.stderr);
    }
    assert!(run.stdout.contains("dh_water.fsh") && run.stdout.contains("7 unread files"), "{}", run.stdout);
}

#[test]
fn summary_is_not_clean_if_a_file_is_skipped() {
    let summary = run_check(&create_pack(&[("dh_terrain.fsh", "broken")]), "", 0).stdout;
    assert!(summary.contains("dh_terrain.fsh") && !summary.contains("all fine"), "{summary}");
}

#[test]
fn render_reports_a_gl_error_and_draws_the_rest_of_the_frame() {
    let compute = "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}";
    let properties = "iris.features.required = SSBO\nbufferObject.0 = 16\nindirect.composite = 0 8";
    let pack = create_pack(&[("composite.csh", compute), ("shaders.properties", properties)]);
    let run = run_shadebox(pack.path(), &["render", ".", "--size", "8x8", "--distance", "1", "-o", "out.png"]);
    assert_eq!((run.exit_code, run.stderr.matches("warning[gl-error]").count()), (Some(0), 1), "{}", run.stderr);
    let image = shadebox::Image::from_png(&std::fs::read(pack.path().join("out.png")).unwrap()).unwrap();
    assert_eq!(image.pixel(0, 0), [255; 4]);
}
