//! Compares `check --sweep` with `check`: `scripts/bench sweep [PACK...]`. It prints the sweep's errors to stderr.

mod common;

use std::time::Instant;

use common::{Result, create_shadebox_command, measure_medians, measure_seconds, run_command, run_json_command};

fn main() -> Result<()> {
    common::print_table_header(&[
        "Pack",
        "Options",
        "Passed pairs",
        "Variants",
        "Compilations",
        "Errors",
        "`check`",
        "`check --sweep`",
    ]);
    for pack_path in common::get_arguments() {
        let run_check = || run_command(&mut create_shadebox_command(&["check", &pack_path]), true);
        let [check_time] = measure_medians(|| Ok([measure_seconds(run_check)?]))?;
        let start = Instant::now();
        let report = run_json_command(&mut create_shadebox_command(&["check", &pack_path, "--sweep"]), true)?;
        let sweep_time = start.elapsed().as_secs_f64();
        let mut error_count = 0;
        for diagnostic in report["diagnostics"].as_array().map(Vec::as_slice).unwrap_or_default() {
            if diagnostic["severity"] == "error" {
                eprintln!("{diagnostic}");
                error_count += 1;
            }
        }
        let coverage = &report["sweep"];
        println!(
            "| {} | {} | {} | {} | {} | {error_count} | {check_time:.2} s | {sweep_time:.1} s ({:.0}×) |",
            common::get_pack_name(&pack_path),
            coverage["options"].as_array().map_or(0, Vec::len),
            coverage["pairs"]["passed"],
            coverage["variants"],
            coverage["compiled"],
            sweep_time / check_time,
        );
    }
    Ok(())
}
