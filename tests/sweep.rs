//! Tests of `check --sweep`, and of the handling of driver crashes and hangs.

mod common;

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::time::Duration;

use common::{create_temp_directory, run_shadebox};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Returns a fragment shader with the global `declarations`, and with `body` in `main`.
fn create_shader(declarations: &str, body: &str) -> String {
    format!("#version 330 core\n{declarations}\nout vec4 color;\nvoid main() {{\ncolor = vec4(0.0);\n{body}\n}}\n")
}

fn create_pack(declarations: &str, body: &str, properties: &str) -> TempDir {
    create_temp_directory(&[
        ("shaders/final.fsh", create_shader(declarations, body)),
        ("shaders/shaders.properties", properties.to_owned()),
    ])
}

/// Returns the declarations of the disabled boolean options `names`, and a distinct conditional statement for each.
fn create_boolean_options(names: &[impl std::fmt::Display]) -> (String, String) {
    let create_option =
        |(index, name)| (format!("//#define {name}\n"), format!("#ifdef {name}\ncolor += {index}.5;\n#endif\n"));
    names.iter().enumerate().map(create_option).unzip()
}

/// Runs `check --sweep` with `flags`, and returns the exit code and the JSON report.
fn run_sweep(pack: &TempDir, flags: &[&str]) -> (Option<i32>, Value) {
    let run = run_shadebox(pack.path(), &[&["check", ".", "--sweep", "--format", "json"], flags].concat());
    (run.exit_code, serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr)))
}

fn iter_diagnostics<'a>(report: &'a Value, severity: &'a str) -> impl Iterator<Item = &'a Value> {
    report["diagnostics"].as_array().unwrap().iter().filter(move |diagnostic| diagnostic["severity"] == severity)
}

/// Sweeps `pack`, and returns the option changes of each error, in report order.
fn find_failing_options(pack: &TempDir) -> Value {
    iter_diagnostics(&run_sweep(pack, &[]).1, "error").map(|error| error["options"].clone()).collect()
}

#[test]
fn finds_one_failing_pair_among_200_options_and_prints_a_repro_command() {
    let (declarations, conditionals) =
        create_boolean_options(&(0..200).map(|number| format!("OPTION_{number}")).collect::<Vec<_>>());
    // No single conditional tests both options, so only pairwise coverage can find the error.
    let redeclaration = "#ifdef OPTION_37\nfloat glow = 1.0;\n#endif\n#ifdef OPTION_151\nfloat glow = 2.0;\n#endif";
    let pack = create_pack(&declarations, &(conditionals + redeclaration), "");
    let (code, report) = run_sweep(&pack, &[]);
    let [error] = iter_diagnostics(&report, "error").collect::<Vec<_>>()[..] else { panic!("{report}") };
    assert_eq!((code, &error["options"]), (Some(1), &json!({"OPTION_37": "true", "OPTION_151": "true"})));
    assert_eq!(error["excerpt"], "float glow = 2.0;");
    let pair_count = 200 * 199 / 2 * 4;
    assert_eq!(
        report["sweep"]["pairs"],
        json!({"passed": pair_count - 1, "failed": 1, "unreachable": 0, "sampled_out": 0})
    );
    assert!(report["sweep"]["compiled"].as_u64().unwrap() < 80, "{}", report["sweep"]["compiled"]);

    let command = error["command"].as_str().unwrap();
    assert_eq!(command, "shadebox check . --set OPTION_151=true --set OPTION_37=true");
    let repro_run = run_shadebox(pack.path(), &command.split(' ').skip(1).collect::<Vec<_>>());
    assert!(repro_run.exit_code == Some(1) && repro_run.stderr.contains("float glow = 2.0;"), "{}", repro_run.stderr);
}

#[test]
fn finds_failing_pairs_in_nested_conditionals() {
    let declarations = "//#define A\n#define B\n//#define C\n#define D\n#define Q 1 // [0 1 2]\n";
    let conditions =
        [("1", "ifdef A"), ("defined A", "ifdef C"), ("defined B && Q > 0", "ifndef D"), ("1", "if Q == 2")];
    let nest_code =
        |(guard, condition): (&str, &str), code: &str| format!("#if {guard}\n#{condition}\n{code}\n#endif\n#endif\n");
    let option_tests = "#ifdef A\n#endif\n#ifdef B\n#endif\n";
    let expected = [
        (0, 2, json!({"A": "true", "D": "false"})),
        (1, 2, json!({"A": "true", "C": "true", "D": "false"})),
        (1, 3, json!({"A": "true", "C": "true", "Q": "2"})),
        (2, 3, json!({"D": "false", "Q": "2"})),
    ];
    for (first, second, options) in expected {
        let body =
            [option_tests.to_owned(), nest_code(conditions[first], "int x;"), nest_code(conditions[second], "int x;")]
                .concat();
        assert_eq!(find_failing_options(&create_pack(declarations, &body, "")), json!([options]));
    }
}

#[test]
fn reaches_branches_behind_nested_options_and_derived_macros() {
    let (declarations, conditionals) = create_boolean_options(&["A", "B", "C", "D", "E"]);
    let derived_macros =
        "#ifdef A\n#define FROM_A\n#endif\n#define LEVEL 2 // [1 2 3 4 5 6 7]\n#define TWICE (LEVEL * 2)\n";
    let body =
        "#ifdef FROM_A\n#if defined B && defined C && defined D\n#if TWICE == 12\nbroken;\n#endif\n#endif\n#endif\n";
    let options = json!({"A": "true", "B": "true", "C": "true", "D": "true", "LEVEL": "6"});
    assert_eq!(
        find_failing_options(&create_pack(&(declarations + derived_macros), &(conditionals + body), "")),
        json!([options])
    );
}

#[test]
fn failing_option_does_not_mask_other_errors() {
    let (declarations, conditionals) = create_boolean_options(&["A", "B", "C", "D"]);
    // The driver stops parsing at the first syntax error.
    let body = "#ifdef A\n1 2;\n#endif\n#ifdef B\n3 4;\n#endif\n#ifdef C\nint x;\n#endif\n#ifdef D\nint x;\n#endif";
    let expected = json!([{"A": "true"}, {"B": "true"}, {"C": "true", "D": "true"}]);
    assert_eq!(find_failing_options(&create_pack(&declarations, &(conditionals + body), "")), expected);
}

#[test]
fn baseline_error_is_reported_once_and_does_not_mask_other_errors() {
    let body = "color = missing;\n#ifdef A\ncolor = absent;\n#endif";
    assert_eq!(find_failing_options(&create_pack("//#define A", body, "")), json!([{}, {"A": "true"}]));
}

#[test]
fn equivalent_values_and_identical_sources_are_compiled_once() {
    let values = (0..50).map(|value| value.to_string()).collect::<Vec<_>>().join(" ");
    let declarations = format!(
        "#define STEPS 3 // [{values}]\n#define GAIN 1 // [{values}]\n\
        //#define DEAD\n#ifdef DEAD\nvoid unused() {{}}\n#endif"
    );
    let (code, report) =
        run_sweep(&create_pack(&declarations, "#if STEPS > 20\ncolor += GAIN;\n#endif", ""), &["--driver", "all"]);
    assert_eq!(code, Some(0));
    assert_eq!((&report["sweep"]["compiled"], &report["sweep"]["options"]), (&json!(2), &json!(["DEAD", "STEPS"])));
}

#[test]
fn error_directive_is_an_unsupported_combination_and_not_an_error() {
    let (declarations, conditionals) = create_boolean_options(&["A", "B"]);
    let pack = create_pack(
        &declarations,
        &(conditionals + "#if defined A && defined B\n#error not both\nnot GLSL\n#endif"),
        "",
    );
    let (code, report) = run_sweep(&pack, &[]);
    let warnings: Vec<_> =
        iter_diagnostics(&report, "warning").map(|warning| (&warning["code"], &warning["options"])).collect();
    assert_eq!((code, warnings), (Some(0), vec![(&json!("error-directive"), &json!({"A": "true", "B": "true"}))]));
    let run = run_shadebox(pack.path(), &["check", ".", "--sweep"]);
    assert!(run.stdout.ends_with("checked 1 program: 1 unsupported combination\n"), "{}", run.stdout);
    assert!(run.stdout.contains("3 passed, 1 only in variants that fail") && run.stderr.contains("sweeping 2/2"));
}

#[test]
fn program_is_swept_only_in_configurations_that_enable_it() {
    let (declarations, conditionals) = create_boolean_options(&["A", "B", "C", "D"]);
    let body = conditionals + "#ifndef A\nneeds_a;\n#endif\n#ifdef D\nbroken;\n#endif";
    let files = [
        ("shaders/composite.fsh", create_shader(&declarations, &body)),
        ("shaders/composite1.fsh", create_shader("", "never;")),
        (
            "shaders/shaders.properties",
            "program.composite.enabled=A && B && C\nprogram.composite1.enabled=false".into(),
        ),
    ];
    let pack = create_temp_directory(&files);
    assert_eq!(find_failing_options(&pack), json!([{"A": "true", "B": "true", "C": "true", "D": "true"}]));
    assert_eq!(run_sweep(&pack, &[]).1["sweep"]["never_enabled"], json!(["composite1"]));
}

#[test]
fn checks_profiles_and_branches_of_shaders_properties() {
    let declarations = "#define SIZE 4 // [0 4]\n#define GAIN 1 // [1 2]\n//#define LOOP\n#ifdef LOOP\n#endif";
    let properties = "profile.LOW=SIZE=0 GAIN=2\n#ifdef LOOP\nuniform.float.a=b\nuniform.float.b=a\n#endif\n";
    let failures = find_failing_options(&create_pack(declarations, "float samples[SIZE];", properties));
    let distinct: BTreeSet<_> = failures.as_array().unwrap().iter().map(Value::to_string).collect();
    assert_eq!(distinct, [r#"{"LOOP":"true"}"#, r#"{"SIZE":"0"}"#].map(str::to_owned).into());
}

#[test]
fn define_that_no_screen_shows_stays_enabled() {
    let (declarations, body) =
        ("#define FRAGMENT\n#define SHOWN", "#ifndef FRAGMENT\na;\n#endif\n#ifndef SHOWN\nb;\n#endif");
    assert_eq!(find_failing_options(&create_pack(declarations, body, "screen=SHOWN")), json!([{"SHOWN": "false"}]));
    assert_eq!(
        find_failing_options(&create_pack(declarations, body, "screen=SHOWN *")),
        json!([{"FRAGMENT": "false"}, {"SHOWN": "false"}])
    );
}

#[test]
fn shards_partition_the_errors_of_all_dimensions() {
    let paths = ["world0/final", "world0/composite", "world-1/final", "world1/final", "world1/deferred"];
    let paths = paths.map(|name| format!("shaders/{name}.fsh"));
    let pack = create_temp_directory(
        &paths.each_ref().map(|path| (path.as_str(), create_shader("//#define A", "#ifdef A\nbroken;\n#endif"))),
    );
    let list_errors = |report: &Value| iter_diagnostics(report, "error").map(Value::to_string).collect::<Vec<_>>();
    let mut expected = list_errors(&run_sweep(&pack, &[]).1);
    let shard_errors = ["1/3", "2/3", "3/3"].map(|shard| list_errors(&run_sweep(&pack, &["--shard", shard]).1));
    assert!(expected.len() == 5 && shard_errors.iter().all(|errors| !errors.is_empty()));
    let mut actual = shard_errors.concat();
    actual.sort();
    expected.sort();
    assert_eq!(actual, expected);
    assert_eq!(run_shadebox(pack.path(), &["check", ".", "--shard", "4/3"]).exit_code, Some(2));
}

/// Creates a pack whose `final` has a compile error. With `HANG` enabled, `composite` has 2⁴⁰ calls to inline, which
/// no driver finishes.
fn create_hanging_pack() -> TempDir {
    let define_function =
        |level: u32| format!("float f{}(float x) {{ return f{level}(x) * f{level}(x + 1.0); }}\n", level + 1);
    let functions = "//#define HANG\nfloat f0(float x) { return sin(x); }\n".to_owned()
        + &(0..40).map(define_function).collect::<String>();
    let composite = create_shader(&functions, "#ifdef HANG\ncolor.r = f40(gl_FragCoord.x);\n#endif");
    create_temp_directory(&[("shaders/composite.fsh", composite), ("shaders/final.fsh", create_shader("", "broken;"))])
}

/// Returns the code and the first program of each error in `report`.
fn list_error_codes(report: &Value) -> Vec<(&str, &str)> {
    iter_diagnostics(report, "error")
        .map(|error| (error["code"].as_str().unwrap(), error["programs"][0].as_str().unwrap()))
        .collect()
}

#[test]
fn hang_is_reported_with_its_program_and_options_and_the_run_continues() {
    let (code, report) = run_sweep(&create_hanging_pack(), &["--timeout", "5", "--driver", "all"]);
    assert_eq!((code, list_error_codes(&report)), (Some(1), vec![("compile", "final"), ("driver-hang", "composite")]));
    assert_eq!(report["diagnostics"][1]["options"], json!({"HANG": "true"}));
}

#[test]
fn crash_is_reported_with_its_program_and_the_run_continues() {
    let pack = create_hanging_pack();
    // The OS kills any process that uses 2 s of CPU time, which only a hung worker does.
    let script = r#"ulimit -c 0 -t 2; exec "$0" check . --set HANG=true --format json"#;
    let run = common::run_command(Command::new("bash").current_dir(&pack).args([
        "-c",
        script,
        env!("CARGO_BIN_EXE_shadebox"),
    ]));
    let report = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        (run.exit_code, list_error_codes(&report)),
        (Some(1), vec![("compile", "final"), ("driver-crash", "composite")])
    );
}

#[test]
fn compile_crash_in_render_reports_its_program() {
    let pack = create_hanging_pack();
    // The driver crashes when it runs out of memory.
    let script = r#"ulimit -c 0 -v 2000000; exec "$0" render . --set HANG=true -o out.png --distance 1 --jobs 1"#;
    let run = common::run_command(Command::new("bash").current_dir(&pack).args([
        "-c",
        script,
        env!("CARGO_BIN_EXE_shadebox"),
    ]));
    assert!(run.stderr.contains("error[driver-crash]: the driver crashed on `composite`"), "{}", run.stderr);
    assert_eq!(run.exit_code, Some(1));
}

#[cfg(target_os = "linux")]
#[test]
fn crash_during_a_frame_is_an_error() {
    let slow_loop = "for (int i = 0; i < 30000; i++) color = sin(color + gl_FragCoord);";
    let pack =
        create_temp_directory(&[("shaders/final.fsh", create_shader("", slow_loop)), ("scene.toml", String::new())]);
    // The signal is sent after an llvmpipe thread has used 0.2 s of CPU time. The frame would take minutes.
    let script = r#"ulimit -c 0
        (until awk '/llvmpipe/ && $14 > 20 { busy = 1 } END { exit !busy }' /proc/$$/task/*/stat
            do sleep 0.05; kill -0 $$ || exit; done; kill -SEGV $$) 2>/dev/null &
        LIBGL_ALWAYS_SOFTWARE=1 LP_NUM_THREADS=2 exec "$0" render . -o out.png --size 1920x1080"#;
    let run = common::run_command(Command::new("bash").current_dir(&pack).args([
        "-c",
        script,
        env!("CARGO_BIN_EXE_shadebox"),
    ]));
    assert!(run.stderr.contains("error[driver-crash]: the driver crashed while drawing a frame"), "{}", run.stderr);
    assert_eq!((run.exit_code, pack.path().join("out.png").exists()), (Some(1), false));
}

#[test]
fn hung_worker_exits_with_its_parent() {
    let pack = create_hanging_pack();
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadebox"));
    command.current_dir(&pack).args(["check", ".", "--set", "HANG=true"]).stderr(Stdio::piped());
    let mut parent = command.spawn().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    parent.kill().unwrap();
    // The workers inherit the stderr pipe, so it closes only after all of them have exited.
    assert_eq!(parent.wait_with_output().unwrap().status.code(), None);
}
