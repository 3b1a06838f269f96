//! Converts a level to the quads that a pack's terrain programs draw: [`mesh_level`].

mod batches;
mod fluid;
mod lighting;
mod padded_section;
mod section_mesh;
#[cfg(test)]
mod tests;

use glam::{I16Vec2, IVec3, Vec3, Vec3A, vec3};
use itertools::Itertools;
use rayon::prelude::*;

use self::batches::MAX_BATCH_QUADS;
pub use self::batches::TerrainMeshes;
use self::lighting::LightSample;
use self::padded_section::PaddedSection;
pub use self::section_mesh::{GroupedQuads, SectionMesh};
use super::level::{Level, SECTION_SIZE, StateId, hash_position};
use super::limits::TerrainLimit;
use crate::assets::atlas::Sprite;
use crate::assets::model::{BakedModels, BlockModel};
use crate::minecraft::block::{
    BlockProperties, BlockShape, BlockState, Face, FaceSet, FluidState, FluidType, RandomOffset, RenderLayer, Tint,
};
use crate::minecraft::{Loader, Quad, TerrainSettings};

/// Iris clamps terrain light to 8..=248. The upper bound has no effect, because the maximum value is 240.
const IRIS_MIN_LIGHT: i16 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct QuadCounts {
    pub total: usize,
    /// The part of `total` that is translucent.
    pub translucent: usize,
}

/// Meshes each section that has visible faces, in a deterministic order. `models` should contain every state of
/// `level`.
pub fn mesh_level<'a>(
    level: &'a Level,
    models: &'a BakedModels,
    style: &'a TerrainSettings,
) -> Result<TerrainMeshes<'a>, TerrainLimit> {
    TerrainMeshes::new(LevelMesher::new(level, models, style), MAX_BATCH_QUADS)
}

/// The inputs that all sections of a level share.
struct LevelMesher<'a> {
    level: &'a Level,
    models: &'a BakedModels,
    style: &'a TerrainSettings,
    block_table: BlockTable<'a>,
}

impl<'a> LevelMesher<'a> {
    fn new(level: &'a Level, models: &'a BakedModels, style: &'a TerrainSettings) -> Self {
        Self { level, models, style, block_table: BlockTable::new(level, models, style) }
    }

    /// Returns the origins of the sections that are neither empty nor enclosed by opaque blocks, in a deterministic
    /// order.
    fn find_exposed_sections(&self) -> Vec<IVec3> {
        let is_closed = |origin: IVec3| match self.level.get_section(origin) {
            Some(section) => section.palette.iter().all(|&state| self.block_table.get(state).is_closed),
            None => !self.level.is_in_sky(origin),
        };
        let is_enclosed = |origin| {
            is_closed(origin) && Face::ALL.iter().all(|face| is_closed(origin + face.to_offset() * SECTION_SIZE))
        };
        let sections = self.level.get_sorted_sections().into_par_iter();
        let sections = sections.filter(|&(origin, section)| section.palette != [StateId::AIR] && !is_enclosed(origin));
        sections.map(|(origin, _)| origin).collect()
    }

    fn create_padded_section(&self, origin: IVec3) -> PaddedSection<'_> {
        PaddedSection::new(self.level, &self.block_table, origin)
    }

    /// Counts the quads that [`Self::mesh_section`] returns, without lighting or storing them.
    fn count_quads(&self, origin: IVec3, section: &PaddedSection<'_>, buffers: &mut QuadBuffers) -> QuadCounts {
        self.visit_blocks(origin, section, buffers, Some(QuadCounts::default())).counts.unwrap_or_default()
    }

    fn mesh_section(&self, origin: IVec3, section: &PaddedSection<'_>, buffers: &mut QuadBuffers) -> SectionMesh {
        self.visit_blocks(origin, section, buffers, None).into_mesh()
    }

    fn visit_blocks<'b>(
        &'b self,
        origin: IVec3,
        section: &'b PaddedSection<'b>,
        buffers: &'b mut QuadBuffers,
        counts: Option<QuadCounts>,
    ) -> SectionMesher<'b> {
        let Self { models, style, .. } = *self;
        let bounds = [Vec3A::MAX, Vec3A::MIN];
        let mut mesher = SectionMesher { section, models, style, origin, buffers, counts, bounds };
        // The sun and the camera are usually above the terrain, so top-down order minimizes overdraw.
        for (y, z) in (0..SECTION_SIZE).rev().cartesian_product(0..SECTION_SIZE) {
            let mut exposed_mask = section.get_exposed_mask(y, z);
            while exposed_mask != 0 {
                mesher.add_block(IVec3::new(exposed_mask.trailing_zeros() as i32, y, z));
                exposed_mask &= exposed_mask - 1;
            }
        }
        mesher
    }
}

impl QuadCounts {
    fn add_quads(&mut self, layer: RenderLayer, quad_count: usize) {
        self.total += quad_count;
        if layer == RenderLayer::Translucent {
            self.translucent += quad_count;
        }
    }
}

/// Precomputed meshing data for each state of a level.
struct BlockTable<'a> {
    /// Indexed by [`StateId`].
    blocks: Vec<BlockInfo<'a>>,
    /// The block that fills unloaded sections. It culls the faces at the boundary of the level.
    unloaded: BlockInfo<'a>,
}

struct BlockInfo<'a> {
    name: &'a str,
    properties: BlockProperties,
    model: Option<&'a BlockModel>,
    /// The sides on which the block culls its neighbor's face.
    covered_faces: FaceSet,
    /// Whether the block causes ambient occlusion.
    is_occluder: bool,
    /// Whether the block covers all six sides and has no inner faces, so a volume of such blocks has no interior faces.
    is_closed: bool,
    attributes: QuadAttributes,
    fluid: Option<FluidInfo>,
}

/// The fluid of a fluid block or a waterlogged block.
struct FluidInfo {
    liquid: FluidType,
    /// The still sprite and the flowing sprite.
    sprites: [Sprite; 2],
    attributes: QuadAttributes,
}

/// The attributes that a quad inherits from its block or fluid.
#[derive(Clone, Copy)]
struct QuadAttributes {
    block_id: f32,
    is_fluid: bool,
    emission: u8,
    layer: RenderLayer,
    tint: Option<Tint>,
}

impl<'a> BlockTable<'a> {
    fn new(level: &'a Level, models: &'a BakedModels, style: &TerrainSettings) -> Self {
        let blocks: Vec<_> = level.iter_states().map(|state| BlockInfo::new(state, models, style)).collect();
        let air = &blocks[StateId::AIR.index()];
        let properties = BlockProperties { shape: BlockShape::Cube, ..air.properties };
        let unloaded = BlockInfo { properties, covered_faces: FaceSet::ALL, fluid: None, ..*air };
        Self { blocks, unloaded }
    }

    fn get(&self, state: StateId) -> &BlockInfo<'a> {
        &self.blocks[state.index()]
    }
}

impl<'a> BlockInfo<'a> {
    fn new(state: &'a BlockState, models: &'a BakedModels, style: &TerrainSettings) -> Self {
        let properties = BlockProperties::from_state(state);
        let model = models.get_block_model(state);
        let covered_faces = model.map_or(FaceSet::NONE, |model| model.occluding_faces);
        let fluid = properties.fluid.map(|FluidState { fluid_type: liquid, .. }| {
            let source_state = BlockState::new(&liquid.to_string(), [("level", "0")]);
            let fluid_state = if state.name() == source_state.name() { state } else { &source_state };
            let attributes = QuadAttributes { is_fluid: true, ..QuadAttributes::new(fluid_state, style) };
            FluidInfo { liquid, sprites: models.get_fluid_sprites(liquid), attributes }
        });
        Self {
            name: state.name(),
            properties,
            model,
            covered_faces,
            is_occluder: properties.casts_ambient_occlusion(),
            is_closed: covered_faces == FaceSet::ALL && model.is_some_and(|model| !model.has_unculled_quads),
            attributes: QuadAttributes::new(state, style),
            fluid,
        }
    }
}

impl QuadAttributes {
    fn new(state: &BlockState, style: &TerrainSettings) -> Self {
        let BlockProperties { emission, layer, tint, .. } = BlockProperties::from_state(state);
        let id = style.ids.get_block_id(state);
        let block_id = match style.loader {
            // Iris stores `id + 1` in 31 unsigned bits.
            Loader::Iris => ((id.wrapping_add(1) & i32::MAX) - 1) as f32,
            Loader::Optifine => f32::from(id as i16),
        };
        Self { block_id, is_fluid: false, emission, layer: style.ids.get_layer_override(state).unwrap_or(layer), tint }
    }
}

/// Builds the mesh of one section, or counts its quads.
struct SectionMesher<'a> {
    section: &'a PaddedSection<'a>,
    models: &'a BakedModels,
    style: &'a TerrainSettings,
    origin: IVec3,
    buffers: &'a mut QuadBuffers,
    /// If set, quads are counted here instead of being added to `buffers`.
    counts: Option<QuadCounts>,
    bounds: [Vec3A; 2],
}

/// Scratch buffers that are reused between sections, so that each mesh is allocated once.
#[derive(Default)]
struct QuadBuffers {
    /// Indexed by layer (solid or cutout), then by the group in [`GroupedQuads`], then by slice from front to back.
    opaque: [[[Vec<Quad>; SECTION_SIZE as usize]; 7]; 2],
    translucent: Vec<Quad>,
}

impl SectionMesher<'_> {
    fn add_block(&mut self, position: IVec3) {
        let section = self.section;
        let block = section.get_block(position);
        if let Some(fluid) = &block.fluid {
            self.add_fluid(position, fluid);
        }
        let Some(model) = block.model else { return };
        let mut culled_faces = section.get_culled_faces(position);
        if block.properties.shape == BlockShape::Glass {
            culled_faces = FaceSet::from_predicate(|face| {
                culled_faces.contains(face) || section.get_block(position + face.to_offset()).name == block.name
            });
        }
        if culled_faces == FaceSet::ALL && !model.has_unculled_quads {
            return;
        }
        let model_quads = model.iter_quads(hash_position(self.origin + position));
        let visible_quads =
            model_quads.filter(|quad| quad.attributes.cull_face.is_none_or(|face| !culled_faces.contains(face)));
        if let Some(counts) = &mut self.counts {
            counts.add_quads(block.attributes.layer, visible_quads.count());
            return;
        }
        let translation = match block.properties.random_offset {
            Some(offset_type) => compute_random_offset(offset_type, self.origin + position),
            None => Vec3::ZERO,
        };
        for model_quad in visible_quads {
            let mut quad = model_quad.quad;
            for vertex in &mut quad {
                vertex.position = (Vec3::from(vertex.position) + translation).into();
            }
            let tint = if model_quad.attributes.is_tinted { block.attributes.tint } else { None };
            let attributes = QuadAttributes { tint, ..block.attributes };
            let shade_face = model_quad.attributes.is_shaded.then_some(model_quad.face);
            let aligned_face = model_quad.is_axis_aligned.then_some(model_quad.face);
            let samples = section.compute_quad_lighting(position, model_quad);
            self.add_quad(position, quad, &attributes, shade_face, samples, aligned_face);
        }
    }

    /// Translates `quad` from the unit cube to `block_position`, sets its color and light, and stores it.
    ///
    /// `shade_face` selects the directional shading. `aligned_face` is the quad's normal, if that is axis-aligned.
    fn add_quad(
        &mut self,
        block_position: IVec3,
        mut quad: Quad,
        attributes: &QuadAttributes,
        shade_face: Option<Face>,
        samples: [LightSample; 4],
        aligned_face: Option<Face>,
    ) {
        let shade = match shade_face {
            _ if !self.style.uses_old_lighting => 1.0,
            None | Some(Face::Up) => 1.0,
            Some(Face::North | Face::South) => 0.8,
            Some(Face::East | Face::West) => 0.6,
            Some(Face::Down) => 0.5,
        };
        let tint_sampler =
            attributes.tint.map(|tint| self.section.create_tint_sampler(self.models.tints(), tint, block_position));
        let min_light = I16Vec2::splat(if self.style.loader == Loader::Iris { IRIS_MIN_LIGHT } else { 0 });
        let block_center = block_position.as_vec3a() + 0.5;
        for (vertex, sample) in quad.iter_mut().zip(samples) {
            let point = Vec3::from(vertex.position);
            let tint = tint_sampler.as_ref().map_or(Vec3A::ONE, |sample_tint| sample_tint(point));
            let brightness = shade * (1.0 - 0.8 * self.style.ambient_occlusion_level * sample.z);
            let color =
                if self.style.uses_separate_ao { tint.extend(brightness) } else { (tint * brightness).extend(1.0) };
            let position = Vec3A::from(block_position.as_vec3() + point);
            self.bounds = [self.bounds[0].min(position), self.bounds[1].max(position)];
            vertex.position = position.into();
            vertex.color = (color * 255.0 + 0.5).as_u8vec4().into();
            vertex.light = (sample.truncate() * 16.0 + 0.5).as_i16vec2().max(min_light).into();
            vertex.block_id = attributes.block_id;
            vertex.normal[3] = if attributes.is_fluid { i8::MAX } else { 0 };
            vertex.mid_block = ((block_center - position) * 64.0).as_i8vec3().extend(attributes.emission as i8).into();
        }
        // Triangulate along the brighter diagonal, so that a dark vertex interpolates identically at any corner.
        let get_diagonal_darkness = |first_index: usize, second_index: usize| {
            let sum = samples[first_index] + samples[second_index];
            (sum.z, -sum.x - sum.y)
        };
        if get_diagonal_darkness(0, 2) > get_diagonal_darkness(1, 3) {
            quad.rotate_left(1);
        }
        match attributes.layer {
            RenderLayer::Translucent => self.buffers.translucent.push(quad),
            layer => {
                let group_index = aligned_face.map_or(3, |face| face as usize + face as usize / 3);
                let slice_index = aligned_face.map_or(0, |face| {
                    face.to_offset().max_element() * (SECTION_SIZE - 1) - block_position.dot(face.to_offset())
                });
                self.buffers.opaque[layer as usize][group_index][slice_index as usize].push(quad);
            }
        }
    }

    fn into_mesh(self) -> SectionMesh {
        let Self { origin, buffers, bounds, .. } = self;
        let [solid, cutout] = buffers.opaque.each_mut().map(|groups| {
            let mut quads = Vec::with_capacity(groups.as_flattened().iter().map(Vec::len).sum());
            let ranges = groups.each_mut().map(|group| {
                let start = quads.len() as u32;
                for slice in group {
                    quads.append(slice);
                }
                start..quads.len() as u32
            });
            GroupedQuads { quads, groups: ranges }
        });
        let mut translucent = Vec::with_capacity(buffers.translucent.len());
        translucent.append(&mut buffers.translucent);
        SectionMesh { origin, bounds: bounds.map(Vec3::from), solid, cutout, translucent }
    }
}

/// Returns the offset of a plant from the center of its block. It ignores `position.y`, so that stacked stems align.
fn compute_random_offset(offset_type: RandomOffset, position: IVec3) -> Vec3 {
    let [x, y, z, _] = hash_position(position.with_y(0)).to_le_bytes().map(|byte| f32::from(byte) / 255.0);
    vec3((x - 0.5) / 2.0, if offset_type == RandomOffset::HorizontalAndDown { -0.2 * y } else { 0.0 }, (z - 0.5) / 2.0)
}
