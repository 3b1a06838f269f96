//! Bakes the quads and textures of block states from resource packs: [`BakedModels::bake`].

mod blockstate;
mod fallback;
mod model_file;
mod tints;
mod unbaked;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
pub use model_file::FaceAttributes;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use tints::BiomeTints;

use self::model_file::UnbakedFace;
use self::unbaked::load_unbaked_models;
use self::warnings::ModelWarnings;
use super::atlas::{AnimatedSprite, Atlas, Sprite};
use super::material::Material;
use super::resources::{Resources, Texture, get_asset_path};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::image::Image;
use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::{BlockProperties, BlockState, Face, FaceSet, FluidType};
use crate::minecraft::{Quad, Vertex, quad};

/// The sprite of a face that has no valid texture.
const MISSING_SPRITE_ID: &str = "minecraft:missingno";
/// The maximum width and height of a block texture, in pixels.
const MAX_SPRITE_SIZE: u32 = 2048;
/// The tolerance for comparing lengths.
const EPSILON: f32 = 1e-4;

pub struct BakedModels {
    atlas: Atlas,
    blocks: FxHashMap<BlockState, BlockModel>,
    tints: BiomeTints,
    warnings: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct BlockModel {
    parts: Vec<Part<ModelQuad>>,
    /// The faces at which the model occludes the adjacent block's face.
    pub occluding_faces: FaceSet,
    /// Whether any quad has no cull face, and is therefore drawn regardless of the adjacent blocks.
    pub has_unculled_quads: bool,
}

/// The variants of one part of a model, each as a weight and a list of faces. A block draws one variant of each part.
type Part<T> = Vec<(u32, Vec<T>)>;

pub struct ModelQuad {
    /// Positioned in the unit cube, white and fully lit.
    pub quad: Quad,
    pub attributes: FaceAttributes,
    /// The block face whose normal is closest to the quad's.
    pub face: Face,
    /// Whether the quad's normal equals that of `face`.
    pub is_axis_aligned: bool,
    /// Whether the quad lies in the plane of `face`, on the boundary of the block.
    pub is_on_boundary: bool,
}

impl BakedModels {
    /// Loads the models of `states` and stitches their textures. A missing or invalid model is replaced by a fallback
    /// model, and an invalid texture by a checkerboard. Both are reported in [`Self::warnings`].
    pub fn bake<'a>(resources: &Resources, states: impl IntoIterator<Item = &'a BlockState>) -> Result<Self> {
        let states = Vec::from_iter(BTreeSet::from_iter(states));
        let block_results = states.par_chunk_by(|left, right| left.name() == right.name()).map(|states| {
            let mut warnings = ModelWarnings::default();
            (states.iter().zip(load_unbaked_models(resources, states, &mut warnings)), warnings)
        });
        let mut unbaked_models = Vec::new();
        let mut model_warnings = ModelWarnings::default();
        for (block_models, block_warnings) in block_results.collect::<Vec<_>>() {
            unbaked_models.extend(block_models);
            model_warnings.append(block_warnings);
        }

        let faces = unbaked_models.iter().flat_map(|(_, parts)| parts).flatten().flat_map(|(_, faces)| faces);
        let mut texture_ids: BTreeSet<_> = faces.filter_map(|face| face.texture_id.clone()).collect();
        texture_ids
            .extend([FluidType::Water, FluidType::Lava].into_iter().flat_map(get_fluid_texture_ids).map(String::from));
        let texture_results: Vec<_> = texture_ids.into_par_iter().map(|id| load_block_texture(resources, id)).collect();
        let map_warnings = texture_results.iter().flatten().flat_map(|(_, texture)| texture.warnings.clone());
        let map_warnings = crate::base::diagnostic::merge_duplicates(map_warnings);
        let mut textures = BTreeMap::new();
        for result in texture_results {
            match result {
                Ok((id, texture)) => {
                    textures.insert(id, texture);
                }
                Err(error) => model_warnings.add_error(error),
            }
        }
        textures.insert(MISSING_SPRITE_ID.to_owned(), create_checkerboard());
        let atlas = Atlas::stitch(textures)?;

        let blocks =
            unbaked_models.into_iter().map(|(&state, parts)| (state.clone(), BlockModel::new(state, parts, &atlas)));
        let blocks = blocks.collect();
        let tints = BiomeTints::load(resources, &mut model_warnings);
        let warnings = resources.iter_warnings().chain(map_warnings).chain(model_warnings.into_diagnostics()).collect();
        Ok(Self { atlas, blocks, tints, warnings })
    }

    pub fn get_atlas_material(&self) -> &Material {
        &self.atlas.material
    }

    pub fn get_animated_sprites(&self) -> &[AnimatedSprite] {
        &self.atlas.animated_sprites
    }

    /// Returns the atlas rectangle of the texture `id`, such as `minecraft:block/stone`, if a baked block uses it.
    #[cfg(test)]
    fn find_sprite(&self, id: &str) -> Option<Sprite> {
        self.atlas.sprites.get(&crate::minecraft::qualify_id(id)).copied()
    }

    /// Returns the still and the flowing sprite of `fluid_type`.
    pub fn get_fluid_sprites(&self, fluid_type: FluidType) -> [Sprite; 2] {
        get_fluid_texture_ids(fluid_type).map(|id| get_sprite_or_missing(&self.atlas, Some(id)))
    }

    pub fn get_block_model(&self, state: &BlockState) -> Option<&BlockModel> {
        self.blocks.get(state)
    }

    pub fn tints(&self) -> &BiomeTints {
        &self.tints
    }

    /// Returns the warnings about missing and invalid files.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Returns the quads of `state` in the unit cube, without face culling and with the tint of the plains biome.
    pub fn build_standalone_quads(&self, state: &BlockState) -> Vec<Quad> {
        let Some(model) = self.get_block_model(state) else { return Vec::new() };
        let tint = BlockProperties::from_state(state)
            .tint
            .map_or(Vec3::ONE, |tint| self.tints.get_color(tint, BiomeId::PLAINS));
        let apply_tint = |vertex| Vertex { color: (tint.extend(1.0) * 255.0).round().as_u8vec4().into(), ..vertex };
        model
            .iter_quads(0)
            .map(|face| if face.attributes.is_tinted { face.quad.map(apply_tint) } else { face.quad })
            .collect()
    }
}

impl BlockModel {
    fn new(state: &BlockState, parts: Vec<Part<UnbakedFace>>, atlas: &Atlas) -> Self {
        let bake_variant = |(weight, faces): (u32, Vec<UnbakedFace>)| {
            (weight, faces.iter().filter_map(|face| ModelQuad::new(face, atlas)).collect())
        };
        let parts: Vec<Part<ModelQuad>> =
            parts.into_iter().map(|part| part.into_iter().map(bake_variant).collect()).collect();
        let has_unculled_quads =
            parts.iter().flatten().flat_map(|(_, quads)| quads).any(|quad| quad.attributes.cull_face.is_none());
        let model = Self { parts, occluding_faces: FaceSet::NONE, has_unculled_quads };
        // The quads must cover a face too, so that a block that is misclassified as a cube does not cull visible faces.
        let compute_covered_area = |face| {
            let quads = model.iter_quads(0).filter(|quad| quad.is_on_boundary && quad.face == face);
            quads.map(|quad| compute_area_vector(quad.quad.map(|vertex| vertex.position.into())).length()).sum::<f32>()
        };
        let candidate_faces = BlockProperties::from_state(state).occluding_faces;
        let occluding_faces = FaceSet::from_predicate(|face| {
            candidate_faces.contains(face) && compute_covered_area(face) > 1.0 - EPSILON
        });
        Self { occluding_faces, ..model }
    }

    /// Returns the model's quads. The random number `seed` selects among the weighted variants of each part.
    pub fn iter_quads(&self, seed: u32) -> impl Iterator<Item = &ModelQuad> {
        self.parts.iter().filter_map(move |part| select_variant(part, seed)).flatten()
    }
}

/// Returns the quads of the variant of `part` that `seed` selects, or `None` if the weights sum to 0.
fn select_variant(part: &Part<ModelQuad>, seed: u32) -> Option<&[ModelQuad]> {
    let total_weight: u64 = part.iter().map(|(weight, _)| u64::from(*weight)).sum();
    let mut remainder = u64::from(seed).checked_rem(total_weight)?;
    for (weight, quads) in part {
        if remainder < u64::from(*weight) {
            return Some(quads);
        }
        remainder -= u64::from(*weight);
    }
    None
}

impl ModelQuad {
    /// Returns `None` if `unbaked_face` has no area.
    fn new(unbaked_face: &UnbakedFace, atlas: &Atlas) -> Option<Self> {
        let normal = compute_area_vector(unbaked_face.positions).try_normalize()?;
        let face = Face::from_direction(normal);
        let uvs = get_sprite_or_missing(atlas, unbaked_face.texture_id.as_deref()).to_inset_atlas_uvs(unbaked_face.uvs);
        Some(Self {
            quad: quad::create_quad(unbaked_face.positions, uvs, Vertex::default()),
            attributes: unbaked_face.attributes,
            face,
            is_axis_aligned: normal.abs_diff_eq(face.to_normal(), EPSILON),
            is_on_boundary: unbaked_face.positions.iter().all(|&position| face.get_depth(position).abs() < EPSILON),
        })
    }
}

/// Returns the normal of a planar quad, scaled by the quad's area.
fn compute_area_vector([a, b, c, d]: [Vec3; 4]) -> Vec3 {
    (c - a).cross(d - b) / 2.0
}

/// Loads the texture `id`, and recolors it if `id` has a color suffix.
fn load_block_texture(resources: &Resources, id: String) -> Result<(String, Texture)> {
    let (base_id, color) = fallback::split_color_suffix(&id);
    let path = get_asset_path("textures", base_id, "png");
    let Some(mut texture) = resources.load_texture(base_id)? else {
        return Err(Error::input(format!("no resource pack contains `{path}`")));
    };
    let Image { width, height, .. } = *texture.albedo.get_first_frame();
    if width.max(height) > MAX_SPRITE_SIZE {
        let message =
            format!("`{path}` is {width}×{height}, which exceeds the limit of {MAX_SPRITE_SIZE} pixels per side");
        return Err(Error::input(message));
    }
    if let Some(color) = color {
        for frame in &mut texture.albedo.frames {
            fallback::recolor_image(frame, color);
        }
    }
    Ok((id, texture))
}

/// Returns the ids of the still and the flowing texture of `fluid_type`.
fn get_fluid_texture_ids(fluid_type: FluidType) -> [&'static str; 2] {
    match fluid_type {
        FluidType::Water => ["minecraft:block/water_still", "minecraft:block/water_flow"],
        FluidType::Lava => ["minecraft:block/lava_still", "minecraft:block/lava_flow"],
    }
}

fn get_sprite_or_missing(atlas: &Atlas, id: Option<&str>) -> Sprite {
    *id.and_then(|id| atlas.sprites.get(id)).unwrap_or(&atlas.sprites[MISSING_SPRITE_ID])
}

fn create_checkerboard() -> Texture {
    let get_pixel = |x, y| if (x < 8) == (y < 8) { [0, 0, 0, 255] } else { [248, 0, 248, 255] };
    Texture::from_albedo(Image::from_fn(16, 16, get_pixel))
}

#[cfg(test)]
mod tests {
    use super::unbaked::MAX_FACE_COUNT;
    use super::*;
    use crate::base::vfs::FileTree;

    /// Bakes the block `test:a`, whose model is `test:a`. `models` holds the name and the JSON of each model file.
    fn bake_test_block(models: &[(&str, &str)]) -> (BakedModels, BlockState) {
        let files = models.iter().map(|(name, json)| (format!("assets/test/models/{name}.json"), *json));
        let definition = ("assets/test/blockstates/a.json".to_owned(), r#"{"variants": {"": {"model": "test:a"}}}"#);
        let resources = Resources::open_built_in().with_pack(FileTree::in_memory(files.chain([definition])));
        let state = "test:a".parse().unwrap();
        (BakedModels::bake(&resources, [&state]).unwrap(), state)
    }

    #[test]
    fn child_model_overrides_parent_textures() {
        let (models, state) =
            bake_test_block(&[("a", r#"{"parent": "block/stone", "textures": {"all": "block/dirt"}}"#)]);
        let quads = models.build_standalone_quads(&state);
        let dirt = models.find_sprite("block/dirt").unwrap();
        assert_eq!((quads.len(), models.find_sprite("block/stone"), models.warnings()), (6, None, &[][..]));
        assert!(dirt.to_atlas_uv(glam::Vec2::splat(0.5)).abs_diff_eq(quads[0][0].mid_uv.into(), 1e-6));
    }

    #[test]
    fn invalid_model_is_reported_and_replaced_by_a_fallback() {
        let element = r##"{"from": [0, 0, 0], "to": [1, 1, 1], "faces": {"up": {"texture": "#a"}}}"##;
        let oversized_model = format!(r#"{{"elements": [{}]}}"#, vec![element; MAX_FACE_COUNT + 1].join(","));
        let cases: [(&[_], _); 5] = [
            (&[("a", oversized_model.as_str())], "blockstates/a.json` exceeds the limit of 16384 faces"),
            (&[("a", r#"{"parent": "test:b"}"#), ("b", r#"{"parent": "test:a"}"#)], "a.json` is its own ancestor"),
            (&[("a", "{\n\"elements\": 3}")], "memory/assets/test/models/a.json:2: warning: invalid type"),
            (&[("a", r#"{"parent": "test:b"}"#)], "reference missing files: `assets/test/models/b.json`"),
            (&[("a", r#"{"parent": "block/stone", "textures": {"all": "x"}}"#)], "textures/x.png"),
        ];
        for (files, expected) in cases {
            let (models, state) = bake_test_block(files);
            let [warning, summary] = models.warnings() else { panic!("{:?}", models.warnings()) };
            assert!(warning.to_string().contains(expected), "{warning}");
            assert!(summary.message.ends_with("no model: test:a"), "{summary}");
            assert_eq!(models.build_standalone_quads(&state).len(), 6);
        }
    }

    #[test]
    fn variants_are_selected_by_weight() {
        let json =
            r#"{"variants": {"": [{"model": "block/stone", "weight": 3}, {"model": "x"}, {"model": "block/chest"}]}}"#;
        let resources =
            Resources::open_built_in().with_pack(FileTree::in_memory([("assets/test/blockstates/a.json", json)]));
        let state = "test:a".parse().unwrap();
        let models = BakedModels::bake(&resources, [&state]).unwrap();
        assert_eq!(
            [0, 1, 2, 3, 4].map(|seed| models.get_block_model(&state).unwrap().iter_quads(seed).count()),
            [6, 6, 6, 0, 6]
        );
    }
}
