//! Attributes CPU time to the driver, the system and shadebox, which gives a lower bound on the run time with this
//! driver: `scripts/bench floor [PACK...]`.

mod common;

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use common::{Result, create_shadebox_command, measure_medians, run_command};

const SAMPLES_PER_SECOND: f64 = 1000.0;
/// Substrings of the shared object names that `perf` prints for Mesa, LLVM and the JIT-compiled shaders. JIT code has
/// no shared object, so `perf` prints the name of its map file.
const DRIVER_COMPONENTS: [&[&str]; 3] = [&["_dri.so", "libgallium"], &["libLLVM"], &[".map)"]];

fn main() -> Result<()> {
    common::print_table_header(&[
        "Pack",
        "Workload",
        "Mesa",
        "LLVM",
        "Pack shaders",
        "System",
        "shadebox",
        "Driver active",
        "Lower bound",
    ]);
    let core_count = std::thread::available_parallelism()?.get() as f64;
    for pack_path in &common::get_arguments() {
        let temp_directory = tempfile::tempdir()?;
        let create_render_command = || common::create_first_frame_command(pack_path, temp_directory.path());
        let mut warm_command = common::with_shader_cache(create_render_command(), temp_directory.path());
        run_command(&mut warm_command, false)?;
        let workloads = [
            ("`check`", create_shadebox_command(&["check", pack_path])),
            ("Cold", create_render_command()),
            ("Warm", warm_command),
        ];
        for (workload, command) in workloads {
            let [active_fraction, cpu_seconds @ ..] =
                measure_medians(|| profile_command(&command, temp_directory.path()))?;
            let format_percent = |fraction: f64| format!("{:.0} %", 100.0 * fraction);
            let total_seconds = cpu_seconds.iter().sum::<f64>();
            let percentages = cpu_seconds.map(|seconds| format_percent(seconds / total_seconds)).join(" | ");
            let lower_bound = cpu_seconds[..DRIVER_COMPONENTS.len()].iter().sum::<f64>() / core_count;
            println!(
                "| {} | {workload} | {percentages} | {} | {lower_bound:.2} s |",
                common::get_pack_name(pack_path),
                format_percent(active_fraction),
            );
        }
    }
    Ok(())
}

/// Runs `command` under `perf`. Returns the fraction of the elapsed time in which any core runs the driver, followed by
/// the CPU seconds of Mesa, LLVM, the shaders, the system and shadebox.
fn profile_command(command: &Command, temp_directory: &Path) -> Result<[f64; 6]> {
    let data_path = temp_directory.join("perf.data");
    let frequency = SAMPLES_PER_SECOND.to_string();
    let mut perf_record = Command::new("perf");
    perf_record.args(["record", "--quiet", "--event", "cpu-clock", "--freq", &frequency, "--output"]).arg(&data_path);
    run_command(&mut common::wrap_command(perf_record, command), true)?;
    let mut perf_script = Command::new("perf");
    let stdout =
        run_command(perf_script.args(["script", "--fields", "time,ip,dso", "--input"]).arg(&data_path), false)?;

    let mut cpu_seconds = [0.0; 5];
    let mut driver_active_by_tick = BTreeMap::<u64, bool>::new();
    for sample in String::from_utf8(stdout)?.lines() {
        let (timestamp, location) = sample.trim().split_once(':').ok_or("a `perf` sample has no timestamp")?;
        let driver_component =
            DRIVER_COMPONENTS.iter().position(|patterns| patterns.iter().any(|pattern| location.contains(pattern)));
        let is_shadebox = location.contains(env!("CARGO_BIN_EXE_shadebox"));
        let column = driver_component.unwrap_or(DRIVER_COMPONENTS.len() + usize::from(is_shadebox));
        cpu_seconds[column] += 1.0 / SAMPLES_PER_SECOND;
        let tick = (timestamp.parse::<f64>()? * SAMPLES_PER_SECOND) as u64;
        *driver_active_by_tick.entry(tick).or_default() |= driver_component.is_some();
    }
    let active_tick_count = driver_active_by_tick.values().filter(|is_active| **is_active).count();
    let [mesa, llvm, shaders, system, shadebox] = cpu_seconds;
    Ok([active_tick_count as f64 / driver_active_by_tick.len() as f64, mesa, llvm, shaders, system, shadebox])
}
