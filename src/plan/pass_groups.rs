//! Groups a frame's passes for display to the user: [`PassGroup::group_passes`].

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Pass, PassKind, TextureKey};

/// Consecutive passes that have the same name.
pub struct PassGroup {
    pub id: PassGroupId,
    /// Indices into the slice that was passed to [`Self::group_passes`].
    pub pass_indices: Range<usize>,
    pub input_textures: Vec<TextureKey>,
    pub output_textures: Vec<TextureKey>,
}

/// Identifies a pass group, and is stable across reloads.
#[derive(Clone, Debug, PartialEq)]
pub struct PassGroupId {
    pub name: String,
    /// The number of earlier groups that have the same name.
    pub occurrence_index: usize,
}

impl PassGroup {
    pub fn group_passes(passes: &[Pass]) -> Vec<Self> {
        let mut groups = Vec::<Self>::new();
        for chunk in passes.chunk_by(|left, right| left.name == right.name) {
            let name = chunk[0].name.clone();
            let start_index = groups.last().map_or(0, |group| group.pass_indices.end);
            let occurrence_index = groups.iter().filter(|group| group.id.name == name).count();
            groups.push(Self {
                id: PassGroupId { name, occurrence_index },
                pass_indices: start_index..start_index + chunk.len(),
                input_textures: collect_textures(chunk, PassKind::list_input_textures),
                output_textures: collect_textures(chunk, PassKind::list_output_textures),
            });
        }
        groups
    }

    /// Returns the group that has `id`, or else the last of `groups`.
    pub fn find_or_last<'a>(groups: &'a [Self], id: Option<&PassGroupId>) -> Option<&'a Self> {
        groups.iter().find(|group| Some(&group.id) == id).or(groups.last())
    }
}

/// Returns the textures that `list_textures` returns for any of `passes`, sorted and deduplicated.
fn collect_textures(passes: &[Pass], list_textures: fn(&PassKind) -> Vec<TextureKey>) -> Vec<TextureKey> {
    Vec::from_iter(passes.iter().flat_map(|pass| list_textures(&pass.kind)).collect::<BTreeSet<_>>())
}
