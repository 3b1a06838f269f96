//! Terminal output: results go to stdout, and diagnostics and progress go to stderr.

use std::io::Write;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use super::arguments::ReportFormat;
pub use crate::base::diagnostic::sanitize_text;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::progress::Progress;
use crate::check::report::CiReport;

#[cfg(windows)]
const GL_INSTALL_HELP: &str = "install the driver from your GPU vendor. Without a GPU, put Mesa's \
    `opengl32.dll` and its accompanying libraries in the directory of shadebox.exe";
#[cfg(not(windows))]
const GL_INSTALL_HELP: &str = "install Mesa, which needs neither a GPU nor a display: \
    `apt install libegl1 libegl-mesa0 libgl1-mesa-dri` on Debian and Ubuntu, \
    `dnf install mesa-libEGL mesa-dri-drivers` on Fedora, `pacman -S mesa` on Arch";

/// Writes `text` to stdout. A broken pipe, such as from `| head`, is not an error.
pub fn print_result(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let text = serde_json::to_string(value).map_err(|error| Error::input(error.to_string()))?;
    print_result(&(escape_json_controls(&text) + "\n"))
}

/// Escapes what `serde_json` leaves in strings and a terminal or a CI runner would interpret: DEL, the C1 control
/// characters and the `[` of a logging command. The parsed value of `json` does not change.
fn escape_json_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() || character == '[' && (escaped.ends_with("##") || escaped.ends_with("##vso")) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub fn print_error(error: &Error) {
    match error {
        Error::Pack(diagnostics) => print_diagnostics(diagnostics),
        Error::Input(diagnostic) => print_diagnostics(std::slice::from_ref(diagnostic)),
        Error::NoGl(_) => print_diagnostics(&[Diagnostic::error(error.to_string()).with_help(GL_INSTALL_HELP)]),
    }
}

pub fn print_diagnostics(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        let _ = writeln!(anstream::stderr(), "{}\n", diagnostic.styled());
    }
}

/// Prints the results of `check` or `test` in `format`. `summary` ends the human and GitHub formats.
pub fn print_report(
    format: ReportFormat,
    ci_report: &CiReport,
    json_report: &impl serde::Serialize,
    summary: &str,
) -> Result<()> {
    match format {
        ReportFormat::Human => {
            print_diagnostics(ci_report.diagnostics());
            print_result(summary)
        }
        ReportFormat::Json => print_json(json_report),
        ReportFormat::Github => print_result(&(ci_report.to_github() + summary)),
        ReportFormat::Sarif => print_json(&ci_report.to_sarif()),
        ReportFormat::Junit => print_result(&ci_report.to_junit()),
    }
}

/// A progress bar that appears only on a terminal, and only after [`Self::DISPLAY_DELAY`].
pub struct ProgressReporter {
    bar: ProgressBar,
    start_time: Instant,
    /// The earliest time of the next log line. `None` unless log lines replace the bar.
    next_log_time: Option<Mutex<Instant>>,
}

impl ProgressReporter {
    const DISPLAY_DELAY: Duration = Duration::from_millis(300);
    const LOG_INTERVAL: Duration = Duration::from_secs(5);

    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{msg:>10} [{bar:30}] {pos}/{len} {elapsed}").expect("the template is valid");
        let bar =
            ProgressBar::no_length().with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear);
        Self { bar, start_time: Instant::now(), next_log_time: None }
    }

    /// Writes a log line every [`Self::LOG_INTERVAL`] if stderr is not a terminal, as in CI. Use it for long tasks.
    pub fn with_log_fallback(self) -> Self {
        Self { next_log_time: self.bar.is_hidden().then(|| Mutex::new(self.start_time)), ..self }
    }
}

impl Progress for ProgressReporter {
    fn report(&self, task: &'static str, completed_count: usize, total_count: usize) {
        if let Some(mut next_log_time) = self.next_log_time.as_ref().and_then(Mutex::try_lock)
            && (*next_log_time <= Instant::now() || completed_count == total_count)
        {
            *next_log_time = Instant::now() + Self::LOG_INTERVAL;
            let _ = writeln!(std::io::stderr(), "{task} {completed_count}/{total_count}");
        }
        if self.start_time.elapsed() > Self::DISPLAY_DELAY {
            self.bar.update(|state| {
                state.set_len(total_count as u64);
                state.set_pos(completed_count as u64);
            });
            self.bar.set_message(task);
        }
    }
}

/// Prints this crate's log records to stderr, each with the time since the logger was installed.
pub fn install_logger() {
    let start = Instant::now();
    let mut builder = env_logger::Builder::new();
    builder.filter_module(env!("CARGO_CRATE_NAME"), log::LevelFilter::Debug).format(move |output, record| {
        let (seconds, message) = (start.elapsed().as_secs_f64(), sanitize_text(&record.args().to_string()));
        writeln!(output, "[{seconds:8.3} {:5}] {message}", record.level())
    });
    builder.init();
}
