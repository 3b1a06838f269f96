//! A pack's stage files and all that they include, each read once: [`SourceSet`].

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::lex::FileFormat;
use super::source_file::{ROOT, SourceFile};
use crate::base::diagnostic::{Code, Error, Result};
use crate::base::vfs::{CaseMatcher, FileError, FileTree};

/// The limits on all of a pack's stages and includes together.
const MAX_FILES: usize = 50_000;
const MAX_BYTES: usize = 64 << 20;
/// The maximum number of unreadable files for which a case variant is searched.
const MAX_CASE_SEARCHES: usize = 1000;

/// The files by their paths below [`ROOT`].
#[derive(Clone, Default)]
pub struct SourceSet(BTreeMap<String, Result<Arc<SourceFile>, FileError>>);

impl SourceSet {
    /// Reads `roots` and what they include, in inactive branches too, since the loaders find options in those.
    pub fn read(files: &FileTree, roots: impl IntoIterator<Item = String>) -> Result<Self> {
        let create_limit_error = |limit: String| {
            Error::Pack(vec![
                Code::Limit.error(format!("the sources of `{}` exceed the limit of {limit}", files.name())),
            ])
        };
        let mut sources = BTreeMap::new();
        let total_bytes = AtomicUsize::new(0);
        let mut unread_paths: Vec<_> = roots.into_iter().collect();
        while !unread_paths.is_empty() {
            let read_file = |path: String| {
                let text = files.read_text(&format!("{ROOT}/{path}"));
                let source = text.map(|text| Arc::new(SourceFile::new(path.clone(), text, FileFormat::Glsl)));
                let includes: Vec<_> = source.iter().flat_map(|source| source.iter_includes()).collect();
                // A file that is too large has cost the time to read it up to the limit.
                let text_bytes = match &source {
                    Err(FileError::TooLarge(limit)) => *limit as usize,
                    source => source.as_ref().map_or(0, |source| source.text.len()),
                };
                let byte_count = text_bytes + includes.iter().map(String::len).sum::<usize>();
                let is_within_limit = total_bytes.fetch_add(byte_count, Ordering::Relaxed) + byte_count <= MAX_BYTES;
                is_within_limit.then_some(((path, source), includes))
            };
            if sources.len() + unread_paths.len() > MAX_FILES {
                return Err(create_limit_error(format!("{MAX_FILES} files")));
            }
            let batch: Option<(Vec<_>, Vec<_>)> = unread_paths.into_par_iter().map(read_file).collect();
            let (entries, includes) = batch.ok_or_else(|| create_limit_error(format!("{} MiB", MAX_BYTES >> 20)))?;
            sources.extend(entries);
            unread_paths = includes.into_iter().flatten().filter(|path| !sources.contains_key(path)).collect();
            unread_paths.sort();
            unread_paths.dedup();
        }
        let mut matcher = CaseMatcher::for_pack(files);
        let errors = sources.iter_mut().filter_map(|(path, source)| Some((path, source.as_mut().err()?)));
        for (path, error) in errors.take(MAX_CASE_SEARCHES) {
            *error = matcher.refine_error(&format!("{ROOT}/{path}"), error.clone());
        }
        Ok(Self(sources))
    }

    pub fn get(&self, path: &str) -> Result<&Arc<SourceFile>, FileError> {
        self.0.get(path).ok_or(FileError::Missing)?.as_ref().map_err(Clone::clone)
    }

    /// Returns the files that could be read, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.0.values().flatten()
    }

    /// Returns the paths of `roots` and of all that they could include.
    pub fn find_reachable(&self, mut roots: Vec<String>) -> BTreeSet<String> {
        let mut reached = BTreeSet::new();
        while let Some(path) = roots.pop() {
            let source = self.get(&path);
            if reached.insert(path)
                && let Ok(source) = source
            {
                roots.extend(source.iter_includes());
            }
        }
        reached
    }

    /// Gives the file at `path` a new `text`. The other files keep their tokens.
    pub fn replace(&mut self, path: &str, text: String) {
        self.0.insert(path.to_owned(), Ok(Arc::new(SourceFile::new(path.to_owned(), text, FileFormat::Glsl))));
    }
}
