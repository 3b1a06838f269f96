//! Finds the file that a path would name on a case-insensitive file system: [`CaseMatcher`].

use std::collections::HashMap;

use super::{FileError, FileTree, VfsPath};

/// The maximum number of directories that are searched for one path component. Cyclic links can multiply them.
const MAX_CANDIDATE_COUNT: usize = 8;

/// Searches below one directory, and lists each subdirectory at most once.
pub struct CaseMatcher {
    base: VfsPath,
    /// For each directory, its entry names, keyed by their lowercase form.
    listings: HashMap<String, HashMap<String, Vec<String>>>,
}

impl CaseMatcher {
    pub fn new(base: VfsPath) -> Self {
        Self { base, listings: HashMap::new() }
    }

    pub fn for_pack(files: &FileTree) -> Self {
        Self::new(VfsPath::Pack(files.clone(), String::new()))
    }

    /// Returns the path of an existing file or directory that differs from the missing `path` only in case.
    pub fn find_variant(&mut self, path: &str) -> Option<String> {
        let mut candidates = vec![String::new()];
        for component in path.split('/') {
            let mut matches = Vec::new();
            for directory in &candidates {
                let names = self.find_names(directory, component);
                matches.extend(names.iter().map(|name| format!("{directory}{name}/")));
            }
            matches.truncate(MAX_CANDIDATE_COUNT);
            candidates = matches;
        }
        candidates.into_iter().map(|variant| variant.trim_end_matches('/').to_owned()).find(|variant| variant != path)
    }

    /// Converts [`FileError::Missing`] to [`FileError::WrongCase`] if `path` has a case variant.
    pub fn refine_error(&mut self, path: &str, error: FileError) -> FileError {
        if error != FileError::Missing {
            return error;
        }
        self.find_variant(path).map_or(error, FileError::WrongCase)
    }

    /// Returns the names in `directory` that equal `component` if case is ignored.
    fn find_names(&mut self, directory: &str, component: &str) -> Vec<String> {
        if matches!(component, "" | "." | "..") {
            return vec![component.to_owned()];
        }
        let listing = self.listings.entry(directory.to_owned()).or_insert_with(|| {
            let mut listing = HashMap::<_, Vec<_>>::new();
            let Ok(directory_path) = self.base.join(directory) else { return listing };
            for name in directory_path.list_directory() {
                let name = name.trim_end_matches('/');
                listing.entry(name.to_lowercase()).or_default().push(name.to_owned());
            }
            listing
        });
        listing.get(&component.to_lowercase()).cloned().unwrap_or_default()
    }
}
