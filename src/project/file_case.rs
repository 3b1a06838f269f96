//! Finds optional files of a pack that are ignored because their names have the wrong case.

use super::PACK_SCENE_FILE;
use super::manifest::MANIFEST_FILE;
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::vfs::{CaseMatcher, FileError, FileTree};

const OPTIONAL_FILES: [&str; 7] = [
    "shaders/shaders.properties",
    "shaders/block.properties",
    "shaders/item.properties",
    "shaders/entity.properties",
    "shaders/dimension.properties",
    PACK_SCENE_FILE,
    MANIFEST_FILE,
];

/// Returns a warning for each optional file that is missing while a case variant of it exists.
pub fn find_miscased_files(files: &FileTree) -> Vec<Diagnostic> {
    let mut matcher = CaseMatcher::for_pack(files);
    let mut warnings = Vec::new();
    for path in OPTIONAL_FILES {
        if files.get_file_size(path) == Err(FileError::Missing)
            && let Some(variant) = matcher.find_variant(path)
        {
            let warning =
                Code::FileCase.warning(format!("`{variant}` is not read, because its name has the wrong case"));
            warnings.push(warning.with_help(format!("rename it to `{path}`")));
        }
    }
    warnings
}
