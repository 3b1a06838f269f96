//! Atomic file writes: [`write_atomically`].

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, PersistError};

use super::interrupt::WriteGuard;
use super::resolve_links;
use crate::base::diagnostic::{Error, Result};

/// Writes a file atomically, creating its directory. If `path` is a symbolic link, its target is written.
///
/// Use it only for a path that the user named. For a path that a pack can influence, use [`write_inside`].
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    write_streamed(path, |file| file.write_all(content))
}

/// Like [`write_atomically`], for content that `write_content` writes incrementally.
pub fn write_streamed(path: &Path, write_content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let destination = match fs::metadata(path) {
        // A link to a pipe, such as `/dev/stdout`, may have no target path.
        Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => {
            return File::create(path).and_then(|mut file| write_content(&mut file)).map_err(convert_error(path));
        }
        // This includes a link that the system does not allow this user to follow.
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => resolve_links(path),
    };
    let target = destination.map_err(convert_error(path))?.target;
    write_via_temporary_file(&target, write_content, |file| file.persist(&target)).map_err(convert_error(path))
}

/// Atomically writes the file that [`resolve_inside`] returns for `root` and `relative_path`.
pub fn write_inside(root: &Path, relative_path: &str, content: &[u8]) -> Result<()> {
    let target = resolve_inside(root, relative_path)?;
    write_via_temporary_file(&target, |file| file.write_all(content), |file| file.persist(&target))
        .map_err(convert_error(&root.join(relative_path)))
}

/// Returns the path to replace in order to write `relative_path` without modifying anything outside `root`.
///
/// Symbolic links are followed if they resolve inside `root`. Any other link is an error if it is a directory component
/// of `relative_path`. If it is the last component, the link itself is the path to replace.
pub fn resolve_inside(root: &Path, relative_path: &str) -> Result<PathBuf> {
    let path = root.join(relative_path);
    let resolve = || {
        let resolved_root = resolve_links(root)?.target;
        if let Ok(resolved) = resolve_links(&path)
            && resolved.target.starts_with(&resolved_root)
        {
            return Ok(resolved.target);
        }
        let directory = resolve_links(path.parent().unwrap_or(root))?.target;
        match path.file_name() {
            Some(name) if directory.starts_with(&resolved_root) => Ok(directory.join(name)),
            _ => Err(io::Error::other(format!("a symbolic link in the path leads outside `{}`", root.display()))),
        }
    };
    resolve().map_err(convert_error(&path))
}

/// Like [`write_atomically`], but fails if `path` exists, even as a dangling link.
pub fn create_atomically(path: &Path, content: &[u8]) -> Result<()> {
    write_via_temporary_file(path, |file| file.write_all(content), |file| file.persist_noclobber(path))
        .map_err(convert_error(path))
}

/// Calls `write_content` on a temporary file in the directory of `path`, and then `persist` to move it to `path`.
fn write_via_temporary_file(
    path: &Path,
    write_content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    persist: impl FnOnce(NamedTempFile) -> Result<File, PersistError>,
) -> io::Result<()> {
    let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(directory)?;
    let _guard = WriteGuard::acquire();
    // `File::create_new` applies the default permissions, whereas `tempfile` would make the file private.
    let mut file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    write_content(file.as_file_mut())?;
    if let Ok(old_metadata) = fs::symlink_metadata(path)
        && old_metadata.is_file()
    {
        file.as_file().set_permissions(old_metadata.permissions())?;
    }
    persist(file).map(drop).map_err(|error| error.error)
}

fn convert_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::input(format!("cannot write `{}`: {error}", path.display()))
}
