//! End-to-end tests of common mistakes in input files, and of output paths that are symbolic links.

#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod file_case;
#[cfg(unix)]
mod output_links;
mod settings;
mod texture_maps;

use std::path::Path;

use common::CommandOutput;
use shadebox::base::image::Image;

const GREEN_SHADER: &str = "#version 120\nvoid main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }";

/// Runs the binary in `directory` with the space-separated `arguments`, and asserts its exit code.
#[track_caller]
fn run_expecting(expected_code: i32, directory: impl AsRef<Path>, arguments: &str) -> CommandOutput {
    let run = common::run_shadebox(directory.as_ref(), &arguments.split(' ').collect::<Vec<_>>());
    assert_eq!(run.exit_code, Some(expected_code), "{arguments}:\n{}{}", run.stdout, run.stderr);
    run
}

#[track_caller]
fn read_png(path: impl AsRef<Path>) -> Image {
    Image::from_png(&std::fs::read(path).unwrap()).unwrap()
}

#[track_caller]
fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "`{expected}` is not in:\n{text}");
}
