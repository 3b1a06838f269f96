//! Reads block tags from the `data` directories of resource packs.

use super::resources::Resources;
use crate::base::diagnostic::Result;
use crate::minecraft::ids::{TagFile, TagSource};

impl TagSource for Resources {
    fn read_tag_files(&self, paths: &[String]) -> Result<Vec<TagFile>> {
        self.read_json_from_each_pack(paths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::vfs::FileTree;
    use crate::minecraft::ids::{BlockTag, iter_built_in_rows};

    /// Returns those of the space-separated `block_names` that are in the tag `tag_id`.
    fn filter_members(tag_id: &str, resources: &Resources, block_names: &str) -> String {
        let tag = BlockTag::resolve(tag_id, resources).unwrap().unwrap();
        block_names.split(' ').filter(|name| tag.contains(&name.parse().unwrap())).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn built_in_tags_include_nested_tags() {
        let resources = Resources::open_built_in();
        assert_eq!(filter_members("wooden_doors", &resources, "oak_door iron_door"), "oak_door");
        assert_eq!(filter_members("wool_carpets", &resources, "red_carpet moss_carpet"), "red_carpet");
        assert_eq!(filter_members("mineable/axe", &resources, "warped_stem stone chest"), "warped_stem chest");
        for (_, members) in iter_built_in_rows() {
            for included_id in members.split_whitespace().filter_map(|member| member.strip_prefix('#')) {
                assert!(BlockTag::resolve(included_id, &resources).unwrap().is_some(), "{included_id}");
            }
        }
        assert_eq!(BlockTag::resolve("c:leaves", &resources).unwrap(), None);
    }

    #[test]
    fn tag_files_extend_or_replace_lower_definitions() {
        let resources = Resources::open_built_in().with_pack(FileTree::in_memory([
            ("data/minecraft/tags/block/oak_logs.json", r#"{"values": ["mod:trunk"]}"#),
            ("data/minecraft/tags/blocks/sand.json", r#"{"replace": true, "values": ["gravel"]}"#),
            ("data/c/tags/block/cyclic.json", r##"{"values": ["#c:cyclic", {"id": "#sand"}, "iron_chain"]}"##),
            ("data/c/tags/block/invalid.json", r#"{"values": [1]}"#),
        ]));
        assert_eq!(filter_members("logs", &resources, "oak_log mod:trunk other:trunk"), "oak_log mod:trunk");
        assert_eq!(filter_members("c:cyclic", &resources, "sand gravel chain"), "gravel chain");
        let error = BlockTag::resolve("c:invalid", &resources).unwrap_err().to_string();
        assert!(error.contains("data/c/tags/block/invalid.json:1") && error.contains("expected an id"), "{error}");
    }
}
