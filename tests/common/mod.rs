//! Runs the `shadebox` binary as a subprocess.

#![allow(dead_code, reason = "each test crate uses a subset of these helpers")]

use std::path::Path;
use std::process::Command;

use shadebox::base::image::Image;
use tempfile::TempDir;

pub struct CommandOutput {
    /// `None` if a signal terminated the process.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs the binary with `arguments` in `working_directory`.
pub fn run_shadebox(working_directory: &Path, arguments: &[&str]) -> CommandOutput {
    run_command(Command::new(env!("CARGO_BIN_EXE_shadebox")).current_dir(working_directory).args(arguments))
}

pub fn run_command(command: &mut Command) -> CommandOutput {
    let output = command.output().expect("failed to start the command");
    let decode = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    CommandOutput { exit_code: output.status.code(), stdout: decode(&output.stdout), stderr: decode(&output.stderr) }
}

/// Runs `shadebox render <arguments>` in `working_directory` and returns the image. The error is the exit code and
/// stderr, formatted for a test failure.
pub fn render_image(working_directory: &Path, arguments: &[&str]) -> Result<Image, String> {
    let output_directory = TempDir::new().unwrap();
    let image_path = output_directory.path().join("out.png");
    let output =
        run_shadebox(working_directory, &[&["render", "-o", image_path.to_str().unwrap()], arguments].concat());
    if output.exit_code != Some(0) {
        return Err(format!("exit {:?}: {}", output.exit_code, output.stderr));
    }
    Ok(Image::from_png(&std::fs::read(image_path).unwrap()).unwrap())
}

/// Creates a temporary directory that contains `files`, each given as a relative path and its content.
pub fn create_temp_directory<C: AsRef<[u8]>>(files: &[(&str, C)]) -> TempDir {
    let directory = TempDir::new().unwrap();
    for (path, content) in files {
        shadebox::base::vfs::write_atomically(&directory.path().join(path), content.as_ref()).unwrap();
    }
    directory
}
