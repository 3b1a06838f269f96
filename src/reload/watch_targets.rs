//! Resolves the watched paths, and decides which file system events affect them: [`WatchTargets`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::event::{AccessKind, AccessMode, CreateKind, ModifyKind};
use notify::{Event, EventKind};

use crate::base::vfs::{AccessLog, ResolvedPath, resolve_links};

/// The suffixes of editors' backup and temporary files. Vim creates `4913` to test whether a directory is writable.
const TEMPORARY_FILE_SUFFIXES: [&str; 7] = ["~", "#", ".tmp", ".swp", "___jb_tmp___", "___jb_old___", "4913"];

/// All paths are absolute, and have no symbolic links among their ancestors.
#[derive(Default, PartialEq)]
pub struct WatchTargets {
    /// The target of each watched path, and each symbolic link that the path resolves through.
    paths: BTreeSet<PathBuf>,
    /// The target of each file that this process writes.
    outputs: BTreeSet<PathBuf>,
}

impl WatchTargets {
    /// Resolves the symbolic links in `paths` and `outputs`, which may be relative to `working_directory`.
    pub fn resolve(working_directory: &Path, paths: &[PathBuf], outputs: &[PathBuf]) -> Self {
        let resolve_path = |path: &PathBuf| {
            let path = working_directory.join(path);
            resolve_links(&path).unwrap_or(ResolvedPath { target: path, links: Vec::new() })
        };
        let paths = paths.iter().map(resolve_path).flat_map(|path| path.links.into_iter().chain([path.target]));
        Self { paths: paths.collect(), outputs: outputs.iter().map(|path| resolve_path(path).target).collect() }
    }

    /// Returns the watched paths. Those that are directories are watched recursively.
    pub fn iter_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter()
    }

    /// Returns the ancestors of the watched paths that are outside all watched paths, each before its descendants. They
    /// must be watched too, because replacing an ancestor replaces the path.
    pub fn get_ancestors(&self) -> BTreeSet<&Path> {
        let ancestors = self.paths.iter().flat_map(|path| path.ancestors().skip(1));
        ancestors.filter(|ancestor| !self.paths.iter().any(|path| ancestor.starts_with(path))).collect()
    }

    /// Returns whether `event` may change the result of a load that has read the files in `access_log`.
    pub fn is_relevant_event(&self, event: &Event, access_log: &AccessLog) -> bool {
        let is_relevant_path = |changed_path: &PathBuf| {
            let mut relative_paths = self.paths.iter().filter_map(|path| changed_path.strip_prefix(path).ok());
            let is_input =
                relative_paths.any(|path| !is_hidden_or_temporary(path) || access_log.contains_prefix(changed_path));
            // Writing an output also creates its directories.
            let is_creation = matches!(event.kind, EventKind::Create(_));
            let is_output = self
                .outputs
                .iter()
                .any(|output| output == changed_path || is_creation && output.starts_with(changed_path));
            is_input && !is_output
        };
        self.is_invalidated_by(event) || is_completed_change(event) && event.paths.iter().any(is_relevant_path)
    }

    /// Returns whether `event` may have created, removed or renamed a symbolic link or a directory that a watched path
    /// resolves through.
    pub fn is_invalidated_by(&self, event: &Event) -> bool {
        let changes_entry =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let is_on_path = |changed_path: &PathBuf| {
            self.paths.iter().any(|path| path.starts_with(changed_path))
                && (changed_path.is_symlink() || !changed_path.is_file())
        };
        event.need_rescan() || changes_entry && event.paths.iter().any(is_on_path)
    }
}

/// Returns whether `event` completes a change. Linux reports when a writer closes its file, and waiting for that event
/// excludes partially written files and open log files.
fn is_completed_change(event: &Event) -> bool {
    let has_close_events = cfg!(target_os = "linux");
    match event.kind {
        EventKind::Access(access) => access == AccessKind::Close(AccessMode::Write),
        EventKind::Modify(ModifyKind::Data(_)) => !has_close_events,
        EventKind::Create(CreateKind::File) => !has_close_events || event.paths.iter().any(|path| path.is_symlink()),
        _ => true,
    }
}

/// Returns whether any component of `path` is hidden or is an editor's temporary file.
fn is_hidden_or_temporary(path: &Path) -> bool {
    let mut names = path.iter().map(|name| name.to_string_lossy());
    names.any(|name| name.starts_with('.') || TEMPORARY_FILE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)))
}
