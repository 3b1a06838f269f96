//! Uploads the terrain, and culls and sorts its sections for each view: [`Terrain`].

use std::ops::Range;

use glam::{DVec3, IVec3, Vec3};

use super::culling::Frustum;
use super::error::to_pack_error;
use super::meshes::{VERTEX_ATTRIBUTES, generate_quad_indices};
use crate::base::diagnostic;
use crate::gl::{self, CurrentContext, GlError};
use crate::minecraft::{GeometryClass, QUAD_INDICES, Quad, Vertex};
use crate::world::limits::TerrainLimit;
use crate::world::mesh::{QuadCounts, SectionMesh, TerrainMeshes};

/// The distance, in blocks, by which a vertex stage may displace a vertex without making a culled section visible.
const MAX_VERTEX_DISPLACEMENT: f32 = 1.0;
const INDICES_PER_QUAD: u32 = QUAD_INDICES.len() as u32;

/// Selects face groups, in the order +X, +Y, +Z, unaligned, −X, −Y, −Z.
type FaceMask = [bool; 7];

pub struct Terrain {
    vertex_buffer: gl::Buffer,
    /// The indices of consecutive quads, enough for the largest section.
    sequential_index_buffer: gl::Buffer,
    sections: Vec<Section>,
}

struct Section {
    origin: IVec3,
    bounds: [Vec3; 2],
    /// For the solid and the cutout layer: the index of its first quad in the vertex buffer, and the range of each face
    /// group relative to that quad.
    opaque_layers: [(u32, [Range<u32>; 7]); 2],
    first_translucent_quad: u32,
    translucent_centers: Vec<Vec3>,
}

/// The terrain's sections and translucent quads, sorted by distance from `camera_position`.
pub struct SortedTerrain {
    pub camera_position: DVec3,
    /// Section indices from front to back, each with its range in `translucent_index_buffer`.
    sections: Vec<(usize, Range<u32>)>,
    /// Each section's translucent quads from back to front.
    translucent_index_buffer: gl::Buffer,
}

/// Determines which sections and faces a pass draws, and in what order.
pub struct CullingParameters {
    /// Sections that are farther than this along any axis are culled.
    pub max_distance: f32,
    /// Sections outside the frustum are culled, unless they are within `safe_zone_radius` along every axis.
    pub frustum: Frustum,
    pub safe_zone_radius: f32,
    pub viewpoint: Viewpoint,
}

#[derive(Clone, Copy)]
pub enum Viewpoint {
    Camera {
        culls_back_faces: bool,
    },
    /// Holds the direction toward the light.
    Light(Vec3),
}

/// The parameters of one draw call.
pub struct DrawBatch {
    pub chunk_offset: Vec3,
    pub index_range: Range<u32>,
    pub base_vertex: u32,
}

impl Terrain {
    /// Uploads each mesh as `meshes` yields it. `render_distance` is in chunks, and is used only in error messages.
    pub fn new(
        context: &CurrentContext<'_>,
        meshes: TerrainMeshes<'_>,
        render_distance: u32,
    ) -> diagnostic::Result<Self> {
        check_memory(meshes.counts).map_err(|limit| limit.into_error(render_distance))?;
        let subject = format!("the terrain within `--distance {render_distance}`");
        let vertex_bytes = meshes.counts.total * size_of::<Quad>();
        let vertex_buffer = context.create_buffer("terrain", vertex_bytes as u64).map_err(to_pack_error(&subject))?;
        let mut written_quad_count = 0;
        let mut max_quad_count = 0;
        let mut append_quads = |quads: &[Quad]| {
            let first_quad = written_quad_count;
            context.write_buffer(&vertex_buffer, first_quad * size_of::<Quad>(), quads);
            written_quad_count += quads.len();
            max_quad_count = quads.len().max(max_quad_count);
            first_quad as u32
        };
        let get_center = |quad: &Quad| quad.iter().map(|vertex| Vec3::from(vertex.position)).sum::<Vec3>() / 4.0;
        let upload_section = |mesh: SectionMesh| Section {
            origin: mesh.origin,
            bounds: mesh.bounds,
            opaque_layers: [&mesh.solid, &mesh.cutout].map(|layer| (append_quads(&layer.quads), layer.groups.clone())),
            first_translucent_quad: append_quads(&mesh.translucent),
            translucent_centers: mesh.translucent.iter().map(get_center).collect(),
        };
        let sections = meshes.map(upload_section).collect();
        let indices = generate_quad_indices(0..max_quad_count as u32, &QUAD_INDICES);
        let sequential_index_buffer =
            context.create_buffer_with_data("terrain indices", &indices).map_err(to_pack_error(&subject))?;
        Ok(Self { vertex_buffer, sequential_index_buffer, sections })
    }

    pub fn sort_by_distance(
        &self,
        context: &CurrentContext<'_>,
        camera_position: DVec3,
    ) -> Result<SortedTerrain, GlError> {
        let mut section_indices: Vec<_> = (0..self.sections.len()).collect();
        let get_distance_squared =
            |index: &usize| (self.sections[*index].get_chunk_offset(camera_position) + 8.0).length_squared();
        section_indices.sort_by(|left, right| get_distance_squared(left).total_cmp(&get_distance_squared(right)));
        let mut indices = Vec::new();
        let mut sections = Vec::with_capacity(section_indices.len());
        for section_index in section_indices {
            let section = &self.sections[section_index];
            let chunk_offset = section.get_chunk_offset(camera_position);
            let distances = section.translucent_centers.iter().map(|center| (center + chunk_offset).length_squared());
            let mut quads: Vec<_> = distances.zip(0..).collect();
            quads.sort_by(|(left_distance, _), (right_distance, _)| right_distance.total_cmp(left_distance));
            let first_index = indices.len() as u32;
            indices.extend(generate_quad_indices(quads.into_iter().map(|(_, quad_index)| quad_index), &QUAD_INDICES));
            sections.push((section_index, first_index..indices.len() as u32));
        }
        let translucent_index_buffer = context.create_buffer_with_data("translucent indices", &indices)?;
        Ok(SortedTerrain { camera_position, sections, translucent_index_buffer })
    }

    pub fn bind_buffers(&self, context: &mut CurrentContext<'_>, sorted: &SortedTerrain, class: GeometryClass) {
        let index_buffer = if class == GeometryClass::TerrainTranslucent {
            &sorted.translucent_index_buffer
        } else {
            &self.sequential_index_buffer
        };
        context.bind_vertex_buffer(&self.vertex_buffer, size_of::<Vertex>(), &VERTEX_ATTRIBUTES, Some(index_buffer));
    }

    /// Returns the draw calls for the visible terrain of `class`. Opaque terrain is ordered front to back, so that the
    /// depth test rejects hidden fragments before shading, and translucent terrain back to front.
    pub fn collect_batches(
        &self,
        sorted: &SortedTerrain,
        class: GeometryClass,
        parameters: &CullingParameters,
    ) -> Vec<DrawBatch> {
        let mut visible_sections = Vec::new();
        for (section_index, translucent_range) in &sorted.sections {
            let section = &self.sections[*section_index];
            let chunk_offset = section.get_chunk_offset(sorted.camera_position);
            if parameters.is_visible(section.get_padded_bounds(chunk_offset)) {
                visible_sections.push((section, chunk_offset, translucent_range));
            }
        }
        let mut batches = Vec::new();
        if class == GeometryClass::TerrainTranslucent {
            batches.extend(visible_sections.iter().rev().map(|&(section, chunk_offset, index_range)| DrawBatch {
                chunk_offset,
                index_range: index_range.clone(),
                base_vertex: section.first_translucent_quad * 4,
            }));
        } else {
            let mut append_batches = |sections: &[(&Section, Vec3, _)], get_mask: &dyn Fn([Vec3; 2]) -> FaceMask| {
                for &(section, chunk_offset, _) in sections {
                    let face_mask = get_mask(section.get_padded_bounds(chunk_offset));
                    section.append_opaque_batches(class, chunk_offset, face_mask, &mut batches);
                }
            };
            match parameters.viewpoint {
                Viewpoint::Camera { culls_back_faces: true } => {
                    append_batches(&visible_sections, &|[min, max]| get_front_face_mask(-max, -min));
                }
                Viewpoint::Camera { .. } => append_batches(&visible_sections, &|_| [true; 7]),
                // Back faces also cast shadows. They are drawn last, when the depth test rejects nearly all of them.
                Viewpoint::Light(direction) => {
                    visible_sections.sort_by(|(_, left_offset, _), (_, right_offset, _)| {
                        right_offset.dot(direction).total_cmp(&left_offset.dot(direction))
                    });
                    let front_face_mask = get_front_face_mask(direction, direction);
                    append_batches(&visible_sections, &|_| front_face_mask);
                    append_batches(&visible_sections, &|_| front_face_mask.map(|is_front_face| !is_front_face));
                }
            }
        }
        batches.retain(|batch| !batch.index_range.is_empty());
        batches
    }
}

/// Tests whether a large terrain can be allocated, because a failed allocation later would abort the process. A
/// software driver keeps the vertex buffer in this process's memory.
fn check_memory(quad_counts: QuadCounts) -> Result<(), TerrainLimit> {
    /// The memory per translucent quad: its center, and its sorted indices on the CPU and in the buffers of two frames.
    const SORTING_BYTES: usize = 108;
    /// The memory for one batch of meshes and for the driver's shader compiler.
    const HEADROOM_BYTES: usize = 384 << 20;
    let terrain_bytes = quad_counts.total * size_of::<Quad>() + quad_counts.translucent * SORTING_BYTES;
    if terrain_bytes < HEADROOM_BYTES {
        return Ok(());
    }
    let required_bytes = terrain_bytes + HEADROOM_BYTES;
    let mut reservation = Vec::<u8>::new();
    reservation.try_reserve_exact(required_bytes).map_err(|_| TerrainLimit::Memory(required_bytes))?;
    // Prevents the optimizer from removing the allocation.
    std::hint::black_box(reservation);
    Ok(())
}

impl CullingParameters {
    /// Returns whether the camera-relative box from `min` to `max` must be drawn.
    fn is_visible(&self, [min, max]: [Vec3; 2]) -> bool {
        /// The maximum distance from a point, in blocks, at which a pack is assumed to sample the shadow map.
        const MAX_SHADOW_FILTER_RADIUS: f32 = 8.0;
        let distance = min.max(-max).max_element();
        let margin = if let Viewpoint::Light(_) = self.viewpoint { MAX_SHADOW_FILTER_RADIUS } else { 0.0 };
        distance <= self.max_distance
            && (distance <= self.safe_zone_radius || !self.frustum.excludes_box(min, max, margin))
    }
}

/// Returns the face groups that can face the viewer. `min` and `max` bound the vector from a face to the viewer.
fn get_front_face_mask(min: Vec3, max: Vec3) -> FaceMask {
    [max.x > 0.0, max.y > 0.0, max.z > 0.0, true, min.x < 0.0, min.y < 0.0, min.z < 0.0]
}

impl Section {
    /// Returns the section's origin relative to `camera_position`.
    fn get_chunk_offset(&self, camera_position: DVec3) -> Vec3 {
        (self.origin.as_dvec3() - camera_position).as_vec3()
    }

    /// Returns the camera-relative box that contains the section's vertices after displacement by a vertex stage.
    fn get_padded_bounds(&self, chunk_offset: Vec3) -> [Vec3; 2] {
        let [min, max] = self.bounds;
        [min + chunk_offset - MAX_VERTEX_DISPLACEMENT, max + chunk_offset + MAX_VERTEX_DISPLACEMENT]
    }

    /// Appends one batch to `batches` for each run of adjacent face groups in `face_mask`.
    fn append_opaque_batches(
        &self,
        class: GeometryClass,
        chunk_offset: Vec3,
        face_mask: FaceMask,
        batches: &mut Vec<DrawBatch>,
    ) {
        let (first_quad, face_groups) = &self.opaque_layers[usize::from(class == GeometryClass::TerrainCutout)];
        let first_batch_index = batches.len();
        for (quad_range, is_selected) in face_groups.iter().zip(face_mask) {
            if !is_selected {
                continue;
            }
            let index_range = quad_range.start * INDICES_PER_QUAD..quad_range.end * INDICES_PER_QUAD;
            match batches[first_batch_index..].last_mut() {
                Some(batch) if batch.index_range.end == index_range.start => batch.index_range.end = index_range.end,
                _ => batches.push(DrawBatch { chunk_offset, index_range, base_vertex: first_quad * 4 }),
            }
        }
    }
}
