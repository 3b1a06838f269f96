//! Tests of `shadebox test`.

use std::fs;

use serde_json::Value;

use crate::{assert_contains_all, assert_exit_code, create_pack, read_png, run_json};

const SINGLE_SHOT: &str = "[[shot]]\nname = 'one'\n";

/// Returns the name of each shot, with its status or the code and line of its first error.
fn summarize_shots(report: &Value) -> Vec<String> {
    let summarize_shot = |shot: &Value| match &shot["diagnostics"][0] {
        error if error["severity"] == "error" => format!("{} {} {}", shot["name"], error["code"], error["line"]),
        _ => format!("{} {}", shot["name"], shot["status"]),
    };
    report["shots"].as_array().unwrap().iter().map(|shot| summarize_shot(shot).replace('"', "")).collect()
}

#[test]
fn only_update_modifies_a_reference() {
    let directory = create_pack(SINGLE_SHOT, &[]);
    let reference = directory.path().join("pack/shots/one.png");
    assert_contains_all(
        &assert_exit_code(1, &directory, "test pack").stderr,
        &["no-reference", "shots/one.png", "--update"],
    );
    assert!(!reference.parent().unwrap().exists());
    assert_eq!(read_png(&directory, "shadebox-report/one.new.png").pixel(0, 0), [0, 0, 255, 255]);

    assert_eq!(assert_exit_code(0, &directory, "test pack --update").stdout, "updated one\n1 updated\n");
    assert_eq!(assert_exit_code(0, &directory, "test pack --update").stdout, "passed  one\n1 passed\n");
    let stored = fs::read(&reference).unwrap();
    assert_exit_code(1, &directory, "test pack --set RED=255");
    assert_exit_code(2, &directory, "test pack --set RED=255 --update");
    fs::write(directory.path().join("pack/shaders/final.fsh"), "#version 330\nbroken").unwrap();
    assert_contains_all(&assert_exit_code(1, &directory, "test pack --update").stderr, &["shaders/final.fsh:2"]);
    assert_eq!(fs::read(&reference).unwrap(), stored);
}

#[test]
fn failure_writes_artifacts_that_the_next_success_removes() {
    let directory = create_pack(SINGLE_SHOT, &[]);
    assert_exit_code(0, &directory, "test pack --update");
    let report = run_json(1, &directory, "test pack --set RED=255 -o out --format json");
    assert_eq!(summarize_shots(&report), ["one picture-differs 5"]);
    assert_eq!((&report["shots"][0]["difference"], &report["report"]), (&1.0.into(), &"out/report.html".into()));
    assert_eq!(read_png(&directory, "out/one.new.png").pixel(0, 0), [255, 0, 0, 255]);
    assert_eq!(read_png(&directory, "out/one.diff.png").pixel(0, 0), [255, 255, 0, 255]);

    assert_exit_code(0, &directory, "test pack -o out");
    let remaining_files: Vec<_> =
        directory.path().join("out").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(remaining_files, [".gitignore"]);
    fs::write(directory.path().join("out/report.html"), "user content").unwrap();
    assert_exit_code(0, &directory, "test pack -o out");
    assert!(directory.path().join("out/report.html").exists());
}

#[test]
fn result_depends_on_tolerance_size_and_reference_validity() {
    let shots = "shot = [{ name = 'exact', tolerance = 0 }, { name = 'loose', tolerance = 0.005 },
        { name = 'larger', tolerance = 1 }, { name = 'corrupt' }]\n";
    let directory = create_pack("", &[("shadebox.toml", &format!("{shots}{}", crate::MANIFEST_DEFAULTS))]);
    assert_exit_code(0, &directory, "test pack --update");
    assert_exit_code(0, &directory, "test pack exact");
    let larger = shadebox::base::image::Image::from_fn(17, 8, |_, _| [0, 0, 255, 255]);
    fs::write(directory.path().join("pack/shots/larger.png"), larger.to_opaque_png()).unwrap();
    fs::write(directory.path().join("pack/shots/corrupt.png"), "not a PNG").unwrap();
    assert_eq!(
        summarize_shots(&run_json(1, &directory, "test pack --set RED=1 --format json")),
        ["exact picture-differs 1", "loose passed", "larger picture-differs 2", "corrupt no-reference 2"]
    );
    assert_exit_code(1, &directory, "test pack loose --set RED=2");
}

#[test]
fn shot_matches_render_with_the_same_flags_and_ignores_the_settings_file() {
    let directory = tempfile::tempdir().unwrap();
    assert_exit_code(0, &directory, "new pack");
    let manifest = "[defaults]\nsize = [48, 32]\ndistance = 1\nscene = 'gallery'\ntime = 9000\nrain = 0.25
        camera = '1,68,6,170,20'\nprofile = 'LOW'\noptions = { SATURATION = 1.40 }\nframes = 2\nloader = 'optifine'
        [[shot]]\nname = 'screen'\n[[shot]]\nname = 'buffer'\nbuffer = 'colortex0'\nafter = 'gbuffers_terrain'";
    fs::write(directory.path().join("pack/shadebox.toml"), manifest).unwrap();
    let render = "render pack --size 48x32 --distance 1 --scene gallery --time 9000 --rain 0.25 --profile LOW \
        --camera 1,68,6,170,20 --set SATURATION=1.40 --frames 2 --loader optifine";
    assert_exit_code(0, &directory, &format!("{render} -o screen.png"));
    assert_exit_code(0, &directory, &format!("{render} -o buffer.png --buffer colortex0 --after gbuffers_terrain"));
    fs::write(directory.path().join("pack.txt"), "VIGNETTE=false").unwrap();
    assert_exit_code(0, &directory, "test pack --update");
    for name in ["screen.png", "buffer.png"] {
        assert!(read_png(&directory, name) == read_png(&directory, &format!("pack/shots/{name}")), "{name}");
    }
}

#[test]
fn shot_renders_the_frame_count_stored_in_its_reference() {
    // Blue fades in over `FADE` frames. The lowest green bit distinguishes frame 24 from frame 40, and has a
    // negligible effect on brightness.
    let composite = "#version 330 compatibility\n#define FADE 32.0 // [1.0 32.0]\nconst bool colortex1Clear = false;
        uniform sampler2D colortex1;\nuniform int frameCounter;\n/* RENDERTARGETS: 0,1 */\nvoid main() {
        gl_FragData[0] = vec4(0, float(frameCounter > 30) / 255.0, min(float(frameCounter) / FADE, 1.0), 1);
        gl_FragData[1] = texelFetch(colortex1, ivec2(0), 0); }";
    let directory = create_pack(SINGLE_SHOT, &[("shaders/composite.fsh", composite)]);
    fs::remove_file(directory.path().join("pack/shaders/final.fsh")).unwrap();
    assert_exit_code(0, &directory, "test pack --update");
    assert_eq!(read_png(&directory, "pack/shots/one.png").pixel(0, 0), [0, 1, 255, 255]);
    assert_eq!(run_json(0, &directory, "test pack --set FADE=1.0 --format json")["shots"][0]["difference"], 0.0);
}

#[test]
fn visible_nan_fails_a_shot_and_is_traced_to_its_pass() {
    let header = "#version 330 compatibility\n#define BAD 0 // [0 1 2 3]\nuniform sampler2D colortex1;
        uniform float viewWidth;\n\
        float nan(int n) { return BAD == n && gl_FragCoord.x > 12.0 ? sqrt(-viewWidth) : 0.5; }
        /*\nconst int colortex1Format = RGBA16F;\nconst int colortex2Format = RGBA16F;\n*/\n";
    let create_shader =
        |targets: &str, body: &str| format!("{header}/* RENDERTARGETS: {targets} */\nvoid main() {{ {body} }}");
    let files = [
        (
            "shaders/composite.fsh",
            create_shader("1,2", "gl_FragData[0] = vec4(nan(1)); gl_FragData[1] = vec4(nan(2));"),
        ),
        (
            "shaders/composite1.fsh",
            create_shader("1", "gl_FragData[0] = texelFetch(colortex1, ivec2(gl_FragCoord.xy), 0);"),
        ),
        ("shaders/final.fsh", create_shader("0", "gl_FragColor = texelFetch(colortex1, ivec2(0), 0) * nan(3);")),
    ];
    let shots = "[[shot]]\nname = 'source'\noptions.BAD = 1\n[[shot]]\nname = 'invisible'\noptions.BAD = 2
        [[shot]]\nname = 'buffer'\noptions.BAD = 2\nbuffer = 'colortex2'\n[[shot]]\nname = 'final'\noptions.BAD = 3";
    let directory = create_pack(shots, &files.each_ref().map(|(path, text)| (*path, text.as_str())));
    let report = run_json(1, &directory, "test pack --update --format json");
    let get_error = |shot_index: usize| report["shots"][shot_index]["diagnostics"].as_array().unwrap().last().unwrap();
    for (shot_index, target, program) in
        [(0, "colortex1", "composite"), (2, "colortex2", "composite"), (3, "the output image", "final")]
    {
        assert_eq!(
            get_error(shot_index)["message"],
            format!("{target} has NaN in 32 of 128 pixels, first at (12, 0) from the top left")
        );
        assert_eq!(get_error(shot_index)["programs"], serde_json::json!([program]));
    }
    let reference_files: Vec<_> =
        directory.path().join("pack/shots").read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(reference_files, ["invisible.png"]);
}

#[test]
fn a_gl_error_fails_a_shot() {
    let compute = "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}";
    let properties = "iris.features.required = SSBO\nbufferObject.0 = 16\nindirect.composite = 0 8";
    let directory =
        create_pack(SINGLE_SHOT, &[("shaders/composite.csh", compute), ("shaders/shaders.properties", properties)]);
    assert_contains_all(&assert_exit_code(1, &directory, "test pack --update").stderr, &["gl-error", "composite"]);
}

#[test]
fn hang_fails_only_one_shot_and_reports_its_program() {
    let slow_shader =
        "#version 330 compatibility\n#define ITERATIONS 0 // [0 60000]\nvoid main() { vec4 v = gl_FragCoord;
        for (int i = 0; i < ITERATIONS; i++) v = sin(v.yzwx * 9.0) + cos(v);\ngl_FragData[0] = v; }";
    let shots = format!("[[shot]]\nname = 'slow'\nsize = '2048x2048'\noptions.ITERATIONS = 60000\n{SINGLE_SHOT}");
    let directory = create_pack(
        &shots,
        &[("shaders/world0/composite.fsh", slow_shader), ("shaders/world0/final.fsh", crate::FINAL_SHADER)],
    );
    let report = run_json(1, &directory, "test pack --update --jobs 1 --timeout 5 --format json");
    assert_eq!(summarize_shots(&report), ["slow driver-hang 5", "one updated"]);
    assert_contains_all(&report["shots"][0]["diagnostics"][0]["message"].to_string(), &["`world0/composite`"]);
}

#[test]
fn invalid_value_fails_only_its_shot_and_is_reported_at_its_line() {
    let shots = "[[shot]]\nname = 'option'\noptions.RDE = 1\n[[shot]]\nname = 'profile'\nprofile = 'HIGH'
        [[shot]]\nname = 'buffer'\nbuffer = 'colortex9'\n[[shot]]\nname = 'escape'\nscene = '../outside.toml'
        [[shot]]\nname = 'scene'\nscene = 'valey'\n[[shot]]\nname = 'pass'\nbuffer = 'colortex0'\nafter = 'finale'
        [[shot]]\nname = 'value'\noptions.RED = '1 + 1'\n";
    let directory = create_pack(&format!("{shots}{SINGLE_SHOT}"), &[("../outside.toml", "")]);
    let report = run_json(1, &directory, "test pack --update --format json");
    let expected = [
        "option bad-shot 6",
        "profile bad-shot 9",
        "buffer bad-shot 12",
        "escape bad-shot 15",
        "scene bad-shot 18",
        "pass bad-shot 22",
        "value bad-shot 25",
        "one updated",
    ];
    assert_eq!(summarize_shots(&report), expected);
    assert_contains_all(
        &report.to_string(),
        &["did you mean `RED`?", "leads outside the pack", "did you mean `valley`?"],
    );
}

#[test]
fn warning_is_printed_unless_the_pack_allows_it() {
    for (allowed, is_printed) in [("", true), ("'missing-version'", false)] {
        let files = [("shaders/final.fsh", "void main() { gl_FragColor = vec4(1); }")];
        let directory = create_pack(&format!("{SINGLE_SHOT}[lints]\nallow = [{allowed}]"), &files);
        assert_eq!(
            assert_exit_code(0, &directory, "test pack --update").stderr.contains("missing-version"),
            is_printed
        );
    }
}

#[test]
fn shards_partition_the_shots() {
    let directory = create_pack(&["a", "b", "c"].map(|name| format!("[[shot]]\nname = '{name}'\n")).concat(), &[]);
    let run_shard = |shard: &str| {
        summarize_shots(&run_json(0, &directory, &format!("test pack --update --format json --shard {shard}")))
    };
    assert_eq!(["1/2", "2/2", "4/4"].map(run_shard), [vec!["a updated", "c updated"], vec!["b updated"], vec![]]);
}

#[test]
fn missing_shots_and_read_only_packs_are_input_errors() {
    assert_contains_all(&assert_exit_code(2, create_pack("", &[]), "test pack").stderr, &["has no shots"]);
    assert_contains_all(
        &assert_exit_code(2, create_pack(SINGLE_SHOT, &[]), "test pack ona").stderr,
        &["did you mean `one`?"],
    );
    assert_contains_all(
        &assert_exit_code(2, create_pack("", &[]), "test starter --update").stderr,
        &["not a directory"],
    );
}

#[cfg(unix)]
#[test]
fn symlinks_cannot_redirect_writes_outside_the_pack() {
    for (link, command_line) in [("shots", "test . --update"), ("shadebox-report", "test .")] {
        let directory = create_pack(SINGLE_SHOT, &[]);
        let outside = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(&outside, directory.path().join("pack").join(link)).unwrap();
        assert_contains_all(
            &assert_exit_code(2, directory.path().join("pack"), command_line).stderr,
            &["symbolic link"],
        );
        assert_eq!(outside.path().read_dir().unwrap().count(), 0);
    }
}
