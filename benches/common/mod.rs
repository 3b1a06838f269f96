//! Helpers for the benchmarks: subprocesses, timing and medians.

#![allow(dead_code, reason = "each benchmark uses a subset of these helpers")]

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The allocator that the `shadebox` binary uses.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub const FIRST_FRAME_SIZE: glam::UVec2 = glam::UVec2::new(320, 180);

/// Returns the command-line arguments without the `--bench` that `cargo bench` adds.
pub fn get_arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| argument != "--bench").collect()
}

/// Prints the header of a Markdown table.
pub fn print_table_header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn get_pack_name(pack_path: &str) -> String {
    Path::new(pack_path).file_name().unwrap_or_default().display().to_string()
}

/// Creates a command with Mesa's shader cache disabled.
pub fn create_uncached_command(program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).env("MESA_SHADER_CACHE_DISABLE", "true");
    command
}

/// Creates a `shadebox` command with Mesa's shader cache disabled.
pub fn create_shadebox_command(arguments: &[&str]) -> Command {
    create_uncached_command(env!("CARGO_BIN_EXE_shadebox"), arguments)
}

/// Returns `command` with Mesa's shader cache enabled in `cache_directory`.
pub fn with_shader_cache(mut command: Command, cache_directory: &Path) -> Command {
    command.env("MESA_SHADER_CACHE_DISABLE", "false").env("MESA_SHADER_CACHE_DIR", cache_directory);
    command
}

/// Creates a command that renders one frame of [`FIRST_FRAME_SIZE`] to a file in `output_directory`.
pub fn create_first_frame_command(pack_path: &str, output_directory: &Path) -> Command {
    let size = format!("{}x{}", FIRST_FRAME_SIZE.x, FIRST_FRAME_SIZE.y);
    let mut command = create_shadebox_command(&["render", pack_path, "--frames", "1", "--size", &size, "-o"]);
    command.arg(output_directory.join("out.png"));
    command
}

/// Appends the program, arguments and environment of `command` to `wrapper`, such as `time` or `perf record`.
pub fn wrap_command(mut wrapper: Command, command: &Command) -> Command {
    let variables = command.get_envs().filter_map(|(name, value)| Some((name, value?)));
    wrapper.arg(command.get_program()).args(command.get_args()).envs(variables);
    wrapper
}

/// Runs `command` and returns its stdout. If `allow_pack_errors` is set, exit code 1 also counts as success.
pub fn run_command(command: &mut Command, allow_pack_errors: bool) -> Result<Vec<u8>> {
    let output = command.output()?;
    let is_success = output.status.success() || allow_pack_errors && output.status.code() == Some(1);
    if is_success { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

/// Calls [`run_command`] with `--format json` added, and parses the output.
pub fn run_json_command(command: &mut Command, allow_pack_errors: bool) -> Result<serde_json::Value> {
    Ok(serde_json::from_slice(&run_command(command.args(["--format", "json"]), allow_pack_errors)?)?)
}

pub fn measure_seconds<T>(workload: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    workload()?;
    Ok(start.elapsed().as_secs_f64())
}

/// Calls [`sample_medians`] with three samples.
pub fn measure_medians<const N: usize>(take_sample: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    sample_medians(3, take_sample)
}

/// Calls `take_sample` `sample_count` times and returns the median of each of its `N` metrics. A metric and its
/// baseline are in the same sample, so their measurements are interleaved and subject to the same noise.
pub fn sample_medians<const N: usize>(
    sample_count: usize,
    mut take_sample: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let mut samples = (0..sample_count).map(|_| take_sample()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|metric| {
        let (_, median_sample, _) =
            samples.select_nth_unstable_by(sample_count / 2, |left, right| left[metric].total_cmp(&right[metric]));
        median_sample[metric]
    }))
}

/// Returns the peak resident memory of `command` in MB, as GNU `time` reports it.
pub fn measure_peak_memory(command: &Command) -> Result<f64> {
    let report_file = tempfile::NamedTempFile::new()?;
    let mut time_command = Command::new("time");
    time_command.args(["-f", "%M", "-o"]).arg(report_file.path());
    run_command(&mut wrap_command(time_command, command), false)?;
    Ok(std::fs::read_to_string(report_file.path())?.trim().parse::<f64>()? * 1024.0 / 1e6)
}
