//! A read-only virtual file system over a directory, a zip or a bundled pack. No path can escape its root.

mod access_log;
mod case;
pub mod interrupt;
mod links;
mod vfs_path;
mod write;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};
use parking_lot::Mutex;
use zip::ZipArchive;
use zip::read::ZipFile;

pub use self::access_log::AccessLog;
pub use self::case::CaseMatcher;
pub use self::links::{ResolvedPath, resolve_links};
pub use self::vfs_path::VfsPath;
pub use self::write::{create_atomically, resolve_inside, write_atomically, write_inside, write_streamed};
use super::diagnostic::{Diagnostic, Error, Result};

/// The maximum size of a file after decompression.
pub const MAX_FILE_BYTES: u64 = 256 << 20;
/// The maximum size of a file that is read as text.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;

static BUNDLED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/packs");
/// An index of the bundled files by path, because [`Dir::get_file`] searches the entire tree.
static BUNDLED_FILES: LazyLock<HashMap<&Path, &[u8]>> = LazyLock::new(|| {
    let mut files = HashMap::new();
    let mut directories = vec![&BUNDLED];
    while let Some(directory) = directories.pop() {
        files.extend(directory.files().map(|file| (file.path(), file.contents())));
        directories.extend(directory.dirs());
    }
    files
});

/// A tree of files. Paths use `/` and are relative to the tree's root.
#[derive(Clone)]
pub struct FileTree {
    name: String,
    backend: Backend,
}

#[derive(Clone)]
enum Backend {
    Directory(PathBuf, Option<AccessLog>),
    Zip { archive: Arc<Mutex<ZipArchive<BufReader<File>>>>, entries: Arc<BTreeMap<String, usize>> },
    Bundled(&'static Dir<'static>),
    Memory(Arc<BTreeMap<String, Vec<u8>>>),
}

/// The reason that a file could not be read. The caller adds the path and the location that references it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("there is no such file")]
    Missing,
    /// The file is missing, and this case variant of its path exists. Only [`CaseMatcher`] returns it.
    #[error("there is no such file, but there is `{0}`, which differs only in case")]
    WrongCase(String),
    #[error("the path leads outside the pack")]
    OutsidePack,
    #[error("the file is larger than the limit of {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("{0}")]
    Unreadable(String),
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

impl FileTree {
    /// Opens a directory or zip. The root is the directory that contains `marker` (`shaders` or `assets`), so wrapper
    /// directories are skipped, and `path` may be the `marker` directory itself.
    pub fn open(path: &Path, marker: &str) -> Result<Self> {
        let name = path.display().to_string();
        let create_error = |cause: &dyn std::fmt::Display| Error::input(format!("cannot read `{name}`: {cause}"));
        let path = path.canonicalize().map_err(|error| create_error(&error))?;
        if path.is_dir() {
            let tree = Self { name: name.clone(), backend: Backend::Directory(path.clone(), None) };
            let root = match path.parent() {
                Some(parent) if path.ends_with(marker) && !path.join(marker).is_dir() => parent.to_owned(),
                _ => path.join(tree.find_root(marker)?),
            };
            if let Err(cause @ FileError::OutsidePack) = canonicalize_inside(&root, marker) {
                return Err(create_error(&format!("`{marker}` is a symbolic link, and {cause}")));
            }
            return Ok(Self { name, backend: Backend::Directory(root, None) });
        }

        let file = BufReader::new(File::open(&path).map_err(|error| create_error(&error))?);
        let archive = ZipArchive::new(file).map_err(|error| create_error(&error))?;
        let paths = archive.file_names().enumerate().filter_map(|(index, entry)| {
            let entry = entry.ok()?.replace('\\', "/");
            if entry.ends_with('/') || entry.starts_with("__MACOSX/") {
                return None;
            }
            Some((resolve_path("", &entry).ok()?, index))
        });
        let entries = Arc::new(paths.collect::<BTreeMap<_, _>>());
        let archive = Arc::new(Mutex::new(archive));
        let entire_archive = Backend::Zip { archive: archive.clone(), entries: entries.clone() };
        let root = Self { name: name.clone(), backend: entire_archive }.find_root(marker)?;
        let entries = entries.iter().filter_map(|(path, index)| Some((path.strip_prefix(&root)?.to_owned(), *index)));
        Ok(Self { name, backend: Backend::Zip { archive, entries: Arc::new(entries.collect()) } })
    }

    /// Opens the directory `packs/<name>`, which is embedded in the binary.
    pub fn open_bundled(name: &str) -> Option<Self> {
        let directory = BUNDLED.dirs().find(|directory| directory.path() == Path::new(name))?;
        Some(Self { name: name.to_owned(), backend: Backend::Bundled(directory) })
    }

    /// Returns each embedded pack that contains a `marker` directory.
    pub fn iter_bundled(marker: &str) -> impl Iterator<Item = Self> {
        let directories = BUNDLED.dirs().filter(move |directory| directory.contains(directory.path().join(marker)));
        directories.filter_map(|directory| Self::open_bundled(directory.path().to_str()?))
    }

    /// Creates a tree from `(path, content)` pairs.
    pub fn in_memory<P: Into<String>, C: Into<Vec<u8>>>(files: impl IntoIterator<Item = (P, C)>) -> Self {
        let files = files.into_iter().map(|(path, content)| (path.into(), content.into())).collect();
        Self { name: "memory".to_owned(), backend: Backend::Memory(Arc::new(files)) }
    }

    /// Makes this tree and its clones record in `log` each file on disk that they access, even a missing one.
    pub fn with_access_log(mut self, log: &AccessLog) -> Self {
        if let Backend::Directory(_, access_log) = &mut self.backend {
            *access_log = Some(log.clone());
        }
        self
    }

    /// Returns the path or name by which the user specified this tree.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the root on disk, if the tree is backed by a directory.
    pub fn get_root_directory(&self) -> Option<&Path> {
        match &self.backend {
            Backend::Directory(root, _) => Some(root),
            _ => None,
        }
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, FileError> {
        self.read_with_limit(path, MAX_FILE_BYTES)
    }

    fn read_with_limit(&self, path: &str, max_bytes: u64) -> Result<Vec<u8>, FileError> {
        let path = resolve_path("", path)?;
        match &self.backend {
            Backend::Directory(root, log) => read_regular_file(&access_file(root, &path, log.as_ref())?, max_bytes),
            Backend::Zip { archive, entries } => with_zip_entry(archive, entries.get(&path), |entry| {
                let size = entry.size();
                read_to_end_with_limit(entry, size, max_bytes)
            }),
            Backend::Bundled(root) => {
                BUNDLED_FILES.get(&*root.path().join(path)).map(|bytes| bytes.to_vec()).ok_or(FileError::Missing)
            }
            Backend::Memory(files) => files.get(&path).cloned().ok_or(FileError::Missing),
        }
    }

    /// Returns the size in bytes of the file at `path`, without reading it.
    pub fn get_file_size(&self, path: &str) -> Result<u64, FileError> {
        let path = resolve_path("", path)?;
        match &self.backend {
            Backend::Directory(root, log) => Ok(fs::metadata(access_file(root, &path, log.as_ref())?)?.len()),
            Backend::Zip { archive, entries } => with_zip_entry(archive, entries.get(&path), |entry| Ok(entry.size())),
            Backend::Bundled(_) | Backend::Memory(_) => Ok(self.read(&path)?.len() as u64),
        }
    }

    /// Reads the file at `path` and decodes it with [`decode_text`].
    pub fn read_text(&self, path: &str) -> Result<String, FileError> {
        self.read_with_limit(path, MAX_TEXT_BYTES).map(|bytes| decode_text(&bytes))
    }

    /// Returns the entry names of `directory`. Subdirectory names end in `/`. A missing directory has no entries.
    pub fn list_directory(&self, directory: &str) -> BTreeSet<String> {
        let Ok(directory) = resolve_path("", directory) else { return BTreeSet::new() };
        match &self.backend {
            Backend::Directory(root, _) => {
                canonicalize_inside(root, &directory).map(|path| list_disk_directory(&path)).unwrap_or_default()
            }
            Backend::Zip { entries, .. } => list_children(entries, &directory),
            Backend::Bundled(root) => {
                let directory =
                    if directory.is_empty() { Some(*root) } else { root.get_dir(root.path().join(directory)) };
                let Some(directory) = directory else { return BTreeSet::new() };
                let entries = directory.entries().iter();
                entries.filter_map(|entry| format_entry_name(entry.path(), entry.as_dir().is_some())).collect()
            }
            Backend::Memory(files) => list_children(files, &directory),
        }
    }

    /// Returns the path of the shallowest directory that contains `marker`. The path is empty or ends in `/`.
    fn find_root(&self, marker: &str) -> Result<String> {
        let name = &self.name;
        let marker_entry = format!("{marker}/");
        let match_root = |directory: &VfsPath| {
            directory.list_directory().contains(&marker_entry).then(|| directory.to_string() + "/")
        };
        match &VfsPath::Pack(self.clone(), String::new()).search_breadth_first(&['.'], match_root)[..] {
            [] => {
                let mut error = Diagnostic::error(format!("`{name}` is not a pack: it has no `{marker}` directory"));
                if let Some(variant) = self.find_miscased_marker(marker) {
                    error = error.with_help(format!("`{variant}` differs only in case: rename it to `{marker}`"));
                }
                Err(error.into_input_error())
            }
            [root] => Ok(root.trim_start_matches('/').to_owned()),
            [first, second, ..] => {
                Err(Error::input(format!("`{name}` contains multiple packs, such as `{first}` and `{second}`")))
            }
        }
    }

    /// Returns the path of a directory that would be `marker` if case were ignored. It may be the root itself.
    fn find_miscased_marker(&self, marker: &str) -> Option<String> {
        let root = Path::new(&self.name);
        if root.file_name().is_some_and(|name| name.eq_ignore_ascii_case(marker)) {
            return Some(self.name.clone());
        }
        let get_variant = |directory: &VfsPath| {
            Some(root.join(directory.as_path()).join(CaseMatcher::new(directory.clone()).find_variant(marker)?))
        };
        let variants = VfsPath::Pack(self.clone(), String::new()).search_breadth_first(&['.'], get_variant);
        Some(variants.first()?.display().to_string())
    }
}

/// Joins `path` to `directory` and removes `.` and `..` components. A `path` with a leading `/` is root-relative.
pub fn resolve_path(directory: &str, path: &str) -> Result<String, FileError> {
    let directory = if path.starts_with(['/', '\\']) { "" } else { directory };
    let mut components = Vec::new();
    for component in directory.split('/').chain(path.split(['/', '\\'])) {
        match component {
            "" | "." => {}
            ".." => {
                components.pop().ok_or(FileError::OutsidePack)?;
            }
            _ => components.push(component),
        }
    }
    Ok(components.join("/"))
}

/// Decodes `bytes` and normalizes line endings to `\n`. A byte-order mark selects the encoding and is removed. Without
/// one, invalid UTF-8 is replaced with U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() }
}

/// Reads a regular file of at most [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Vec<u8>, FileError> {
    read_regular_file(path, MAX_FILE_BYTES)
}

fn read_regular_file(path: &Path, max_bytes: u64) -> Result<Vec<u8>, FileError> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(FileError::Unreadable("the path is not a regular file".to_owned()));
    }
    read_to_end_with_limit(File::open(path)?, metadata.len(), max_bytes)
}

/// Canonicalizes `path` relative to `root`. Fails if a symbolic link resolves outside `root`.
fn canonicalize_inside(root: &Path, path: &str) -> Result<PathBuf, FileError> {
    let canonical_path = root.join(path).canonicalize()?;
    if canonical_path.starts_with(root) { Ok(canonical_path) } else { Err(FileError::OutsidePack) }
}

/// Like [`canonicalize_inside`], and records in `log` the file and each symbolic link that is followed.
fn access_file(root: &Path, path: &str, log: Option<&AccessLog>) -> Result<PathBuf, FileError> {
    let target = canonicalize_inside(root, path);
    if let Some(log) = log {
        let requested = root.join(path);
        if target.as_ref() == Ok(&requested) {
            log.record([requested]);
        } else if let Ok(ResolvedPath { target, links }) = resolve_links(&requested) {
            log.record(links.into_iter().chain([target]));
        }
    }
    target
}

fn list_disk_directory(directory: &Path) -> BTreeSet<String> {
    let paths = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter_map(|path| format_entry_name(&path, path.is_dir())).collect()
}

fn format_entry_name(path: &Path, is_directory: bool) -> Option<String> {
    Some(format!("{}{}", path.file_name()?.to_str()?, if is_directory { "/" } else { "" }))
}

fn with_zip_entry<T>(
    archive: &Mutex<ZipArchive<BufReader<File>>>,
    index: Option<&usize>,
    use_entry: impl FnOnce(ZipFile<'_, BufReader<File>>) -> Result<T, FileError>,
) -> Result<T, FileError> {
    let mut archive = archive.lock();
    let entry = archive.by_index(*index.ok_or(FileError::Missing)?);
    use_entry(entry.map_err(|error| FileError::Unreadable(error.to_string()))?)
}

fn read_to_end_with_limit(reader: impl Read, declared_size: u64, max_bytes: u64) -> Result<Vec<u8>, FileError> {
    if declared_size > max_bytes {
        return Err(FileError::TooLarge(max_bytes));
    }
    let mut bytes = Vec::with_capacity(declared_size as usize + 1);
    reader.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes { Err(FileError::TooLarge(max_bytes)) } else { Ok(bytes) }
}

fn list_children<T>(paths: &BTreeMap<String, T>, directory: &str) -> BTreeSet<String> {
    let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
    let descendants = paths.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
    descendants.filter_map(|path| path.split_inclusive('/').next()).map(str::to_owned).collect()
}
