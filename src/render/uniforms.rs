//! Binds each uniform of a program to the source of its value: [`UniformBindings`].

use glam::Vec3;

use super::draw_state::DrawState;
use crate::gl::{self, CurrentContext};
use crate::glsl::get_loader_name;
use crate::gpu_types::Value;
use crate::minecraft::uniforms::{DRAW_UNIFORMS, DrawUniformId, FRAME_UNIFORMS, Uniform};
use crate::plan::Plan;

/// A program's uniforms, grouped by update frequency.
#[derive(Default)]
pub struct UniformBindings {
    /// Uploaded each time that the program is bound, because the shared GL program may hold other values: those of a
    /// variant with other literals, or of a custom uniform that a reload has removed.
    constant: Vec<(gl::Uniform, Value)>,
    /// Each uniform's index into a frame's values, which are those of [`FRAME_UNIFORMS`] followed by the custom uniforms.
    per_frame: Vec<(gl::Uniform, usize)>,
    per_draw: Vec<(gl::Uniform, DrawUniformId)>,
}

impl UniformBindings {
    /// Resolves the uniforms of `program` by name. A uniform without a source is bound to its initial value.
    pub fn new(program: &gl::Program, plan: &Plan) -> Self {
        let mut bindings = Self::default();
        for uniform in &program.uniforms {
            let Some(initial_value) = uniform.initial_value else { continue };
            let name = get_loader_name(&uniform.name);
            let is_match = |row: &&Uniform<_>| row.name == name && (!row.is_internal() || name != uniform.name);
            if let Some(row) = DRAW_UNIFORMS.iter().find(is_match) {
                bindings.per_draw.push((uniform.clone(), row.id));
            } else if let Some(index) = iter_frame_uniform_names(plan).position(|frame_name| frame_name == name) {
                bindings.per_frame.push((uniform.clone(), index));
            } else {
                bindings.constant.push((uniform.clone(), initial_value));
            }
        }
        bindings
    }

    /// Binds the uniforms of promoted literals to `literal_values`, which are pairs of a uniform name and a value.
    pub fn set_literal_values(&mut self, literal_values: &[(String, Value)]) {
        for (uniform, value) in &mut self.constant {
            if let Some((_, literal_value)) = literal_values.iter().find(|(name, _)| uniform.name == *name) {
                *value = *literal_value;
            }
        }
    }

    /// Uploads the constant and per-frame uniforms. `values` is in the order of [`iter_frame_uniform_names`].
    pub fn upload_frame_values(&self, context: &CurrentContext<'_>, values: &[Value], is_geometry: bool) {
        for (uniform, value) in &self.constant {
            context.set_uniform(uniform, *value);
        }
        for (uniform, index) in &self.per_frame {
            // Minecraft disables fog before the full-screen passes.
            let value = match uniform.name.as_str() {
                "fogMode" if !is_geometry => Value::Int(0),
                "fogShape" if !is_geometry => Value::Int(-1),
                _ => values[*index],
            };
            context.set_uniform(uniform, value);
        }
    }

    /// Overrides the frame's `fogStart` and `gl_Fog.start` until the next [`Self::upload_frame_values`].
    pub fn upload_fog_start(&self, context: &CurrentContext<'_>, fog_start: f32) {
        for (uniform, _) in &self.per_frame {
            if get_loader_name(&uniform.name) == "fogStart" {
                context.set_uniform(uniform, fog_start.into());
            }
        }
    }

    pub fn upload_draw_values(&self, context: &CurrentContext<'_>, draw_state: &DrawState) {
        for (uniform, id) in &self.per_draw {
            context.set_uniform(uniform, draw_state.compute_value(*id));
        }
    }

    /// Uploads the only uniforms that differ between terrain sections.
    pub fn upload_chunk_offset(&self, context: &CurrentContext<'_>, chunk_offset: Vec3) {
        for (uniform, id) in &self.per_draw {
            if matches!(id, DrawUniformId::chunkOffset | DrawUniformId::modelOffset) {
                context.set_uniform(uniform, chunk_offset.into());
            }
        }
    }
}

/// Returns the names of the per-frame uniforms: those of [`FRAME_UNIFORMS`], then the custom uniforms of `plan`.
pub fn iter_frame_uniform_names(plan: &Plan) -> impl Iterator<Item = &str> {
    FRAME_UNIFORMS.iter().map(|uniform| uniform.name).chain(plan.custom_uniforms.names())
}
