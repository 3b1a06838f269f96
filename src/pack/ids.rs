//! Reads `block.properties`, `item.properties` and `entity.properties`: [`ConfiguredPack::read_id_maps`].

use super::{ConfiguredPack, Properties, read_optional_file};
use crate::base::diagnostic::{self, MAX_DIAGNOSTICS_PER_CHECK, Result};
use crate::minecraft::ids::{IdMaps, TagSource};

impl ConfiguredPack<'_> {
    /// Reads the block, item and entity files. `resources` may define block tags.
    pub fn read_id_maps(&self, resources: &dyn TagSource) -> Result<IdMaps> {
        let option_macros = self.pack.options.build_macros(&self.values);
        let macros: Vec<_> = self.macros.iter().cloned().chain(option_macros).collect();
        let mut diagnostics = Vec::new();
        let mut read_file = |name: &str| -> Result<Option<Properties>> {
            let text = read_optional_file(&self.pack.files, name)?;
            Ok(text.map(|text| Properties::parse_preprocessed(name, &text, &macros, &mut diagnostics)))
        };
        let files = [read_file("block.properties")?, read_file("item.properties")?, read_file("entity.properties")?];
        diagnostic::fail_on_errors(diagnostics)?;
        let get_pairs = |properties: &Properties| -> Vec<_> {
            properties.iter().map(|entry| (entry.key.to_owned(), entry.value.to_owned())).collect()
        };
        let [block, item, entity] = files.each_ref().map(|file| file.as_ref().map(get_pairs));
        let mut ids = IdMaps::new(block.as_deref(), item.as_deref(), entity.as_deref());
        if let [Some(block_properties), ..] = &files {
            load_block_tags(block_properties, resources, &mut ids)?;
        }
        Ok(ids)
    }
}

/// Resolves each `%tag` in `block_properties`, and adds a located warning to `ids` for each tag that matches no block.
fn load_block_tags(block_properties: &Properties, resources: &dyn TagSource, ids: &mut IdMaps) -> Result<()> {
    for entry in block_properties.iter() {
        for tag in entry.value.split_whitespace().filter(|token| token.starts_with('%')) {
            if let Some(warning) = ids.load_tag(entry.key, tag, resources)?
                && ids.warnings.len() < MAX_DIAGNOSTICS_PER_CHECK
            {
                // `locate_word` searches for one identifier, and the longest is the least likely to be on another line.
                let identifier = tag.split(['%', ':', '/', '=', ',']).max_by_key(|part| part.len());
                ids.warnings.push(warning.with_location(entry.locate_word(identifier.unwrap_or_default())));
            }
        }
    }
    Ok(())
}
