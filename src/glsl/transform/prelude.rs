//! What the loaders and the compatibility profile declare for a pack: `shaders/prelude.glsl`.

use std::sync::{Arc, LazyLock, OnceLock};

use strum::VariantArray;
use ustr::{Ustr, UstrSet};

use super::PREFIX;
use super::lower::lower_generated;
use super::unit::{Declaration, TranslationUnit};
use crate::glsl::preprocess::{FileFormat, Macro, Origin, SourceFile, SourceSet, preprocess};
use crate::glsl::sema::Storage;
use crate::gpu_types::Stage;

static SOURCE: LazyLock<Arc<SourceFile>> = LazyLock::new(|| {
    let text = crate::base::vfs::decode_text(include_bytes!("../../../shaders/prelude.glsl"));
    Arc::new(SourceFile::new("prelude.glsl".to_owned(), text, FileFormat::Glsl))
});

fn get_prelude(stage: Stage) -> &'static [Declaration] {
    static PRELUDES: [OnceLock<Vec<Declaration>>; Stage::VARIANTS.len()] = [const { OnceLock::new() }; _];
    PRELUDES[stage as usize].get_or_init(|| {
        let macros = [Macro::new_object_like(&stage.get_file_extension().to_uppercase(), "")];
        let tokens = preprocess(&SOURCE, &SourceSet::default(), &macros).tokens;
        lower_generated(tokens.into_iter().map(|token| token.with_origin(Origin::GENERATED)).collect(), stage)
    })
}

/// Returns the names of the compatibility profile that the prelude declares with [`PREFIX`], in any stage.
pub fn iter_compatibility_names() -> impl Iterator<Item = Ustr> {
    let names = SOURCE.get_lexed().tokens.iter().filter_map(|token| token.text.as_str().strip_prefix(PREFIX));
    names
        .filter(|name| name.starts_with("gl_") || name.starts_with("shadow2D") || *name == "ftransform")
        .map(Ustr::from)
}

/// Prepends the declarations of the prelude that `unit` does not make itself. Dead code elimination removes the unused ones.
pub fn prepend_prelude(unit: &mut TranslationUnit) {
    let declared: UstrSet = unit.declarations.iter().flat_map(Declaration::get_names).copied().collect();
    let referenced = unit.collect_referenced_names();
    let is_needed = |declaration: &&Declaration| {
        let names = declaration.get_names();
        !names.iter().any(|name| declared.contains(name))
            && (declaration.get_storage() != Storage::Output || referenced.contains(&names[0]))
    };
    unit.declarations.splice(0..0, get_prelude(unit.stage).iter().filter(is_needed).cloned());
}
