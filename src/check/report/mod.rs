//! The results of `check` or `test`, in the formats that CI services read: [`CiReport`].

mod github;
mod junit;
mod sarif;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::shots::TestReport;
use crate::base::diagnostic::{self, Diagnostic};
use crate::pack;

pub struct CiReport {
    /// `check` or `test`.
    command: &'static str,
    /// The pack argument of the command line.
    pack_name: String,
    /// Relative to the working directory. `None` for a zip or a bundled pack.
    pack_directory: Option<PathBuf>,
    start_time: SystemTime,
    diagnostics: Vec<Diagnostic>,
    test_cases: Vec<TestCase>,
}

/// A JUnit test case, which passes if `errors` is empty.
struct TestCase {
    name: String,
    duration_seconds: f64,
    errors: Vec<Diagnostic>,
}

impl CiReport {
    /// Creates a report with one failing test case for each error, or one passing test case if there are no errors.
    pub fn from_check(pack_path: &Path, start_time: SystemTime, diagnostics: &[Diagnostic]) -> Self {
        let mut test_cases: Vec<_> = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .map(|error| TestCase { name: error.to_string(), duration_seconds: 0.0, errors: vec![error.clone()] })
            .collect();
        if test_cases.is_empty() {
            test_cases.push(TestCase { name: "every program".to_owned(), duration_seconds: 0.0, errors: Vec::new() });
        }
        Self::new("check", pack_path, start_time, diagnostics.to_vec(), test_cases)
    }

    /// Creates a report with one test case for each shot.
    pub fn from_test(pack_path: &Path, start_time: SystemTime, report: &TestReport) -> Self {
        let test_cases = report.shots.iter().map(|shot| TestCase {
            name: shot.name.clone(),
            duration_seconds: shot.seconds,
            errors: shot.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).cloned().collect(),
        });
        let diagnostics = diagnostic::merge_duplicates(report.shots.iter().flat_map(|shot| shot.diagnostics.clone()));
        Self::new("test", pack_path, start_time, diagnostics, test_cases.collect())
    }

    fn new(
        command: &'static str,
        pack_path: &Path,
        start_time: SystemTime,
        diagnostics: Vec<Diagnostic>,
        test_cases: Vec<TestCase>,
    ) -> Self {
        let to_relative_path = |directory: &Path| pathdiff::diff_paths(directory, Path::new(".").canonicalize().ok()?);
        let pack_directory =
            pack::open_pack(pack_path).ok().and_then(|files| to_relative_path(files.get_root_directory()?));
        let pack_name = pack_path.display().to_string();
        Self { command, pack_name, pack_directory, start_time, diagnostics, test_cases }
    }

    /// Returns the deduplicated diagnostics, with errors first.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns the path of `file` relative to the working directory, with `/` as the separator. A file that is not in
    /// the pack directory keeps its path.
    fn resolve_path(&self, file: &str) -> String {
        let path = self.pack_directory.as_ref().map(|directory| directory.join(file)).filter(|path| path.exists());
        path.unwrap_or(file.into()).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }
}
