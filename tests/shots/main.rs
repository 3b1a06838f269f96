//! End-to-end tests of `shadebox test`, the report formats and `shadebox new`.

mod browser;
mod buffers;
#[path = "../common/mod.rs"]
mod common;
mod formats;
mod images;
mod starter;

use std::path::Path;

use common::{CommandOutput, create_temp_directory, run_shadebox};
use serde_json::Value;
use shadebox::base::image::Image;
use tempfile::TempDir;

/// Renders blue, unless the option `RED` is set.
const FINAL_SHADER: &str = "#version 330 compatibility
#define RED 0 // [0 1 2 255]
void main() { gl_FragColor = vec4(RED, 0, 255 - RED, 255) / 255.0; }
";
/// Selects a small image of an empty scene. The line numbers that tests expect depend on its 3 lines.
const MANIFEST_DEFAULTS: &str = "[defaults]\nscene = 'empty.toml'\nsize = '16x8'\n";

/// Creates a directory that contains `pack`, with `shots` in its manifest and the additional `files`.
fn create_pack(shots: &str, files: &[(&str, &str)]) -> TempDir {
    let manifest = format!("{MANIFEST_DEFAULTS}{shots}");
    let base_files = [("shaders/final.fsh", FINAL_SHADER), ("empty.toml", ""), ("shadebox.toml", &manifest)];
    let files: Vec<_> = base_files.iter().chain(files).map(|(path, text)| (format!("pack/{path}"), *text)).collect();
    create_temp_directory(&files.iter().map(|(path, text)| (path.as_str(), *text)).collect::<Vec<_>>())
}

/// Runs the binary in `directory` with the space-separated `command_line`, and asserts its exit code.
#[track_caller]
fn assert_exit_code(expected_code: i32, directory: impl AsRef<Path>, command_line: &str) -> CommandOutput {
    let run = run_shadebox(directory.as_ref(), &command_line.split(' ').collect::<Vec<_>>());
    assert_eq!(run.exit_code, Some(expected_code), "{command_line}:\n{}{}", run.stdout, run.stderr);
    run
}

/// Calls [`assert_exit_code`], and parses stdout as JSON.
#[track_caller]
fn run_json(expected_code: i32, directory: impl AsRef<Path>, command_line: &str) -> Value {
    serde_json::from_str(&assert_exit_code(expected_code, directory, command_line).stdout).unwrap()
}

#[track_caller]
fn read_png(directory: impl AsRef<Path>, path: &str) -> Image {
    Image::from_png(&std::fs::read(directory.as_ref().join(path)).unwrap()).unwrap()
}

#[track_caller]
fn assert_contains_all(text: &str, expected_texts: &[&str]) {
    for expected in expected_texts {
        assert!(text.contains(expected), "`{expected}` is not in:\n{text}");
    }
}
