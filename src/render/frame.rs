//! Computes and uploads a frame's data before its first pass, and carries history between frames and across reloads.

use std::sync::Arc;

use super::error::to_pack_error;
use super::meshes::Mesh;
use super::terrain::{SortedTerrain, Terrain};
use super::uniforms::iter_frame_uniform_names;
use super::{Renderer, compile, materials};
use crate::base::diagnostic::Result;
use crate::gl::{self, CurrentContext};
use crate::glsl::transform::loops::LoopStatus;
use crate::gpu_types::Value;
use crate::minecraft::uniforms::FRAME_UNIFORMS;
use crate::plan::Plan;
use crate::scene::uniforms::compute_value;
use crate::scene::{Draw, FrameInput, FrameState};

pub struct PreparedFrame {
    pub state: FrameState,
    pub custom_uniform_state: crate::expr::EvaluationState,
    /// In the order of [`iter_frame_uniform_names`].
    pub uniform_values: Vec<Value>,
    pub draws: Vec<(Draw, Arc<Mesh>)>,
    pub sorted_terrain: Arc<SortedTerrain>,
    pub lightmap: gl::Texture,
    /// Holds a [`LoopStatus`].
    pub loop_status: gl::Buffer,
    /// The source of `custom_uniform_state`. After a reload, the renderer has another plan.
    plan: Arc<Plan>,
    /// The source of `sorted_terrain`. After a reload, the renderer may have another terrain.
    terrain: Arc<Terrain>,
}

impl Renderer {
    /// Makes the next frame a first frame: it restarts the clock, resets the buffers and runs the setup passes.
    pub fn reset_history(&mut self) {
        self.last_frame = None;
        self.needs_setup = true;
    }

    /// Takes over the history of `previous`, the renderer that this one replaces. If the world is the same, this keeps
    /// the clock, the smoothed uniforms and the contents of the shared buffers. If the setup passes changed, or if
    /// there are any and a buffer changed, the next frame resets the buffers and runs the setup passes again.
    pub fn continue_from(&mut self, previous: Self) {
        self.is_culling_enabled = previous.is_culling_enabled;
        if !self.world.has_same_source(&previous.world) {
            self.reset_history();
            return;
        }
        let plan = &self.plan;
        let is_shared_texture =
            |key| is_same_object(self.resources.get_texture(key), previous.resources.get_texture(key));
        let is_shared_buffer = |binding| {
            is_same_object(self.resources.get_storage_buffer(binding), previous.resources.get_storage_buffer(binding))
        };
        let has_same_resources = plan.textures.keys().copied().all(is_shared_texture)
            && plan.storage_buffers.keys().copied().all(is_shared_buffer);
        let get_setup_texts = |plan: &Plan| -> Vec<_> {
            let bound_programs = plan.setup_passes.iter().flat_map(|pass| pass.kind.list_bound_programs());
            bound_programs
                .map(|bound_program| compile::get_program_text(&plan.programs[bound_program.program_index]))
                .collect()
        };
        let has_same_setup =
            plan.setup_passes == previous.plan.setup_passes && get_setup_texts(plan) == get_setup_texts(&previous.plan);
        self.needs_setup =
            previous.needs_setup || !has_same_setup || !(has_same_resources || plan.setup_passes.is_empty());
        self.last_frame = previous.last_frame;
    }

    /// Returns the names and values of the last frame's uniforms: the loader's, then the pack's custom uniforms.
    pub fn get_uniform_values(&self) -> Vec<(String, Value)> {
        let Some(frame) = &self.last_frame else { return Vec::new() };
        let names = iter_frame_uniform_names(&frame.plan).map(str::to_owned);
        names.zip(frame.uniform_values.iter().copied()).collect()
    }

    /// Computes and uploads the data of the frame that follows `last_frame`, or of the first frame.
    pub(super) fn prepare_frame(
        &mut self,
        context: &CurrentContext<'_>,
        input: &FrameInput,
        frame_time: f32,
    ) -> Result<PreparedFrame> {
        let world = &*self.world;
        let settings = &self.settings;
        let custom_uniforms = &self.plan.custom_uniforms;
        let state = match &self.last_frame {
            Some(frame) => frame.state.advance_frame(world, settings, input, self.size, frame_time),
            None => FrameState::new(world, settings, input, self.size),
        };
        let mut custom_uniform_state = match &self.last_frame {
            Some(frame) if Arc::ptr_eq(&frame.plan, &self.plan) || frame.plan.custom_uniforms == *custom_uniforms => {
                frame.custom_uniform_state.clone()
            }
            _ => custom_uniforms.create_state(),
        };
        let mut uniform_values: Vec<_> =
            FRAME_UNIFORMS.iter().map(|uniform| compute_value(uniform.id, &state)).collect();
        custom_uniforms.evaluate(&mut custom_uniform_state, state.frame_time, |index| uniform_values[index]);
        uniform_values.extend_from_slice(custom_uniform_state.values());

        let previous_draws = self.last_frame.as_ref().map_or(&[][..], |frame| &frame.draws);
        let mut draws = Vec::new();
        for draw in world.build_draw_list(&state, settings) {
            let mut uploaded_draws = previous_draws.iter().chain(&draws);
            let has_same_mesh = |other: &Draw| Arc::ptr_eq(&other.quads, &draw.quads) && other.class == draw.class;
            let mesh = match uploaded_draws.find(|(other, _)| has_same_mesh(other)) {
                Some((_, mesh)) => Arc::clone(mesh),
                None => Arc::new(Mesh::from_quads(context, draw.class, &draw.quads).map_err(to_pack_error("a mesh"))?),
            };
            self.materials.load_material(context, world, &draw.texture)?;
            draws.push((draw, mesh));
        }
        self.materials.append_warnings(&mut self.warnings);
        let sorted_terrain = if let Some(frame) = &self.last_frame
            && Arc::ptr_eq(&frame.terrain, &self.terrain)
            && frame.sorted_terrain.camera_position == state.camera_position
        {
            frame.sorted_terrain.clone()
        } else {
            let sorted_terrain = self.terrain.sort_by_distance(context, state.camera_position);
            Arc::new(sorted_terrain.map_err(to_pack_error("the terrain"))?)
        };
        self.materials.animate_atlas(context, world, state.get_elapsed_ticks());
        let lightmap = materials::upload_mip_chain(context, "lightmap", &[state.create_lightmap()])?;
        let loop_status = context
            .create_buffer_with_data("loop status", &[LoopStatus::default()])
            .map_err(to_pack_error("the loop status buffer"))?;
        Ok(PreparedFrame {
            state,
            custom_uniform_state,
            uniform_values,
            draws,
            sorted_terrain,
            lightmap,
            loop_status,
            plan: self.plan.clone(),
            terrain: self.terrain.clone(),
        })
    }
}

fn is_same_object<T>(left: Option<&T>, right: Option<&T>) -> bool {
    left.map(std::ptr::from_ref) == right.map(std::ptr::from_ref)
}
