//! End-to-end tests of the commands.

mod common;

use std::io::Write;
use std::path::Path;
use std::process::Command;

use common::{CommandOutput, create_temp_directory, render_image, run_shadebox};
use serde_json::{Value, json};
use shadebox::{Request, Studio};
use tempfile::TempDir;

const FINAL_SHADER: &str =
    "#version 330 compatibility\n#include \"/lib/color.glsl\"\nvoid main() { gl_FragColor = getColor(); }\n";
const COLOR_LIBRARY: &str =
    "#define RED 51 // [51 102 153 204]\nvec4 getColor() {\n    return vec4(RED, 0,\n        255, 0) / 255.0;\n}\n";
const SMALL_RENDER_FLAGS: [&str; 4] = ["--size", "8x8", "--distance", "1"];

/// Creates a directory that contains `pack`, which renders a solid color. `extra_files` are written to its `shaders`.
fn create_pack(extra_files: &[(&str, &str)]) -> TempDir {
    let base_files = [
        ("final.fsh", FINAL_SHADER),
        ("lib/color.glsl", COLOR_LIBRARY),
        ("shaders.properties", "profile.HIGH = RED=153"),
    ];
    let paths: Vec<_> =
        base_files.iter().chain(extra_files).map(|(path, text)| (format!("pack/shaders/{path}"), *text)).collect();
    create_temp_directory(&paths.iter().map(|(path, text)| (path.as_str(), *text)).collect::<Vec<_>>())
}

/// Runs `render` in `directory`, and returns the top left pixel.
fn render_pixel(directory: &Path, arguments: &[&str]) -> [u8; 4] {
    render_image(directory, &[arguments, &SMALL_RENDER_FLAGS].concat()).unwrap().pixel(0, 0)
}

/// Asserts that `render` exits with `exit_code`, prints one error that contains all `expected_texts`, and does not
/// modify the existing output file.
fn assert_render_fails(directory: &Path, arguments: &[&str], exit_code: i32, expected_texts: &[&str]) {
    std::fs::write(directory.join("out.png"), "old").unwrap();
    let run = run_shadebox(directory, &[&["render", "-o", "out.png"], arguments, &SMALL_RENDER_FLAGS].concat());
    assert_eq!(run.exit_code, Some(exit_code), "{}", run.stderr);
    assert_eq!(run.stderr.lines().filter(|line| line.starts_with("error")).count(), 1, "{}", run.stderr);
    for text in expected_texts {
        assert!(run.stderr.contains(text), "`{text}` is not in {}", run.stderr);
    }
    assert_eq!(std::fs::read(directory.join("out.png")).unwrap(), b"old");
}

fn parse_stdout(run: &CommandOutput) -> Value {
    serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}{}", run.stdout, run.stderr))
}

#[test]
fn pack_loads_from_its_root_shaders_directory_parent_directory_or_zip() {
    let directory = create_pack(&[]);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(directory.path().join("光影 pack.zip")).unwrap());
    for (path, text) in [("final.fsh", FINAL_SHADER), ("lib/color.glsl", COLOR_LIBRARY)] {
        zip.start_file(format!("Тень v1.0/shaders/{path}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    for pack in ["pack", "pack/shaders", ".", "光影 pack.zip"] {
        assert_eq!(render_pixel(directory.path(), &[pack]), [51, 0, 255, 255], "{pack}");
    }
}

#[test]
fn set_overrides_profile_which_overrides_settings_file() {
    let directory = create_pack(&[]);
    std::fs::write(directory.path().join("pack.txt"), "\u{feff}#Saved\r\nREMOVED=1\r\nRED=102\r\n").unwrap();
    assert_eq!(render_pixel(directory.path(), &["pack"])[0], 102);
    assert_eq!(render_pixel(directory.path(), &["pack", "--profile", "HIGH"])[0], 153);
    assert_eq!(render_pixel(directory.path(), &["pack", "--profile", "HIGH", "--set", "RED=204"])[0], 204);
    assert!(run_shadebox(directory.path(), &["expand", "pack", "final.fsh"]).stdout.contains("vec4(51, 0"));
}

#[test]
fn invalid_source_reports_one_error_with_its_location() {
    let undeclared = COLOR_LIBRARY.replace("255, 0", "255, alpha");
    for (text, [location, message]) in [
        ("\n#include \"missing.glsl\"", ["shaders/lib/color.glsl:2", "`missing.glsl`: there is no such file"]),
        ("#include \"/final.fsh\"", ["shaders/lib/color.glsl:1", "final.fsh → lib/color.glsl → final.fsh"]),
        ("#include \"../../../secret.glsl\"", ["shaders/lib/color.glsl:1", "outside the pack"]),
        (&undeclared, ["shaders/lib/color.glsl:4", "alpha"]),
    ] {
        let directory = create_pack(&[("lib/color.glsl", text)]);
        std::fs::write(directory.path().join("secret.glsl"), COLOR_LIBRARY).unwrap();
        assert_render_fails(directory.path(), &["pack"], 1, &[location, message, "included from shaders/final.fsh:2"]);
    }
}

#[test]
fn symlink_cannot_escape_the_pack() {
    let directory = create_pack(&[("lib/color.glsl", "#include \"link.glsl\"")]);
    std::fs::write(directory.path().join("secret.glsl"), COLOR_LIBRARY).unwrap();
    std::os::unix::fs::symlink("../../../secret.glsl", directory.path().join("pack/shaders/lib/link.glsl")).unwrap();
    assert_render_fails(directory.path(), &["pack"], 1, &["outside the pack"]);
}

#[test]
fn invalid_resource_reports_an_error_at_its_key() {
    let noise_shader =
        "#version 330\nuniform sampler2D noisetex;\nout vec4 c;\nvoid main() { c = texture(noisetex, vec2(0)); }";
    for (key, cause) in [
        ("texture.noise = lib/color.glsl", "not a valid PNG"),
        ("texture.noise = ../../secret.png", "outside the pack"),
        ("texture.noise = lib/color.glsl TEXTURE_2D R8 64 64 RED UNSIGNED_BYTE", "needs 4096"),
        ("iris.features.required = SSB0", "did you mean `SSBO`"),
        ("bufferObject.0 = 16", "needs the feature `SSBO`"),
        ("stencil.gbuffers_basic = EQAL 1", "`EQAL` is not one of"),
    ] {
        let directory = create_pack(&[("final.fsh", noise_shader), ("shaders.properties", &format!("\n{key}"))]);
        assert_render_fails(directory.path(), &["pack"], 1, &["shaders/shaders.properties:2", cause]);
    }
}

#[test]
fn unreadable_input_and_unknown_names_exit_with_2() {
    let directory = create_pack(&[]);
    std::fs::write(directory.path().join("broken.zip"), "PK\x03\x04 truncated").unwrap();
    std::fs::create_dir_all(directory.path().join("empty/shaders")).unwrap();
    for (arguments, expected_text) in [
        (&["broken.zip"][..], "cannot read `broken.zip`"),
        (&["empty"], "`empty` has no shader programs"),
        (&["solld"], "did you mean `solid`"),
        (&["pack", "--set", "REED=1"], "did you mean `RED`"),
        (&["pack", "--set", "RED=1 + 1"], "its values are: 51 102 153 204"),
        (&["pack", "--profile", "hihg"], "did you mean `HIGH`"),
        (&["pack", "--buffer", "colortex9"], "available buffers: colortex0"),
        (&["pack", "--buffer", "colortex0", "--after", "finale"], "did you mean `final`"),
    ] {
        assert_render_fails(directory.path(), arguments, 2, &[expected_text]);
    }
}

#[test]
fn without_gl_only_rendering_fails_with_install_help() {
    let directory = create_pack(&[]);
    let run_without_gl = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadebox"));
        common::run_command(
            command.current_dir(directory.path()).args(arguments).env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"),
        )
    };
    let render_run = run_without_gl(&["render", "pack", "-o", "out.png"]);
    assert_eq!(render_run.exit_code, Some(3), "{}", render_run.stderr);
    assert!(render_run.stderr.contains("libgl1-mesa-dri"), "{}", render_run.stderr);
    assert_eq!(
        [run_without_gl(&["expand", "pack"]).exit_code, run_without_gl(&["inspect", "pack"]).exit_code],
        [Some(0); 2]
    );
    let version = run_without_gl(&["--version"]);
    assert!(version.exit_code == Some(0) && version.stdout.contains("\nno OpenGL 4.5: "), "{}", version.stdout);
}

#[test]
fn library_and_command_render_identical_images() {
    let mut studio = Studio::open().unwrap();
    let mut request = Request { pack: "portal".into(), ..Request::default() };
    for camera in ["1,2,5,170,10", "-1,2,-5,-10,10"] {
        request.scene.camera = camera.parse().ok();
        let library_png = studio.render(&request, 32, 24).unwrap().image.to_opaque_png();
        let command_image = render_image(Path::new("."), &["portal", "--size", "32x24", "--camera", camera]).unwrap();
        assert!(library_png == command_image.to_opaque_png(), "camera {camera}");
        assert!(matches!(studio.render(&request, 0, 24), Err(shadebox::Error::Input(_))));
    }
}

#[test]
fn version_includes_the_driver() {
    let device = shadebox::gl::Device::open(1).unwrap();
    let stdout = run_shadebox(Path::new("."), &["--version"]).stdout;
    let (version, driver) = stdout.split_once('\n').unwrap();
    assert_eq!(version, concat!("shadebox ", env!("CARGO_PKG_VERSION")));
    assert!(driver.contains(&device.driver().renderer) && driver.contains(&device.driver().version), "{driver}");
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let script = run_shadebox(Path::new("."), &["completions", "bash"]).stdout;
    for (input, expected) in [("rend", "render"), ("render --buf", "--buffer"), ("check --loader op", "optifine")] {
        let run_completion =
            "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _shadebox shadebox ${COMP_WORDS[-1]} ${COMP_WORDS[-2]}";
        let bash_script = format!("{script}\nCOMP_WORDS=(shadebox {input}); {run_completion}; echo ${{COMPREPLY[@]}}");
        assert_eq!(common::run_command(Command::new("bash").args(["-c", &bash_script])).stdout.trim(), expected);
    }
}

#[test]
fn check_reports_a_shared_error_once_for_all_dimensions() {
    let invalid_library = COLOR_LIBRARY.replace("RED, 0", "RED, green");
    let directory = create_pack(&[
        ("lib/color.glsl", &invalid_library),
        ("world1/composite.fsh", FINAL_SHADER),
        ("world1/final.fsh", FINAL_SHADER),
    ]);
    let run = run_shadebox(directory.path(), &["check", "pack", "--format", "json"]);
    let report = parse_stdout(&run);
    assert_eq!((run.exit_code, &report["programs"]), (Some(1), &json!(3)));
    let [error] = &report["diagnostics"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        [&error["severity"], &error["file"], &error["line"]],
        [&json!("error"), &json!("shaders/lib/color.glsl"), &json!(3)]
    );
    assert_eq!(error["programs"], json!(["final", "world1/composite", "world1/final"]));
    let end_run = run_shadebox(directory.path(), &["check", "pack", "--format", "json", "--dimension", "end"]);
    assert_eq!(parse_stdout(&end_run)["programs"], 2);
}

#[test]
fn unsupported_subgroup_operations_report_one_error() {
    let text = "#version 450\n#extension GL_KHR_shader_subgroup_basic : enable\n\
        out vec4 c;\nvoid main() { c = vec4(subgroupElect()); }";
    let directory = create_pack(&[("composite.fsh", text), ("composite1.fsh", &format!("{text}\n"))]);
    let device = shadebox::gl::Device::open(1).unwrap();
    if device.driver().extensions.iter().any(|name| name == "GL_KHR_shader_subgroup") {
        assert_eq!(render_pixel(directory.path(), &["pack"])[0], 51);
    } else {
        assert_render_fails(directory.path(), &["pack"], 1, &["subgroup operations", "shaders/composite.fsh:4"]);
    }
}

#[test]
fn expand_writes_each_enabled_stage_and_never_overwrites_the_pack() {
    let properties = "program.world1/composite.enabled = false";
    let directory = create_pack(&[
        ("world1/composite.fsh", FINAL_SHADER),
        ("world1/final.fsh", FINAL_SHADER),
        ("shaders.properties", properties),
    ]);
    assert_eq!(run_shadebox(directory.path(), &["expand", "pack", "-o", "out"]).exit_code, Some(0));
    let read_file = |path: &str| std::fs::read_to_string(directory.path().join(path)).ok();
    assert_eq!(
        read_file("out/world1/final.fsh"),
        Some(run_shadebox(directory.path(), &["expand", "pack", "shaders/final.fsh"]).stdout)
    );
    assert!(read_file("out/final.fsh").unwrap().starts_with("#version 450 core\n"));
    assert_eq!(read_file("out/world1/composite.fsh"), None);
    assert_eq!(run_shadebox(directory.path(), &["expand", "pack", "-o", "pack/shaders"]).exit_code, Some(2));
    assert_eq!(read_file("pack/shaders/final.fsh").unwrap(), FINAL_SHADER);
}

#[test]
fn inspect_lists_passes_buffers_fallbacks_and_options() {
    let composite = "#version 120\n/* DRAWBUFFERS:3 */\nconst int colortex3Format = RG16F;\nuniform sampler2D gaux1;\n\
        void main() { gl_FragColor = texture2D(gaux1, vec2(0)); }";
    let directory = create_pack(&[("composite.fsh", composite), ("gbuffers_terrain.fsh", FINAL_SHADER)]);
    let summary =
        parse_stdout(&run_shadebox(directory.path(), &["inspect", "pack", "--format", "json", "--profile", "HIGH"]));
    for (key, row) in [
        ("passes", json!({"name": "composite", "draws": [], "reads": ["colortex4"], "writes": ["colortex3"]})),
        ("buffers", json!({"name": "colortex3", "format": "RG16F", "size": "W×H", "cleared": true, "mipmaps": false})),
        ("fallbacks", json!({"program": "gbuffers_water", "uses": "gbuffers_terrain"})),
        ("options", json!({"name": "RED", "value": "153", "default": "51", "values": ["51", "102", "153", "204"]})),
    ] {
        assert!(summary[key].as_array().unwrap().contains(&row), "{row} is not in {}", summary[key]);
    }
}

#[test]
fn render_saves_a_buffer_after_the_selected_pass() {
    let create_shader = |value: &str| {
        format!(
            "#version 120\n/*\nconst int colortex2Format = RGBA32F;\n*/\n/* DRAWBUFFERS:2 */\n\
            void main() {{ gl_FragColor = {value}; }}"
        )
    };
    let directory = create_pack(&[
        ("composite.fsh", &create_shader("vec4(gl_FragCoord.y, -2, 300, 0.5)")),
        ("composite1.fsh", &create_shader("vec4(0.2)")),
    ]);
    assert_eq!(render_pixel(directory.path(), &["pack", "--buffer", "colortex2"]), [51, 51, 51, 255]);
    run_shadebox(
        directory.path(),
        &[&["render", "pack", "-o", "a.exr", "--buffer", "gnormal", "--after", "composite"][..], &SMALL_RENDER_FLAGS]
            .concat(),
    );
    let set_pixel = |pixels: &mut Vec<_>, position: exr::math::Vec2<usize>, pixel: (f32, f32, f32, f32)| {
        pixels[position.y() * 8 + position.x()] = pixel
    };
    let image = exr::prelude::read_first_rgba_layer_from_file(
        directory.path().join("a.exr"),
        |_, _| vec![(0.0, 0.0, 0.0, 0.0); 64],
        set_pixel,
    );
    assert_eq!(image.unwrap().layer_data.channel_data.pixels[0], (7.5, -2.0, 300.0, 0.5), "the top row comes first");
}

#[test]
fn render_is_deterministic_across_runs_job_counts_and_culling() {
    let directory = TempDir::new().unwrap();
    let render_solid = |flags: &[&str]| {
        render_image(directory.path(), &[&["solid", "--size", "160x90", "--distance", "4"], flags].concat()).unwrap()
    };
    let expected = render_solid(&["--jobs", "3"]);
    assert!(expected.pixels.iter().collect::<std::collections::BTreeSet<_>>().len() > 1000, "the image is blank");
    for flags in [&["--jobs", "3"][..], &["--jobs", "1"], &["--no-culling"]] {
        assert!(render_solid(flags) == expected, "{flags:?}");
    }
}

#[test]
fn default_frame_count_lets_a_slow_fade_converge() {
    let fade_shader = "#version 120\nuniform sampler2D colortex4;\nuniform float frameTime;\n\
        /*\nconst int colortex4Format = R32F;\n*/\n\
        const bool colortex4Clear = false;\n/* DRAWBUFFERS:04 */\nvoid main() {\n\
        gl_FragData[0] = gl_FragData[1] = vec4(mix(1.0, texture2D(colortex4, vec2(0.5)).r, exp(-frameTime))); }";
    let directory = create_temp_directory(&[("shaders/composite.fsh", fade_shader)]);
    assert!(
        (160..=162).contains(&render_pixel(directory.path(), &[".", "--frames", "60"])[0]),
        "1 − 1/e after one second"
    );
    assert!(render_pixel(directory.path(), &["."])[0] > 230);
}

#[test]
fn only_check_runs_lints_and_a_lint_can_be_allowed() {
    let text = "#version 120\nuniform float frameTimeCountr;\nvoid main() { gl_FragColor = vec4(frameTimeCountr); }";
    let directory = create_pack(&[("composite.fsh", text), ("shaders.properties", "cloud = off")]);
    let run_check = |flags: &[&str]| run_shadebox(directory.path(), &[&["check", "pack"], flags].concat());
    let get_codes = |flags: &[&str]| {
        let report = parse_stdout(&run_check(&[&["--format", "json"], flags].concat()));
        report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(|diagnostic| diagnostic["code"].clone())
            .collect::<Vec<_>>()
    };
    let run = run_check(&[]);
    assert!(run.exit_code == Some(0) && run.stderr.contains("warning[unset-uniform]: nothing sets"), "{}", run.stderr);
    assert_eq!(
        run_shadebox(directory.path(), &[&["render", "pack", "-o", "out.png"][..], &SMALL_RENDER_FLAGS].concat())
            .stderr,
        ""
    );
    assert_eq!(get_codes(&["--allow", "unset-uniform"]), ["unknown-key"]);

    let allow_lint = |code: &str| {
        std::fs::write(directory.path().join("pack/shadebox.toml"), format!("[lints]\nallow = ['{code}']"))
    };
    allow_lint("unknown-key").unwrap();
    assert_eq!(get_codes(&[]), ["unset-uniform"]);
    allow_lint("unknown-keys").unwrap();
    let run = run_check(&[]);
    assert!(
        run.exit_code == Some(2) && run.stderr.contains("shadebox.toml:2") && run.stderr.contains("`unknown-key`?")
    );
}

#[test]
fn spilled_shared_memory_reports_a_warning() {
    let text = "#version 430\nlayout(local_size_x = 1) in;\nshared vec4 cache[8192];\n\
        writeonly uniform image2D colorimg0;\n\
        void main() { cache[gl_WorkGroupID.x] = vec4(1); imageStore(colorimg0, ivec2(0), cache[gl_WorkGroupID.y]); }";
    let run = run_shadebox(create_pack(&[("composite.csh", text)]).path(), &["check", "pack"]);
    assert!(run.stderr.contains("warning[shared-memory]") && run.stderr.contains("composite.csh:3"), "{}", run.stderr);
}

#[test]
fn verbose_logs_the_driver_to_stderr() {
    let directory = create_pack(&[]);
    let render = |extra: &[&str]| {
        run_shadebox(directory.path(), &[&["render", "pack", "--size", "8x8", "-o", "a.png"], extra].concat()).stderr
    };
    assert!(render(&["--verbose"]).contains("INFO"));
    assert!(!render(&[]).contains("INFO"));
}
