//! Loads the faces of block states, before their textures are stitched: [`load_unbaked_models`].

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::Part;
use super::blockstate::{Definition, Variant};
use super::fallback::{FallbackModel, HARD_CODED_MODEL_BLOCKS};
use super::model_file::{ModelFile, UnbakedFace};
use super::warnings::ModelWarnings;
use crate::assets::resources::{Resources, get_asset_path};
use crate::base::diagnostic::Error;
use crate::minecraft::block::{BlockProperties, BlockShape, BlockState};
use crate::minecraft::{DEFAULT_NAMESPACE, split_id};

/// The maximum number of faces of one block state, summed over all its parts and variants.
pub const MAX_FACE_COUNT: usize = 1 << 14;

pub type UnbakedModel = Vec<Part<UnbakedFace>>;

/// Loads a model for each of `states`, which all belong to one block. A model comes from `resources`, or else from the
/// built-in pack, or else from a [`FallbackModel`]. Returns no models for air and fluids.
pub fn load_unbaked_models(
    resources: &Resources,
    states: &[&BlockState],
    warnings: &mut ModelWarnings,
) -> Vec<UnbakedModel> {
    let block_name = states[0].name();
    if BlockProperties::from_state(states[0]).shape == BlockShape::Empty {
        if split_id(block_name).0 != DEFAULT_NAMESPACE {
            warnings.add_fallback_block(block_name);
        }
        return Vec::new();
    }
    let built_in_resources = Resources::open_built_in();
    let mut pack_loader = BlockLoader::new(resources, block_name);
    let mut built_in_loader = BlockLoader::new(&built_in_resources, block_name);
    let mut template_loader = BlockLoader::new(&built_in_resources, FallbackModel::new(states[0]).template_block);
    let mut models = Vec::with_capacity(states.len());
    for state in states {
        match pack_loader.load_model(state, warnings).or_else(|| built_in_loader.load_model(state, warnings)) {
            Some(model) if has_faces(&model) || !state.matches_any(HARD_CODED_MODEL_BLOCKS) => {
                models.push(model);
                continue;
            }
            // The game's model is empty by design, so the fallback needs no warning.
            Some(_) => {}
            None => warnings.add_fallback_block(block_name.trim_start_matches("minecraft:")),
        }
        let mut model = template_loader.load_model(state, warnings).unwrap_or_default();
        let fallback = FallbackModel::new(state);
        for face in model.iter_mut().flatten().flat_map(|(_, faces)| faces) {
            fallback.assign_texture(face, resources);
        }
        models.push(model);
    }
    models
}

fn has_faces(model: &UnbakedModel) -> bool {
    model.iter().flatten().any(|(_, faces)| !faces.is_empty())
}

/// Loads the models of one block. It reads each file once, on first use.
struct BlockLoader<'a> {
    resources: &'a Resources,
    block_name: &'a str,
    /// Holds `None` if the file in `blockstates` is missing or invalid.
    definition: OnceCell<Option<Definition>>,
    model_files: BTreeMap<String, Option<ModelFile>>,
}

impl<'a> BlockLoader<'a> {
    fn new(resources: &'a Resources, block_name: &'a str) -> Self {
        Self { resources, block_name, definition: OnceCell::new(), model_files: BTreeMap::new() }
    }

    /// Loads the model of `state`, omitting the variants that fail to load. Returns `None` if `state` is undefined,
    /// exceeds [`MAX_FACE_COUNT`], or has a part without a valid variant.
    fn load_model(&mut self, state: &BlockState, warnings: &mut ModelWarnings) -> Option<UnbakedModel> {
        let definition =
            self.definition.get_or_init(|| match self.resources.read_json("blockstates", self.block_name) {
                Ok(definition) => definition,
                Err(error) => {
                    warnings.add_error(error);
                    None
                }
            });
        let parts = definition.as_ref()?.select_parts(state)?;
        let mut face_count = 0;
        for Variant { model, .. } in parts.iter().copied().flatten() {
            let load_file = || ModelFile::load(self.resources, model, warnings);
            if let Some(model_file) = self.model_files.entry(model.clone()).or_insert_with(load_file) {
                face_count += model_file.count_faces();
            }
        }
        if face_count > MAX_FACE_COUNT {
            let path = get_asset_path("blockstates", self.block_name, "json");
            let message = format!("`{path}` exceeds the limit of {MAX_FACE_COUNT} faces per block state");
            warnings.add_error(Error::input(message));
            return None;
        }
        let build_variant = |variant: &Variant| {
            let model_file = self.model_files[&variant.model].as_ref()?;
            Some((variant.weight.unwrap_or(1), model_file.build_faces(variant)))
        };
        let mut model = Vec::with_capacity(parts.len());
        for variants in parts {
            let part: Part<_> = variants.iter().filter_map(build_variant).collect();
            if part.is_empty() {
                return None;
            }
            model.push(part);
        }
        Some(model)
    }
}
