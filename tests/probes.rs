//! Runs one test for each pack in `tests/probes`. Every pixel of the rendered image must be pure green.

mod common;

use std::path::{Path, PathBuf};

use libtest_mimic::{Arguments, Failed, Trial};

const GREEN: [u8; 4] = [0, 255, 0, 255];

fn main() {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/probes")).unwrap();
    let mut directories: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    directories.sort();
    let create_trial = |directory: PathBuf| {
        Trial::test(directory.file_name().unwrap().display().to_string(), move || run_probe(&directory))
    };
    libtest_mimic::run(&Arguments::from_args(), directories.into_iter().map(create_trial).collect()).exit();
}

/// Renders the probe in `directory` with the extra arguments in its `args` file. A probe reports a failed check as a
/// red pixel whose blue channel is the check's number.
fn run_probe(directory: &Path) -> Result<(), Failed> {
    let extra_arguments = std::fs::read_to_string(directory.join("args")).unwrap_or_default();
    let arguments: Vec<_> =
        [".", "--size", "64x36", "--frames", "3"].into_iter().chain(extra_arguments.split_whitespace()).collect();
    let image = common::render_image(directory, &arguments)?;
    let failed_pixels: Vec<_> = image.pixels.into_iter().filter(|pixel| *pixel != GREEN).collect();
    let failed_count = failed_pixels.len();
    match failed_pixels.first() {
        None => Ok(()),
        Some([255, 0, check, _]) => Err(format!("check {check} failed; non-green pixel count: {failed_count}").into()),
        Some(pixel) => Err(format!("non-green pixel count: {failed_count}; the first is {pixel:?}").into()),
    }
}
