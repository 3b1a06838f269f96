//! Collects the warnings about block models and their files.

use std::collections::BTreeSet;

use crate::base::diagnostic::{self, Diagnostic, Error, format_truncated_list};

#[derive(Default)]
pub struct ModelWarnings {
    errors: Vec<Error>,
    /// The files that a pack references and no pack contains.
    missing_paths: BTreeSet<String>,
    /// The names of the blocks that are drawn with a fallback model.
    fallback_blocks: BTreeSet<String>,
}

impl ModelWarnings {
    pub fn add_error(&mut self, error: Error) {
        self.errors.push(error);
    }

    pub fn add_missing_file(&mut self, path: String) {
        self.missing_paths.insert(path);
    }

    pub fn add_fallback_block(&mut self, block_name: &str) {
        self.fallback_blocks.insert(block_name.to_owned());
    }

    pub fn append(&mut self, mut other: Self) {
        self.errors.append(&mut other.errors);
        self.missing_paths.extend(other.missing_paths);
        self.fallback_blocks.extend(other.fallback_blocks);
    }

    /// Returns a warning for each invalid file, one for all missing files, and one for all fallback blocks.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        const HELP: &str = "to use the game's models and textures, pass its client jar before any other resource \
                            pack: `--resources ~/.minecraft/versions/1.21.1/1.21.1.jar`";
        let mut warnings: Vec<_> = self.errors.into_iter().map(Error::into_warning).collect();
        if !self.missing_paths.is_empty() {
            let paths = format_truncated_list(self.missing_paths.iter().map(|path| format!("`{path}`")), 20);
            warnings.push(Diagnostic::warning(format!("the resource packs reference missing files: {paths}")));
        }
        if !self.fallback_blocks.is_empty() {
            let names = format_truncated_list(self.fallback_blocks.into_iter(), 300);
            let message = format!("fallback models are drawn for blocks that have no model: {names}");
            warnings.push(Diagnostic::warning(message).with_help(HELP));
        }
        diagnostic::merge_duplicates(warnings)
    }
}
