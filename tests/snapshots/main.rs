//! Compares the emitted GLSL, the frame plans and the diagnostics of the bundled packs and the probes with committed
//! files. It needs no GL. `UPDATE_EXPECT=1 cargo test --test snapshots` rewrites the files.

mod cases;
mod glsl_text;
mod pass_text;
mod plan_text;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use expect_test::expect_file;
use rayon::prelude::*;
use shadebox::base::diagnostic;
use shadebox::lint;
use shadebox::project::list_scene_objects;

use self::cases::{Case, Defaults};
use self::glsl_text::GlslWriter;

/// The file stem of the snapshots that the others refer to.
const DEFAULTS_STEM: &str = "_defaults";

static SNAPSHOTS: LazyLock<BTreeMap<String, Snapshot>> = LazyLock::new(|| {
    let defaults = Defaults::build();
    let mut snapshots: BTreeMap<_, _> =
        cases::list_cases().par_iter().map(|case| (case.name.clone(), take_snapshot(case, &defaults))).collect();
    let glsl = glsl_text::format_defaults(&defaults);
    let plans = plan_text::format_defaults(&defaults);
    snapshots.insert(DEFAULTS_STEM.to_owned(), Snapshot { glsl, plans, diagnostics: String::new() });
    snapshots
});

/// The texts of one case. An empty text has no file.
struct Snapshot {
    glsl: String,
    plans: String,
    diagnostics: String,
}

#[test]
fn emitted_glsl_matches_its_snapshots() {
    assert_directory_matches("glsl", |snapshot| &snapshot.glsl);
}

#[test]
fn plans_match_their_snapshots() {
    assert_directory_matches("plans", |snapshot| &snapshot.plans);
}

#[test]
fn diagnostics_match_their_snapshots() {
    assert_directory_matches("diagnostics", |snapshot| &snapshot.diagnostics);
}

fn take_snapshot(case: &Case, defaults: &Defaults) -> Snapshot {
    let mut glsl = GlslWriter::new(defaults);
    let mut plans_text = String::new();
    let mut diagnostics_text = String::new();
    for request in &case.requests {
        let scene = request.read_scene(&case.files).expect(&case.name);
        let pack = request.load_pack(case.files.clone(), &scene, &Default::default()).expect(&case.name);
        let configured_pack = request.configure(&pack).expect(&case.name);
        let mut plans = Vec::new();
        let mut diagnostics = Vec::new();
        for dimension in pack.list_distinct_dimensions(request.scene.dimension) {
            let linted = lint::LintedPlan::new(&configured_pack, dimension, &list_scene_objects(&scene));
            let plan = &linted.plan;
            glsl.write_programs(plan);
            plans_text += &format!("# {}, {dimension}\n", request.loader);
            plans_text += &plan_text::format_plan(plan, defaults);
            diagnostics.extend_from_slice(&plan.diagnostics);
            plans.push(linted);
        }
        diagnostics.extend(configured_pack.read_id_maps(&scene.resources).expect(&case.name).warnings);
        diagnostics.extend(lint::check_pack(&configured_pack, &plans));
        if !diagnostics.is_empty() {
            diagnostics_text += &format!("# {}\n", request.loader);
        }
        for diagnostic in diagnostic::merge_duplicates(diagnostics) {
            diagnostics_text += &format!("\n{}\n", diagnostic.plain());
        }
    }
    let glsl = if case.has_glsl_snapshot { glsl.finish() } else { String::new() };
    Snapshot { glsl, plans: plans_text, diagnostics: diagnostics_text }
}

/// Asserts that `directory_name` holds the non-empty text of each case, and no other file.
fn assert_directory_matches(directory_name: &str, get_text: fn(&Snapshot) -> &String) {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(directory_name);
    let mut stale_paths: Vec<_> = std::fs::read_dir(&directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    for (name, snapshot) in SNAPSHOTS.iter() {
        let text = get_text(snapshot);
        if text.is_empty() {
            continue;
        }
        let path = directory.join(format!("{name}.txt"));
        stale_paths.retain(|stale_path| *stale_path != path);
        expect_file![path].assert_eq(text);
    }
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        for path in stale_paths.drain(..) {
            std::fs::remove_file(path).unwrap();
        }
    }
    assert!(stale_paths.is_empty(), "no case produces {stale_paths:?}; `UPDATE_EXPECT=1` deletes stale snapshots");
}
