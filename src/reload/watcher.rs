//! Watches the file system, and debounces each burst of changes into one callback: [`Watcher`].

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;

use super::watch_targets::WatchTargets;
use crate::base::diagnostic::{Error, Result};
use crate::base::vfs::AccessLog;

/// A burst of changes ends after this time without a relevant event, or after [`MAX_BURST_DURATION`].
const DEBOUNCE_DELAY: Duration = Duration::from_millis(40);
const MAX_BURST_DURATION: Duration = Duration::from_secs(1);
/// The maximum number of times that the watches are set up while the watched paths keep changing.
const MAX_ATTEMPT_COUNT: usize = 8;

/// Watches files, and directories recursively, until it is dropped.
///
/// It watches paths rather than inodes, so each path may be missing, removed, or replaced by a rename, and each
/// symbolic link in a path may be retargeted. If the working directory is replaced, the process changes to the new
/// directory. Hidden files and editors' temporary files in a directory are ignored unless a load has accessed them.
pub struct Watcher(Arc<Mutex<WatchState>>);

struct WatchState {
    working_directory: PathBuf,
    paths: Vec<PathBuf>,
    output_paths: Vec<PathBuf>,
    /// What `paths` and `output_paths` resolved to when `system_watcher` was created.
    targets: WatchTargets,
    access_log: AccessLog,
    event_sender: Sender<Event>,
    system_watcher: Option<RecommendedWatcher>,
}

impl Watcher {
    /// Starts watching `paths`, and calls `on_change` on a dedicated thread. `access_log` records the files that loads
    /// access.
    pub fn new(paths: &[PathBuf], access_log: AccessLog, on_change: impl Fn() + Send + 'static) -> Result<Self> {
        let (event_sender, event_receiver) = mpsc::channel();
        let watcher = Self(Arc::new(Mutex::new(WatchState {
            working_directory: std::env::current_dir().unwrap_or_default(),
            paths: Vec::new(),
            output_paths: Vec::new(),
            targets: WatchTargets::default(),
            access_log,
            event_sender,
            system_watcher: None,
        })));
        watcher.set_paths(paths)?;
        let state = Arc::downgrade(&watcher.0);
        let process_events = move || {
            while wait_for_changes(&event_receiver, &state).is_some() {
                on_change();
            }
        };
        std::thread::Builder::new().name("watcher".to_owned()).spawn(process_events).map_err(create_watch_error)?;
        Ok(watcher)
    }

    /// Replaces the watched paths with `paths`. Keeps the system's watches if the paths resolve to the same targets.
    pub fn set_paths(&self, paths: &[PathBuf]) -> Result<()> {
        let mut state = self.0.lock();
        // If the same paths now resolve to other targets, the event for that change recreates the watches.
        if state.paths == paths {
            return Ok(());
        }
        state.paths = paths.to_vec();
        if state.targets == state.resolve_targets() {
            return Ok(());
        }
        state.recreate_watches().map_err(create_watch_error)
    }

    /// Ignores changes to the file `path`, which the caller is about to write, and the creation of its directories.
    pub fn ignore_output(&self, path: &Path) {
        log::debug!("ignoring changes to the output `{}`", path.display());
        let mut state = self.0.lock();
        state.output_paths.push(path.to_owned());
        state.targets = state.resolve_targets();
    }
}

impl WatchState {
    fn resolve_targets(&self) -> WatchTargets {
        WatchTargets::resolve(&self.working_directory, &self.paths, &self.output_paths)
    }

    /// Replaces the system's watches, which are attached to the directories that the paths resolved to earlier.
    fn recreate_watches(&mut self) -> notify::Result<()> {
        // Relative paths would otherwise keep resolving in a deleted directory. If the working directory was only
        // renamed, they resolve under its new name.
        if std::env::set_current_dir(&self.working_directory).is_err()
            && let Ok(renamed_directory) = std::env::current_dir()
        {
            self.working_directory = renamed_directory;
        }
        for _ in 0..MAX_ATTEMPT_COUNT {
            self.targets = self.resolve_targets();
            match self.create_system_watcher() {
                Ok(system_watcher) => self.system_watcher = Some(system_watcher),
                Err(error) if is_not_found(&error) => continue,
                Err(error) => return Err(error),
            }
            if self.targets == self.resolve_targets() {
                break;
            }
        }
        for path in self.targets.iter_paths() {
            log::info!("watching `{}`", path.display());
        }
        Ok(())
    }

    fn create_system_watcher(&self) -> notify::Result<RecommendedWatcher> {
        let event_sender = self.event_sender.clone();
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let forward_event = move |result: notify::Result<Event>| match result {
            Ok(event) => _ = event_sender.send(event),
            Err(error) => log::debug!("ignoring a file watcher error: {error}"),
        };
        let mut system_watcher = RecommendedWatcher::new(forward_event, config.with_follow_symlinks(false))?;
        // Ancestors are watched first, so a directory that is created in the meantime is either watched or reported.
        for ancestor in self.targets.get_ancestors() {
            match system_watcher.watch(ancestor, RecursiveMode::NonRecursive) {
                Ok(()) => {}
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => return Err(error),
                // An ancestor may be missing or unreadable.
                Err(error) => log::debug!("cannot watch the ancestor `{}`: {error}", ancestor.display()),
            }
        }
        for path in self.targets.iter_paths().filter(|path| path.is_dir() && !path.is_symlink()) {
            system_watcher.watch(path, RecursiveMode::Recursive)?;
        }
        Ok(system_watcher)
    }
}

/// Blocks until the next burst of changes has ended. Returns `None` if the watcher has been dropped.
fn wait_for_changes(event_receiver: &Receiver<Event>, state: &Weak<Mutex<WatchState>>) -> Option<()> {
    let mut burst_start_time = None;
    let mut deadline: Option<Instant> = None;
    let mut are_watches_stale = false;
    loop {
        let timeout = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        let event = match event_receiver.recv_timeout(timeout) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => return None,
        };
        let state = state.upgrade()?;
        let state = state.lock();
        if state.targets.is_relevant_event(&event, &state.access_log) {
            let level = if burst_start_time.is_none() { log::Level::Info } else { log::Level::Debug };
            log::log!(level, "reload triggered by {:?} on {:?}", event.kind, event.paths);
            let now = Instant::now();
            let start_time = *burst_start_time.get_or_insert(now);
            deadline = Some((now + DEBOUNCE_DELAY).min(start_time + MAX_BURST_DURATION));
            are_watches_stale |= state.targets.is_invalidated_by(&event);
        }
    }
    let state = state.upgrade()?;
    let mut state = state.lock();
    // The targets also change if a regular file replaces a symbolic link.
    if (are_watches_stale || state.targets != state.resolve_targets())
        && let Err(error) = state.recreate_watches()
    {
        log::info!("cannot recreate the watches, keeping the previous watches: {error}");
    }
    Some(())
}

fn is_not_found(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::Io(cause) => cause.kind() == std::io::ErrorKind::NotFound,
        kind => matches!(kind, notify::ErrorKind::PathNotFound),
    }
}

fn create_watch_error(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot watch for changes: {cause}"))
}
