//! Stage files that are not read because their names have the wrong case.

use super::programs;
use crate::base::vfs::{CaseMatcher, FileTree};
use crate::glsl::ROOT;

/// Returns the path of a stage file that would be read if its path were in lowercase.
pub(super) fn find_miscased_stage(files: &FileTree) -> Option<String> {
    let mut matcher = CaseMatcher::for_pack(files);
    for directory in [ROOT.to_owned(), format!("{ROOT}/world0"), format!("{ROOT}/world-1"), format!("{ROOT}/world1")] {
        let actual_directory = matcher.find_variant(&directory).unwrap_or_else(|| directory.clone());
        let lowercase_names = files.list_directory(&actual_directory).iter().map(|name| name.to_lowercase()).collect();
        let programs = programs::find_programs(&format!("{directory}/"), &lowercase_names, &[], false);
        let mut stages = programs.iter().flat_map(|program| program.stages.values());
        if let Some(variant) = stages.find_map(|path| matcher.find_variant(path)) {
            return Some(variant);
        }
    }
    None
}
