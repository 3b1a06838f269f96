//! Follows the symbolic links in a path that need not exist: [`resolve_links`].

use std::io;
use std::path::{Component, Path, PathBuf};

/// The maximum number of links in one path, as on Linux.
const MAX_LINK_COUNT: usize = 40;

pub struct ResolvedPath {
    /// An absolute path with no links, `.` or `..`. It may not exist.
    pub target: PathBuf,
    /// The location of each link that was followed, normalized like `target`.
    pub links: Vec<PathBuf>,
}

/// Like [`Path::canonicalize`], but also resolves missing paths and dangling links. Fails if the links form a cycle.
pub fn resolve_links(path: &Path) -> io::Result<ResolvedPath> {
    let mut target = PathBuf::new();
    let mut links = Vec::new();
    let mut remaining = std::path::absolute(path)?;
    loop {
        let mut components = remaining.components();
        let Some(component) = components.next() else { return Ok(ResolvedPath { target, links }) };
        let mut rest = components.as_path().to_owned();
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = target.pop(),
            Component::Prefix(_) | Component::RootDir => target.push(component),
            Component::Normal(name) => {
                let entry = target.join(name);
                if let Ok(link_content) = entry.read_link() {
                    if links.len() == MAX_LINK_COUNT {
                        return Err(io::Error::other("too many levels of symbolic links"));
                    }
                    links.push(entry);
                    rest = link_content.join(rest);
                } else {
                    // On Windows, this also gives the case and the prefix that other canonical paths have.
                    target = entry.canonicalize().unwrap_or(entry);
                }
            }
        }
        remaining = rest;
    }
}
