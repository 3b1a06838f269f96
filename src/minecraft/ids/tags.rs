//! The blocks in a block tag, from the built-in table and the `data` directories of resource packs: [`BlockTag`].

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::base::diagnostic::Result;
use crate::minecraft::block::{BlockState, renames};
use crate::minecraft::resource_location::{DEFAULT_NAMESPACE, qualify_id, split_id};

const BUILT_IN_TAGS: &str = include_str!("block_tags.txt");

/// The directory of block tags in a namespace: since 1.21, and before it.
const TAG_DIRECTORIES: [&str; 2] = ["tags/block", "tags/blocks"];

/// The members of a tag and of all the tags that it includes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockTag {
    /// Patterns for [`BlockState::matches_any`], from the built-in table.
    patterns: Vec<&'static str>,
    /// Qualified block ids from tag files.
    block_names: BTreeSet<String>,
}

/// Supplies the tag files of resource packs.
pub trait TagSource {
    /// Returns every tag file that any pack has at one of `paths`, lowest pack first.
    fn read_tag_files(&self, paths: &[String]) -> Result<Vec<TagFile>>;
}

/// The JSON definition of a tag in one resource pack.
#[derive(Deserialize)]
pub struct TagFile {
    /// Whether the definitions of lower packs are discarded instead of extended.
    #[serde(default)]
    replace: bool,
    values: Vec<TagEntry>,
}

/// A block's id, or `#` and a tag's id.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an id, or an object with an `id`")]
enum TagEntry {
    Id(String),
    Object { id: String },
}

impl BlockTag {
    /// Collects the members of `tag_id`. Returns `None` if neither the built-in table nor `resources` defines the tag.
    pub fn resolve(tag_id: &str, resources: &dyn TagSource) -> Result<Option<Self>> {
        let mut tag = Self::default();
        let mut pending_ids = Vec::new();
        if !tag.add_definitions(tag_id, resources, &mut pending_ids)? {
            return Ok(None);
        }
        let mut visited_ids = BTreeSet::from([qualify_id(tag_id)]);
        while let Some(included_id) = pending_ids.pop() {
            if visited_ids.insert(included_id.clone()) {
                tag.add_definitions(&included_id, resources, &mut pending_ids)?;
            }
        }
        Ok(Some(tag))
    }

    pub fn contains(&self, state: &BlockState) -> bool {
        self.block_names.contains(state.name()) || self.patterns.iter().any(|pattern| state.matches_any(pattern))
    }

    /// Adds the blocks that `tag_id` lists, and appends the tags that it lists to `included_ids`. Returns whether
    /// `tag_id` is defined.
    fn add_definitions(
        &mut self,
        tag_id: &str,
        resources: &dyn TagSource,
        included_ids: &mut Vec<String>,
    ) -> Result<bool> {
        let (namespace, path) = split_id(tag_id);
        // A pack's entry must not name a file outside the tag directory.
        if tag_id.contains("..") || tag_id.parse::<BlockState>().is_err() {
            return Ok(false);
        }
        let paths = TAG_DIRECTORIES.map(|directory| format!("data/{namespace}/{directory}/{path}.json"));
        let files = resources.read_tag_files(&paths)?;
        for file in files.iter().rev() {
            for TagEntry::Id(id) | TagEntry::Object { id } in &file.values {
                if let Some(included_id) = id.strip_prefix('#') {
                    included_ids.push(qualify_id(included_id));
                } else {
                    self.block_names.insert(renames::upgrade_block_state(BlockState::new(id, []), 0).name().to_owned());
                }
            }
            if file.replace {
                return Ok(true);
            }
        }
        let mut is_defined = !files.is_empty();
        for (_, members) in iter_built_in_rows().filter(|(name, _)| (DEFAULT_NAMESPACE, *name) == (namespace, path)) {
            is_defined = true;
            for member in members.split_whitespace() {
                match member.strip_prefix('#') {
                    Some(included_id) => included_ids.push(qualify_id(included_id)),
                    None => self.patterns.push(member),
                }
            }
        }
        Ok(is_defined)
    }
}

/// Returns the name and the space-separated members of each row of the built-in table.
pub fn iter_built_in_rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = BUILT_IN_TAGS.lines().filter(|row| !row.starts_with('#'));
    rows.map(|row| row.split_once(' ').unwrap_or((row, "")))
}
