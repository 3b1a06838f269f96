//! `shadebox test`.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::SystemTime;

use strum::VariantArray;

use super::arguments::{ReportFormat, RunArguments, parse_assignment};
use super::output::{self, ProgressReporter};
use crate::base::diagnostic::Result;
use crate::check::report::CiReport;
use crate::check::shots::{ShotResult, Status, TestOptions, TestReport, run_tests};

#[derive(clap::Args)]
pub struct Arguments {
    /// The shader pack: a directory or a zip file with a shadebox.toml next to its `shaders` directory
    pack: PathBuf,
    /// The names of the shots to run [default: all]
    #[arg(value_name = "SHOT")]
    shot_names: Vec<String>,
    /// Save the rendered images as the new references
    #[arg(long)]
    update: bool,
    /// Set a pack option in every shot (repeatable)
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment, conflicts_with = "update")]
    option_values: Vec<(String, String)>,
    /// The directory for the images of failed shots and the HTML report [default: shadebox-report]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunArguments,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

pub fn run_command(arguments: Arguments) -> Result<ExitCode> {
    let start_time = SystemTime::now();
    let options = TestOptions {
        pack_path: arguments.pack,
        shot_names: arguments.shot_names,
        shard: arguments.run.shard,
        option_overrides: arguments.option_values,
        should_update: arguments.update,
        output_directory: arguments.output,
        timeout: arguments.run.timeout,
    };
    let report = run_tests(&options, &ProgressReporter::new())?;
    let ci_report = CiReport::from_test(&options.pack_path, start_time, &report);
    output::print_report(arguments.format, &ci_report, &report, &format_summary(&report))?;
    let has_failed = report.shots.iter().any(|shot| shot.status == Status::Failed);
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Returns one line for each shot, and a last line with the number of shots that have each status.
fn format_summary(TestReport { shots, html_path }: &TestReport) -> String {
    let mut summary = String::new();
    for ShotResult { name, status, difference, .. } in shots {
        let _ = match difference {
            Some(difference) if *difference > 0.0 => {
                writeln!(summary, "{status:7} {name} (differs by {difference:.5})")
            }
            _ => writeln!(summary, "{status:7} {name}"),
        };
    }
    let mut totals = Vec::new();
    for &status in Status::VARIANTS {
        let shot_count = shots.iter().filter(|shot| shot.status == status).count();
        if shot_count > 0 {
            totals.push(format!("{shot_count} {status}"));
        }
    }
    let totals = if shots.is_empty() { "no shots in this shard".to_owned() } else { totals.join(", ") };
    let report_note =
        html_path.as_ref().map(|path| format!("; see {}", output::sanitize_text(path))).unwrap_or_default();
    format!("{summary}{totals}{report_note}\n")
}
