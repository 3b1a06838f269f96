//! Records which paths of a directory tree are read: [`AccessLog`].

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

/// A set of absolute paths. Clones share it.
#[derive(Clone, Default)]
pub struct AccessLog(Arc<Mutex<BTreeSet<PathBuf>>>);

impl AccessLog {
    pub(super) fn record(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.0.lock().extend(paths);
    }

    /// Whether `path`, or any path below it, was accessed.
    pub fn contains_prefix(&self, path: &Path) -> bool {
        let paths = self.0.lock();
        let successor = paths.range::<Path, _>((Bound::Included(path), Bound::Unbounded)).next();
        successor.is_some_and(|successor| successor.starts_with(path))
    }
}
