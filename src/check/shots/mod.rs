//! Image tests: renders the shots in a pack's `shadebox.toml`, and compares them with their references: [`run_tests`].

mod artifacts;
mod difference;
mod job;
mod pixels;
mod reference;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use self::artifacts::FailureArtifacts;
pub use self::job::ShotJob;
use self::job::{EncodedReference, ShotOutput};
use super::worker::{WorkerFailure, WorkerPool};
use crate::base::diagnostic::{Diagnostic, Error, LintLevels, Result, apply_levels};
use crate::base::parallel::run_jobs;
use crate::base::progress::Progress;
use crate::base::shard::Shard;
use crate::base::vfs::{CaseMatcher, FileTree, write_inside};
use crate::pack;
use crate::project::manifest::{MANIFEST_FILE, Manifest, Shot};

pub struct TestOptions {
    pub pack_path: PathBuf,
    /// The shots to run. An empty list selects all shots.
    pub shot_names: Vec<String>,
    pub shard: Shard,
    /// Option values that override those of each shot.
    pub option_overrides: Vec<(String, String)>,
    /// Whether to rewrite the references instead of comparing with them.
    pub should_update: bool,
    /// The directory for the artifacts of failed shots. `None` selects `shadebox-report`.
    pub output_directory: Option<PathBuf>,
    /// The maximum time for the driver to compile one program or to execute one pass.
    pub timeout: Duration,
}

#[derive(Serialize)]
pub struct TestReport {
    pub shots: Vec<ShotResult>,
    /// The path of the HTML report, if a shot failed.
    #[serde(rename = "report")]
    pub html_path: Option<String>,
}

#[derive(Serialize)]
pub struct ShotResult {
    pub name: String,
    pub status: Status,
    /// The RMS difference from the reference, if a comparable reference exists.
    pub difference: Option<f64>,
    pub tolerance: f64,
    pub seconds: f64,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Passed,
    Updated,
    Failed,
}

pub fn run_tests(options: &TestOptions, progress: &dyn Progress) -> Result<TestReport> {
    let files = pack::open_pack(&options.pack_path)?;
    let Manifest { shots, lint_levels } = Manifest::read(&files)?;
    let lint_levels = LintLevels { denied: Vec::new(), ..lint_levels };
    let shots = options.select_shots(shots, &files)?;
    let writable_directory = if options.should_update { Some(get_writable_directory(&files)?) } else { None };
    let artifacts = FailureArtifacts::new(options.output_directory.clone())?;
    let workers = WorkerPool::new(rayon::current_num_threads().min(shots.len()), options.timeout)?;
    let run_shot = |shot: &Shot| {
        let start_time = Instant::now();
        let job = ShotJob {
            pack_path: options.pack_path.clone().into(),
            shot: shot.clone(),
            option_overrides: options.option_overrides.clone(),
            should_update: options.should_update,
        };
        let ShotOutput { mut diagnostics, difference, updated_reference, failure_images } =
            workers.run_job(&job)?.unwrap_or_else(ShotOutput::from);
        apply_levels(&mut diagnostics, &[&lint_levels]);
        for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.is_error()) {
            diagnostic.place.get_or_insert_with(|| shot.name.location.clone());
        }
        let status = if let Some(pack_directory) = writable_directory
            && let Some(reference) = updated_reference
        {
            write_reference(pack_directory, shot, &reference)?;
            Status::Updated
        } else if diagnostics.iter().any(Diagnostic::is_error) {
            Status::Failed
        } else {
            Status::Passed
        };
        let name = shot.name.value.clone();
        let seconds = start_time.elapsed().as_millis() as f64 / 1000.0;
        Ok((ShotResult { name, status, difference, tolerance: shot.tolerance, seconds, diagnostics }, failure_images))
    };
    let results = run_jobs("drawing", &shots, progress, run_shot)?;
    let html_path = artifacts.write_files(files.name(), workers.driver_info(), &results)?;
    Ok(TestReport {
        shots: results.into_iter().map(|(result, _)| result).collect(),
        html_path: html_path.map(|path| path.display().to_string()),
    })
}

impl TestOptions {
    /// Returns the requested `shots` of this shard, which may be none. A pack with no shots at all is an error, so that
    /// a run cannot pass by testing nothing.
    fn select_shots(&self, shots: Vec<Shot>, files: &FileTree) -> Result<Vec<Shot>> {
        if shots.is_empty() {
            let help = match CaseMatcher::for_pack(files).find_variant(MANIFEST_FILE) {
                Some(variant) => format!("`{variant}` has the wrong case: only `{MANIFEST_FILE}` is read"),
                None => {
                    format!("add the lines `[[shot]]` and `name = \"day\"` to a `{MANIFEST_FILE}` next to `shaders`")
                }
            };
            let error = Diagnostic::error(format!("`{}` has no shots", files.name()));
            return Err(error.with_help(help).into_input_error());
        }
        let known_names: Vec<_> = shots.iter().map(|shot| &shot.name.value).collect();
        let is_same_name = |left: &String, right: &String| left.nfc().eq(right.nfc());
        for name in &self.shot_names {
            if !known_names.iter().any(|known_name| is_same_name(known_name, name)) {
                let error = Diagnostic::error(format!("`{MANIFEST_FILE}` has no shot `{name}`"));
                return Err(error.with_suggestion(name, known_names).into_input_error());
            }
        }
        let is_requested = |shot: &Shot| {
            self.shot_names.is_empty() || self.shot_names.iter().any(|name| is_same_name(name, &shot.name.value))
        };
        Ok(self.shard.select_items(shots.into_iter().filter(is_requested)).collect())
    }
}

impl From<WorkerFailure> for ShotOutput {
    fn from(WorkerFailure { kind, current_program }: WorkerFailure) -> Self {
        let (message, programs) = match current_program {
            Some(label) => (format!("{kind} on `{label}`"), vec![label]),
            None => (format!("{kind} while the shot was loading"), Vec::new()),
        };
        Self { diagnostics: vec![Diagnostic { programs, ..kind.to_code().error(message) }], ..Self::default() }
    }
}

/// Writes the reference of `shot`, and then removes its references in other formats.
fn write_reference(pack_directory: &Path, shot: &Shot, file: &EncodedReference) -> Result<()> {
    write_inside(pack_directory, &reference::get_path(shot, &file.extension), &file.content)?;
    for extension in reference::EXTENSIONS.into_iter().filter(|extension| *extension != file.extension) {
        remove_file_if_exists(&pack_directory.join(reference::get_path(shot, extension)))?;
    }
    Ok(())
}

fn remove_file_if_exists(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    std::fs::remove_file(path).map_err(|error| Error::input(format!("cannot remove `{}`: {error}", path.display())))
}

/// Returns the pack's root directory, or an error if references cannot be written in it.
fn get_writable_directory(files: &FileTree) -> Result<&Path> {
    let Some(pack_directory) = files.get_root_directory() else {
        return Err(Error::input(format!("cannot update the references of `{}`: it is not a directory", files.name())));
    };
    reject_symlink(&pack_directory.join(reference::DIRECTORY))?;
    Ok(pack_directory)
}

/// Returns an error if `directory` is a symbolic link, with which a pack could redirect writes to any path.
fn reject_symlink(directory: &Path) -> Result<()> {
    if directory.is_symlink() {
        return Err(Error::input(format!("cannot write in `{}`: it is a symbolic link", directory.display())));
    }
    Ok(())
}
