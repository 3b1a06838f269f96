//! Tests of `shadebox new`.

use std::fs;

use crate::common::create_temp_directory;
use crate::{assert_contains_all, assert_exit_code, run_json};

const WORKFLOW_PATH: &str = ".github/workflows/shadebox.yml";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

#[test]
fn new_pack_has_no_diagnostics_and_its_test_detects_disabled_shadows() {
    let directory = tempfile::tempdir().unwrap();
    assert_exit_code(0, &directory, "new MyPack");
    let pack = directory.path().join("MyPack");
    assert_eq!(run_json(0, &pack, "check . --format json")["diagnostics"], serde_json::json!([]));
    assert_exit_code(0, &pack, "test . --update");
    assert_exit_code(0, &pack, "test .");

    let settings = pack.join("shaders/lib/settings.glsl");
    fs::write(&settings, fs::read_to_string(&settings).unwrap().replace("#define SHADOWS", "//#define SHADOWS"))
        .unwrap();
    assert_contains_all(&assert_exit_code(1, &pack, "test .").stdout, &["failed  morning", "report.html"]);
}

#[test]
fn the_workflow_installs_the_given_commit() {
    let directory = tempfile::tempdir().unwrap();
    assert_exit_code(0, &directory, &format!("new . --git https://example.com/shadebox.git --rev {COMMIT}"));
    assert_contains_all(
        &fs::read_to_string(directory.path().join(WORKFLOW_PATH)).unwrap(),
        &[
            "SHADEBOX_GIT: \"https://example.com/shadebox.git\"\n",
            &format!("SHADEBOX_REV: \"{COMMIT}\"\n"),
            r#"cargo install --locked --git "$SHADEBOX_GIT" --rev "$SHADEBOX_REV" shadebox"#,
        ],
    );
}

#[test]
fn without_flags_the_workflow_needs_a_recorded_source() {
    let directory = tempfile::tempdir().unwrap();
    let run = assert_exit_code(0, &directory, "new .");
    match [env!("SHADEBOX_RECORDED_GIT"), env!("SHADEBOX_RECORDED_REV")] {
        ["", ""] => {
            assert!(!directory.path().join(".github").exists());
            assert_contains_all(&run.stderr, &["no CI workflow was written", "--git URL --rev COMMIT"]);
        }
        source => assert_contains_all(&fs::read_to_string(directory.path().join(WORKFLOW_PATH)).unwrap(), &source),
    }
}

#[test]
fn an_unsafe_or_unpinned_source_is_rejected() {
    let directory = tempfile::tempdir().unwrap();
    for (url, commit, expected_message) in [
        ("http://example.com/a", COMMIT, "https://"),
        ("https://user:secret@example.com/a", COMMIT, "credentials"),
        ("https://example.com/a?token=secret", COMMIT, "credentials"),
        ("https://example.com/${{github.token}}", COMMIT, "ASCII letters"),
        ("https://example.com/a\"\nb", COMMIT, "ASCII letters"),
        ("https://", COMMIT, "host"),
        ("https://example.com/a", "main", "full hash"),
    ] {
        let stderr = assert_exit_code(2, &directory, &format!("new . --git {url} --rev {commit}")).stderr;
        assert!(stderr.contains(expected_message) && !stderr.contains("secret"), "{stderr}");
    }
    assert_contains_all(&assert_exit_code(2, &directory, "new . --git https://example.com/a").stderr, &["--rev"]);
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}

#[test]
fn new_keeps_unrelated_files_and_never_overwrites_a_file() {
    let directory = create_temp_directory(&[
        ("unrelated/README.md", "existing"),
        ("conflicting/shaders/shadow.fsh", "existing"),
        ("file", "existing"),
    ]);
    assert_exit_code(0, &directory, "new unrelated");
    assert_contains_all(&assert_exit_code(2, &directory, "new conflicting").stderr, &["shadow.fsh` already exists"]);
    assert_exit_code(2, &directory, "new file");
    for path in ["unrelated/README.md", "conflicting/shaders/shadow.fsh", "file"] {
        assert_eq!(fs::read_to_string(directory.path().join(path)).unwrap(), "existing");
    }
    assert_eq!(walkdir::WalkDir::new(directory.path().join("conflicting")).into_iter().count(), 3);
}
