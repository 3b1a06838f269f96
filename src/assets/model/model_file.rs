//! A file in `models`, merged with its parents and converted to faces: [`ModelFile::load`].

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Mat3, Vec2, Vec3};
use serde::Deserialize;

use super::blockstate::Variant;
use super::warnings::ModelWarnings;
use crate::assets::resources::{Resources, get_asset_path};
use crate::base::diagnostic::{Error, Result};
use crate::minecraft::block::Face;
use crate::minecraft::qualify_id;

/// The maximum length of a chain of parents or of texture variables.
const MAX_CHAIN_LENGTH: usize = 64;
/// The side length of a block in model units.
const UNITS_PER_BLOCK: f32 = 16.0;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ModelFile {
    parent: Option<String>,
    ambientocclusion: Option<bool>,
    textures: BTreeMap<String, TextureName>,
    elements: Option<Vec<Element>>,
}

/// A texture id, or a variable such as `#side`.
#[derive(Deserialize)]
#[serde(untagged)]
enum TextureName {
    Plain(String),
    Detailed { sprite: String },
}

#[derive(Deserialize)]
struct Element {
    from: Vec3,
    to: Vec3,
    rotation: Option<Rotation>,
    shade: Option<bool>,
    #[serde(default)]
    faces: BTreeMap<Face, ElementFace>,
}

/// A rotation by `angle` about `axis`, or by the Euler angles `x`, `y` and `z` if there is no `axis`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Rotation {
    origin: Vec3,
    axis: Option<Axis>,
    angle: f32,
    x: f32,
    y: f32,
    z: f32,
    rescale: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Axis {
    X,
    Y,
    Z,
}

#[derive(Deserialize)]
struct ElementFace {
    texture: String,
    uv: Option<[f32; 4]>,
    /// As in the game, a value that is not a face name disables culling.
    cullface: Option<String>,
    #[serde(default)]
    rotation: f32,
    tintindex: Option<i32>,
}

/// One face of a model, in the unit cube.
pub struct UnbakedFace {
    pub positions: [Vec3; 4],
    /// From 0 to 1 within the texture.
    pub uvs: [Vec2; 4],
    /// `None` if the face's texture variable does not resolve.
    pub texture_id: Option<String>,
    pub attributes: FaceAttributes,
}

/// How a face is culled, colored and lit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceAttributes {
    /// The face is culled if the adjacent block in this direction occludes it.
    pub cull_face: Option<Face>,
    pub is_tinted: bool,
    /// Whether `oldLighting` darkens the face according to its direction.
    pub is_shaded: bool,
    /// Whether the face receives smooth lighting and ambient occlusion.
    pub uses_smooth_lighting: bool,
}

impl ModelFile {
    /// Loads the model `id`. Returns `None` and adds to `warnings` if a file that it needs is missing or invalid.
    pub fn load(resources: &Resources, id: &str, warnings: &mut ModelWarnings) -> Option<Self> {
        let model = match Self::merge_parents(resources, id, warnings) {
            Ok(model) => model?,
            Err(error) => {
                warnings.add_error(error);
                return None;
            }
        };
        let variables: BTreeSet<_> = model.iter_faces().map(|(.., element_face)| &element_face.texture).collect();
        let mut has_all_textures = true;
        for texture_id in variables.into_iter().filter_map(|variable| model.resolve_texture(variable)) {
            let path = get_asset_path("textures", &texture_id, "png");
            if !resources.has_file(&path) {
                warnings.add_missing_file(path);
                has_all_textures = false;
            }
        }
        has_all_textures.then_some(model)
    }

    /// Reads the model `id` and merges its ancestors into it. Returns `None` if one of the files is missing.
    fn merge_parents(resources: &Resources, id: &str, warnings: &mut ModelWarnings) -> Result<Option<Self>> {
        let mut model = Self { parent: Some(id.to_owned()), ..Self::default() };
        let mut visited_paths = Vec::new();
        // A parent named `builtin/…` refers to the game's code, and adds no faces.
        while let Some(parent_id) = model.parent.take()
            && !parent_id.contains("builtin/")
        {
            let path = get_asset_path("models", &parent_id, "json");
            if visited_paths.contains(&path) {
                return Err(Error::input(format!("`{path}` is its own ancestor")));
            }
            if visited_paths.len() == MAX_CHAIN_LENGTH {
                let message = format!("`{}` exceeds the limit of {MAX_CHAIN_LENGTH} ancestors", visited_paths[0]);
                return Err(Error::input(message));
            }
            let Some(mut parent): Option<Self> = resources.read_json("models", &parent_id)? else {
                warnings.add_missing_file(path);
                return Ok(None);
            };
            parent.textures.append(&mut model.textures);
            model = Self {
                ambientocclusion: model.ambientocclusion.or(parent.ambientocclusion),
                elements: model.elements.or(parent.elements),
                ..parent
            };
            visited_paths.push(path);
        }
        Ok(Some(model))
    }

    fn iter_faces(&self) -> impl Iterator<Item = (&Element, Face, &ElementFace)> {
        let elements = self.elements.iter().flatten();
        elements
            .flat_map(|element| element.faces.iter().map(move |(face, element_face)| (element, *face, element_face)))
    }

    pub fn count_faces(&self) -> usize {
        self.elements.iter().flatten().map(|element| element.faces.len()).sum()
    }

    /// Builds the model's faces with the rotation and `uvlock` of `variant`.
    pub fn build_faces(&self, variant: &Variant) -> Vec<UnbakedFace> {
        let variant_rotation = variant.get_rotation();
        let variant_transform = transform_around_pivot(Vec3::splat(0.5), variant_rotation);
        let rotate_face = |face: Face| Face::from_direction(variant_rotation * face.to_normal());
        let faces = self.iter_faces().map(|(element, face, element_face)| {
            let [from, to] = [element.from, element.to].map(|position| position / UNITS_PER_BLOCK);
            let corners = Face::UV_CORNERS.map(|uv| from + (to - from) * face.unproject_uv(uv));
            let [uv_start, uv_end] = match element_face.uv {
                Some([u0, v0, u1, v1]) => [Vec2::new(u0, v0) / UNITS_PER_BLOCK, Vec2::new(u1, v1) / UNITS_PER_BLOCK],
                None => [face.project_to_uv(corners[0]), face.project_to_uv(corners[2])],
            };
            let mut uvs = Face::UV_CORNERS.map(|corner| uv_start + (uv_end - uv_start) * corner);
            uvs.rotate_left((element_face.rotation as i32 / 90).rem_euclid(4) as usize);
            if variant.uvlock {
                uvs = uvs.map(|uv| {
                    rotate_face(face).project_to_uv(variant_transform.transform_point3(face.unproject_uv(uv)))
                });
            }
            let transform = match &element.rotation {
                Some(rotation) => variant_transform * rotation.to_transform(),
                None => variant_transform,
            };
            UnbakedFace {
                positions: corners.map(|corner| transform.transform_point3(corner)),
                uvs,
                texture_id: self.resolve_texture(&element_face.texture),
                attributes: FaceAttributes {
                    cull_face: element_face.cullface.as_ref().and_then(|name| name.parse().ok()).map(rotate_face),
                    is_tinted: element_face.tintindex.is_some_and(|index| index >= 0),
                    is_shaded: element.shade.unwrap_or(true),
                    uses_smooth_lighting: self.ambientocclusion.unwrap_or(true),
                },
            }
        });
        faces.collect()
    }

    /// Resolves `variable`, such as `#side`, to a qualified texture id.
    fn resolve_texture(&self, variable: &str) -> Option<String> {
        let get_value = |variable: &str| {
            let (TextureName::Plain(name) | TextureName::Detailed { sprite: name }) =
                self.textures.get(variable.trim_start_matches('#'))?;
            Some(name)
        };
        let values = std::iter::successors(get_value(variable), |variable| get_value(variable));
        values.take(MAX_CHAIN_LENGTH).find(|value| !value.starts_with('#')).map(|id| qualify_id(id))
    }
}

impl Rotation {
    fn to_transform(&self) -> Affine3A {
        let degrees =
            self.axis.map_or(Vec3::new(self.x, self.y, self.z), |axis| Vec3::AXES[axis as usize] * self.angle);
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        let rotation = Mat3::from_rotation_z(z) * Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x);
        // `rescale` scales each axis so that it spans the block again after the rotation.
        let scale = Vec3::AXES.map(|axis| if self.rescale { 1.0 / (rotation * axis).abs().max_element() } else { 1.0 });
        transform_around_pivot(self.origin / UNITS_PER_BLOCK, rotation * Mat3::from_diagonal(scale.into()))
    }
}

/// Returns the affine transform that applies `matrix` with `pivot` as its fixed point.
fn transform_around_pivot(pivot: Vec3, matrix: Mat3) -> Affine3A {
    Affine3A::from_mat3_translation(matrix, pivot - matrix * pivot)
}

#[cfg(test)]
mod tests {
    use glam::{vec2, vec3};

    use super::*;

    fn build_first_face(element: &str, variant: &str) -> UnbakedFace {
        let json =
            format!(r##"{{"textures": {{"a": "#b", "b": "block/x", "c": "#c"}}, "elements": [{{{element}}}]}}"##);
        let variant = serde_json::from_str(&format!(r#"{{"model": "", {variant}}}"#)).unwrap();
        serde_json::from_str::<ModelFile>(&json).unwrap().build_faces(&variant).remove(0)
    }

    /// An element in the northern quarter of the block, with only a top face.
    const NORTH_ELEMENT: &str =
        r##""from": [0, 0, 0], "to": [16, 8, 4], "faces": {"up": {"texture": "#a", "cullface": "north"}}"##;

    #[test]
    fn variant_rotation_transforms_positions_and_cull_faces() {
        let rotated_face = build_first_face(NORTH_ELEMENT, r#""y": 90"#);
        assert_eq!((rotated_face.positions[0], rotated_face.positions[2]), (vec3(1.0, 0.5, 0.0), vec3(0.75, 0.5, 1.0)));
        assert_eq!((rotated_face.uvs[0], rotated_face.uvs[2]), (vec2(0.0, 0.0), vec2(1.0, 0.25)));
        assert_eq!(
            (rotated_face.attributes.cull_face, rotated_face.texture_id.as_deref()),
            (Some(Face::East), Some("minecraft:block/x"))
        );
        assert_eq!(build_first_face(NORTH_ELEMENT, r#""x": 90, "y": 180"#).attributes.cull_face, Some(Face::Down));
    }

    #[test]
    fn uvlock_keeps_uvs_aligned_with_the_world() {
        let locked_face = build_first_face(NORTH_ELEMENT, r#""y": 90, "uvlock": true"#);
        assert_eq!(locked_face.uvs, locked_face.positions.map(|position| vec2(position.x, position.z)));
    }

    #[test]
    fn rescaled_diagonal_plane_spans_the_block() {
        let element = r##""from": [0, 0, 8], "to": [16, 16, 8],
            "rotation": {"origin": [8, 8, 8], "axis": "y", "angle": 45, "rescale": true},
            "faces": {"south": {"texture": "#c", "uv": [0, 0, 8, 16], "rotation": 90}}"##;
        let plane = build_first_face(element, r#""y": 0"#);
        assert!(plane.positions[0].abs_diff_eq(vec3(0.0, 1.0, 1.0), 1e-6), "{}", plane.positions[0]);
        // A clockwise rotation maps the texture's bottom left corner to the face's top left corner.
        assert_eq!((plane.uvs[0], plane.uvs[1], plane.texture_id), (vec2(0.0, 1.0), vec2(0.5, 1.0), None));
    }
}
