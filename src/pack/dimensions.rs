//! Maps each dimension to the directory that contains its programs.

use super::properties::Properties;
use crate::minecraft::{Dimension, Loader};

/// Returns the candidate program directories for `dimension` in priority order. Each is empty or ends in `/`. The
/// caller uses the first one that contains programs.
///
/// `mapping` is the pack's `dimension.properties`.
pub fn list_candidate_directories(
    dimension: Dimension,
    mapping: Option<&Properties>,
    loader: Loader,
    directory_exists: impl Fn(&str) -> bool,
) -> Vec<String> {
    let world_directory = &*format!("world{}/", dimension.number());
    // An absolute path or a `..` would make `expand` write outside its output directory.
    let is_contained = |directory: &str| !directory.starts_with(['/', '\\']) && !directory.contains("..");
    let entries: Vec<_> = match mapping {
        Some(mapping) => {
            mapping.iter_with_prefix("dimension.").filter(|(directory, _)| is_contained(directory)).collect()
        }
        None => Vec::new(),
    };
    let directories = match loader {
        Loader::Optifine => vec![if directory_exists(world_directory) { world_directory } else { "" }],
        Loader::Iris if entries.is_empty() => {
            vec![world_directory, if directory_exists("world0/") { "world0/" } else { "" }]
        }
        Loader::Iris => {
            let find_directory = |dimension_id: &str| {
                let matches_id = |pattern: &str| {
                    pattern.strip_prefix("minecraft:").unwrap_or(pattern) == dimension_id
                        || dimension_id == "*" && pattern == "*:*"
                };
                let entry = entries.iter().rfind(|(_, entry)| entry.value.split_whitespace().any(matches_id));
                entry.map(|(directory, _)| format!("{directory}/"))
            };
            let fallback = find_directory("*").unwrap_or_default();
            return match find_directory(dimension.id()) {
                Some(directory) => vec![directory, fallback],
                None => vec![fallback],
            };
        }
    };
    directories.into_iter().map(str::to_owned).collect()
}
