//! `shadebox check`.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::SystemTime;

use itertools::Itertools;

use super::arguments::{PackArguments, ReportFormat, RunArguments};
use super::output::{self, ProgressReporter};
use crate::base::diagnostic::{Code, DenyEntry, Diagnostic, LintLevels, Result};
use crate::check::report::CiReport;
use crate::check::{CheckOptions, CheckReport, DriverMode, SkippedFile, check_pack};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pack: PackArguments,
    /// Also check each profile, each option that an #if or #ifdef depends on, and each pair of those options
    #[arg(long)]
    sweep: bool,
    /// What the OpenGL driver links, besides shadebox's own type checker
    #[arg(long, value_enum, default_value_t)]
    driver: DriverMode,
    /// Suppress the warnings with this code, such as unset-uniform, and its errors if they do not prevent rendering
    /// (repeatable)
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<Code>,
    /// Treat the warnings with this code as errors; `warnings` selects all warnings (repeatable)
    #[arg(long, value_name = "CODE|warnings", value_delimiter = ',')]
    deny: Vec<DenyEntry>,
    #[command(flatten)]
    run: RunArguments,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

pub fn run_command(arguments: Arguments) -> Result<ExitCode> {
    let start_time = SystemTime::now();
    let RunArguments { shard, timeout } = arguments.run;
    let options = CheckOptions { is_sweep_enabled: arguments.sweep, driver: arguments.driver, shard, timeout };
    let progress = if arguments.sweep { ProgressReporter::new().with_log_fallback() } else { ProgressReporter::new() };
    let lint_levels = LintLevels { allowed: arguments.allow, denied: arguments.deny };
    let report = check_pack(&arguments.pack.to_request(), options, &lint_levels, &progress)?;
    drop(progress);
    let ci_report = CiReport::from_check(&arguments.pack.pack, start_time, &report.diagnostics);
    output::print_report(arguments.format, &ci_report, &report, &format_summary(&report))?;
    Ok(if report.diagnostics.iter().any(Diagnostic::is_error) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn format_summary(report: &CheckReport) -> String {
    let error_count = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let is_unsupported = |diagnostic: &&Diagnostic| !diagnostic.is_error() && diagnostic.is_unsupported_combination();
    let unsupported_count = report.diagnostics.iter().filter(is_unsupported).count();
    let warning_count = report.diagnostics.len() - error_count - unsupported_count;
    let counts = [
        (error_count, "error"),
        (warning_count, "warning"),
        (unsupported_count, "unsupported combination"),
        (report.skipped.len(), "unread file"),
    ];
    let problems: Vec<_> =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| format_count(count, noun)).collect();
    let result = if problems.is_empty() { "all fine".to_owned() } else { problems.join(", ") };
    let coverage = report.sweep.as_ref().map(ToString::to_string).unwrap_or_default();
    let skipped_files = format_skipped_files(&report.skipped);
    format!("{coverage}{skipped_files}checked {}: {result}\n", format_count(report.program_count, "program"))
}

/// Returns `count` and `noun`, which is in the plural unless `count` is 1.
fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns one line for each reason and directory, with the names of the files.
fn format_skipped_files(skipped: &[SkippedFile]) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for SkippedFile { file, reason } in skipped {
        let (directory, name) = file.rsplit_once('/').unwrap_or_default();
        groups.entry((reason, directory)).or_default().push(name);
    }
    let format_line = |((reason, directory), names): (_, Vec<_>)| {
        output::sanitize_text(&format!("not read ({reason}) in {directory}: {}", names.iter().join(" "))) + "\n"
    };
    groups.into_iter().map(format_line).collect()
}
