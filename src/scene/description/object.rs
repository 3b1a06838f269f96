//! Reads the `[[object]]` tables of a scene file, with their meshes and textures: [`add_objects`].

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DMat4, DQuat, DVec3, EulerRot, Vec2, Vec3, Vec4};
use serde::Deserialize;
use toml::Spanned;

use super::Scene;
use super::obj::{ObjError, parse_obj};
use super::values::{Color, Scale, Vector3};
use crate::assets::{Material, primitives};
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::image::Image;
use crate::base::toml_file::TomlFile;
use crate::base::vfs;
use crate::minecraft::{QUAD_INDICES, Quad, TextureId, Vertex};
use crate::scene::object::{Object, ObjectMesh, Primitive};

const DEFAULT_PROGRAM: &str = "gbuffers_textured";
/// The number of vertex attributes that OpenGL guarantees.
const MAX_ATTRIBUTES: usize = 16;
/// The maximum total vertex count of a scene's meshes.
const MAX_VERTICES: usize = 12_000_000;
/// The maximum total pixel count of a scene's textures.
const MAX_PIXELS: usize = 1 << 28;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[object]] table")]
pub struct ObjectTable {
    program: Option<Spanned<String>>,
    mesh: Option<Spanned<String>>,
    primitive: Option<Spanned<Primitive>>,
    attributes: Option<Spanned<Vec<u8>>>,
    vertices: Option<Spanned<Vec<Spanned<Vec<f32>>>>>,
    texture: Option<Spanned<String>>,
    #[serde(default)]
    position: Vector3,
    #[serde(default)]
    rotation: Vector3,
    scale: Option<Spanned<Scale>>,
    color: Option<Color>,
    #[serde(default)]
    cull: bool,
    #[serde(default)]
    translucent: bool,
    #[serde(default)]
    order: i32,
    #[serde(default)]
    stencil_ref: u8,
}

/// Adds an object to `scene` for each of `tables`, and loads the textures that they reference.
pub fn add_objects(tables: &[Spanned<ObjectTable>], source: &TomlFile, scene: &mut Scene) -> Result<()> {
    let mut mesh_cache = BTreeMap::new();
    let mut vertex_count = 0;
    for table in tables {
        let object = table.get_ref().build_object(table.span(), source, scene, &mut mesh_cache)?;
        if let ObjectMesh::Triangles(vertices) = &object.mesh {
            vertex_count += vertices.len();
        }
        if vertex_count > MAX_VERTICES {
            let message = format!("the objects exceed the limit of {} triangles", MAX_VERTICES / 3);
            return Err(source.create_error(table.span(), message));
        }
        scene.objects.push(object);
    }
    Ok(())
}

impl ObjectTable {
    /// Builds the object for this table, which is at `span`. `mesh_cache` contains the meshes of earlier objects.
    fn build_object(
        &self,
        span: Range<usize>,
        source: &TomlFile,
        scene: &mut Scene,
        mesh_cache: &mut BTreeMap<String, Vec<Vertex>>,
    ) -> Result<Object> {
        let mesh = match &self.mesh {
            None => self.build_raw_mesh(span.clone(), source)?,
            Some(name) => {
                let raw_keys = [
                    ("vertices", self.vertices.as_ref().map(Spanned::span)),
                    ("attributes", self.attributes.as_ref().map(Spanned::span)),
                    ("primitive", self.primitive.as_ref().map(Spanned::span)),
                ];
                for (key, key_span) in raw_keys {
                    if let Some(key_span) = key_span {
                        let message = format!("`{key}` applies only to raw vertices, but the object has a `mesh`");
                        return Err(source.create_error(key_span, message));
                    }
                }
                if !mesh_cache.contains_key(name.get_ref()) {
                    mesh_cache.insert(name.get_ref().clone(), load_mesh(name, source, scene)?);
                }
                ObjectMesh::Triangles(mesh_cache[name.get_ref()].clone())
            }
        };
        let scale = match &self.scale {
            Some(scale) if scale.get_ref().to_vector().abs().min_element() < 1e-9 => {
                return Err(source.create_error(scale.span(), "`scale` cannot be 0 on any axis"));
            }
            Some(scale) => scale.get_ref().to_vector(),
            None => DVec3::ONE,
        };
        let DVec3 { x, y, z } = self.rotation.0.map(f64::to_radians);
        let rotation = DQuat::from_euler(EulerRot::ZYX, z, y, x);
        Ok(Object {
            program: self.program.as_ref().map_or(DEFAULT_PROGRAM, |program| program.get_ref()).to_owned(),
            source_location: source.get_location(self.program.as_ref().map_or(span, Spanned::span)),
            mesh,
            transform: DMat4::from_scale_rotation_translation(scale, rotation, self.position.0),
            texture: match &self.texture {
                Some(name) => load_texture(name, source, scene)?,
                None => TextureId::White,
            },
            color: self.color.map_or(Vec4::ONE, |color| color.0),
            culls_back_faces: self.cull,
            is_translucent: self.translucent,
            order: self.order,
            stencil_ref: self.stencil_ref,
        })
    }

    fn build_raw_mesh(&self, span: Range<usize>, source: &TomlFile) -> Result<ObjectMesh> {
        let (Some(attributes), Some(vertices)) = (&self.attributes, &self.vertices) else {
            return Err(source.create_error(span, "an object needs a `mesh`, or both `attributes` and `vertices`"));
        };
        let component_counts = attributes.get_ref();
        if !(1..=MAX_ATTRIBUTES).contains(&component_counts.len())
            || component_counts.iter().any(|component_count| !(1..=4).contains(component_count))
        {
            let message = format!("expected 1 to {MAX_ATTRIBUTES} attributes, each of 1 to 4 floats");
            return Err(source.create_error(attributes.span(), message));
        }
        let stride: usize = component_counts.iter().copied().map(usize::from).sum();
        for vertex in vertices.get_ref() {
            let float_count = vertex.get_ref().len();
            if float_count != stride {
                let noun = if float_count == 1 { "number" } else { "numbers" };
                let message = format!("this vertex has {float_count} {noun}, but `attributes` adds up to {stride}");
                return Err(source.create_error(vertex.span(), message));
            }
            if !vertex.get_ref().iter().all(|number| number.is_finite()) {
                return Err(source.create_error(vertex.span(), "this vertex has a number that is not finite"));
            }
        }
        let primitive = self.primitive.as_ref().map_or_else(Primitive::default, |primitive| *primitive.get_ref());
        let vertex_count = vertices.get_ref().len();
        let (min_count, count_multiple, requirement) = match primitive {
            Primitive::Points => (1, 1, "points need at least 1 vertex"),
            Primitive::Lines => (2, 2, "lines need 2 vertices each"),
            Primitive::Triangles => (3, 3, "triangles need 3 vertices each"),
            Primitive::TriangleStrip => (3, 1, "a triangle strip needs at least 3 vertices"),
        };
        if vertex_count < min_count || vertex_count % count_multiple != 0 {
            return Err(source.create_error(vertices.span(), format!("{requirement}, found {vertex_count}")));
        }
        let floats = vertices.get_ref().iter().flat_map(Spanned::get_ref).copied().collect();
        Ok(ObjectMesh::Raw { primitive, attributes: component_counts.clone(), floats })
    }
}

fn load_mesh(name: &Spanned<String>, source: &TomlFile, scene: &mut Scene) -> Result<Vec<Vertex>> {
    let triangulate_quads =
        |quads: &[Quad]| quads.iter().flat_map(|quad| QUAD_INDICES.map(|index| quad[index as usize])).collect();
    match name.get_ref().as_str() {
        "cube" => Ok(triangulate_quads(&primitives::create_unit_cube())),
        "quad" => {
            let full_uv = [Vec2::ZERO, Vec2::ONE];
            let quad =
                primitives::create_rectangle(Vec3::ZERO, Vec3::X / 2.0, Vec3::Y / 2.0, full_uv, Vertex::default());
            Ok(triangulate_quads(&[quad]))
        }
        path if path.to_lowercase().ends_with(".obj") => {
            if let Some(disk_path) = source.resolve_disk_path(path) {
                scene.watch_paths.push(disk_path);
            }
            read_obj(name, source)
        }
        unknown_name => {
            let message = format!("unknown mesh `{unknown_name}`, expected `cube`, `quad` or an .obj file");
            Err(source.create_error_with_suggestion(name.span(), message, unknown_name, ["cube", "quad"]))
        }
    }
}

/// Reads the OBJ file `name`. An error is reported at its line in that file or, if it has no line, at `name`.
fn read_obj(name: &Spanned<String>, source: &TomlFile) -> Result<Vec<Vertex>> {
    let path = name.get_ref();
    let resolved_path = source.resolve_reference(path, name.span())?;
    let text = vfs::decode_text(&source.read_referenced_file(path, name.span())?);
    parse_obj(&text, MAX_VERTICES).map_err(|ObjError { line, message }| {
        let location = match line {
            Some(line) => Place::from_file_text(resolved_path.to_string(), &text, line),
            None => source.get_location(name.span()),
        };
        Diagnostic::error(format!("cannot read `{path}`: {message}")).with_location(location).into_input_error()
    })
}

/// Resolves `name` to a resource pack texture, or loads it into `scene` as a PNG file.
fn load_texture(name: &Spanned<String>, source: &TomlFile, scene: &mut Scene) -> Result<TextureId> {
    let path: Arc<str> = name.get_ref().as_str().into();
    if path.starts_with("minecraft:") {
        if scene.resources.load_material(&path)?.is_none() {
            return Err(source.create_error(name.span(), format!("no resource pack has the texture `{path}`")));
        }
        return Ok(TextureId::Resource(path));
    }
    if !scene.textures.contains_key(&path) {
        let image = Image::from_png(&source.read_referenced_file(&path, name.span())?)
            .map_err(|cause| source.create_error(name.span(), format!("cannot read `{path}`: {cause}")))?;
        scene.textures.insert(path.clone(), Material::from_albedo(image));
        if let Some(disk_path) = source.resolve_disk_path(&path) {
            scene.watch_paths.push(disk_path);
        }
        if scene.textures.values().map(|texture| texture.albedo[0].pixels.len()).sum::<usize>() > MAX_PIXELS {
            return Err(
                source.create_error(name.span(), format!("the textures exceed the limit of {MAX_PIXELS} pixels"))
            );
        }
    }
    Ok(TextureId::Scene(path))
}
