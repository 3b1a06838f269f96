//! The path of a file or directory, on disk or in a pack: [`VfsPath`].

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{FileError, FileTree};

/// The maximum number of nested wrapper directories between the path that the user passes and the actual root.
const MAX_WRAPPER_DEPTH: usize = 3;
/// The maximum number of directories that are searched at one depth. Cyclic links can multiply them.
const MAX_DIRECTORIES_PER_LEVEL: usize = 256;

#[derive(Clone)]
pub enum VfsPath {
    /// A path on disk. Paths that are joined to it are unrestricted.
    Disk(PathBuf),
    /// A path in a file tree. Paths that are joined to it must stay inside the tree.
    Pack(FileTree, String),
}

impl VfsPath {
    pub fn join(&self, path: &str) -> Result<Self, FileError> {
        match self {
            Self::Disk(directory) => Ok(Self::Disk(directory.join(path))),
            Self::Pack(..) if Path::new(path).has_root() => Err(FileError::OutsidePack),
            Self::Pack(files, directory) => Ok(Self::Pack(files.clone(), super::resolve_path(directory, path)?)),
        }
    }

    /// Returns this path with its last component replaced by `name`.
    pub fn with_file_name(&self, name: &str) -> Result<Self, FileError> {
        match self {
            Self::Disk(path) => Ok(Self::Disk(path.with_file_name(name))),
            Self::Pack(..) => self.join(&format!("../{name}")),
        }
    }

    /// Returns whether a file or directory exists at this path, even if it is inaccessible.
    pub fn exists(&self) -> bool {
        self.check_access() != Err(FileError::Missing)
    }

    /// Fails unless this path is an accessible file or directory.
    pub fn check_access(&self) -> Result<(), FileError> {
        match self {
            Self::Disk(path) => Ok(path.metadata().map(drop)?),
            Self::Pack(files, path) if files.list_directory(path).is_empty() => files.get_file_size(path).map(drop),
            Self::Pack(..) => Ok(()),
        }
    }

    pub fn read(&self) -> Result<Vec<u8>, FileError> {
        match self {
            Self::Disk(path) => super::read_file(path),
            Self::Pack(files, path) => files.read(path),
        }
    }

    /// Returns the entry names of this directory, in the format of [`FileTree::list_directory`].
    pub fn list_directory(&self) -> BTreeSet<String> {
        match self {
            Self::Disk(directory) => super::list_disk_directory(&Path::new(".").join(directory)),
            Self::Pack(files, directory) => files.list_directory(directory),
        }
    }

    /// Applies `match_directory` breadth-first to this directory and its subdirectories, and returns all matches at the
    /// smallest depth that has any. Skips directories whose names start with one of `skipped_prefixes`.
    pub fn search_breadth_first<T>(
        self,
        skipped_prefixes: &[char],
        match_directory: impl Fn(&Self) -> Option<T>,
    ) -> Vec<T> {
        let mut directories = vec![self];
        for _ in 0..MAX_WRAPPER_DEPTH {
            let matches: Vec<_> = directories.iter().filter_map(&match_directory).collect();
            if !matches.is_empty() {
                return matches;
            }
            let subdirectories = directories.iter().flat_map(|parent| parent.iter_subdirectories(skipped_prefixes));
            directories = subdirectories.take(MAX_DIRECTORIES_PER_LEVEL).collect();
        }
        directories.iter().filter_map(match_directory).collect()
    }

    fn iter_subdirectories(&self, skipped_prefixes: &[char]) -> impl Iterator<Item = Self> {
        let is_included = move |name: &String| name.ends_with('/') && !name.starts_with(skipped_prefixes);
        self.list_directory().into_iter().filter(is_included).filter_map(|name| self.join(&name).ok())
    }

    /// Returns the corresponding path on disk, or `None` inside a zip or a bundled pack.
    pub fn to_disk_path(&self) -> Option<PathBuf> {
        match self {
            Self::Disk(path) => Some(path.clone()),
            Self::Pack(files, path) => files.get_root_directory().map(|root| root.join(path)),
        }
    }

    pub fn as_path(&self) -> &Path {
        match self {
            Self::Disk(path) => path,
            Self::Pack(_, path) => Path::new(path),
        }
    }
}

impl fmt::Display for VfsPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_path().display().fmt(f)
    }
}
