//! Executes one pass of a plan: [`Executor::execute_sub_pass`].

use glam::{UVec2, UVec3};
use itertools::iproduct;

use super::Renderer;
use super::draw_state::DrawState;
use super::error::{PassError, to_pack_error};
use super::frame::PreparedFrame;
use super::linked_program::LinkedProgram;
use super::replay::ReplayTargets;
use crate::base::diagnostic::Result;
use crate::gl::{ColorAttachment, CurrentContext, FramebufferDescriptor, GlError, Program, Texture};
use crate::glsl::transform::loops;
use crate::gpu_types::{BlendFactor, Sampler};
use crate::minecraft::{MaterialMap, TextureId};
use crate::plan::{
    self, Binding, BoundProgram, ClearColor, DispatchSize, GUARANTEED_WORK_GROUP_COUNT, MAX_WORK_GROUP_COUNT, Pass,
    PassKind, Pipeline, TextureKey, Viewport,
};

#[derive(Clone, Copy)]
pub struct Executor<'a> {
    pub renderer: &'a Renderer,
    pub frame: &'a PreparedFrame,
    /// The program being warmed up, and its index in the plan. A warm-up issues the smallest draw that makes the driver
    /// generate the program's machine code, and writes no pixels.
    pub warmup_program: Option<(usize, &'a LinkedProgram)>,
    /// Set for a replay, which writes to these targets instead of the renderer's resources.
    pub replay_targets: Option<&'a ReplayTargets<'a>>,
}

/// A consecutive part of a pass that uses one program, and therefore one context. Only an object pass has several.
pub struct SubPass<'a> {
    /// An index into the plan's programs, or `None` for a pass without a program.
    pub program_index: Option<usize>,
    /// Each object's index in the scene, and its pipeline.
    pub objects: Vec<(usize, &'a Pipeline)>,
}

/// Selects the textures that depend on the geometry being drawn.
pub struct SurfaceTextures<'a> {
    pub texture_id: &'a TextureId,
    /// If false, a white texture is bound instead of the lightmap.
    pub is_lit: bool,
}

/// The surface textures of full-screen and compute passes.
const DEFAULT_SURFACE: SurfaceTextures<'static> = SurfaceTextures { texture_id: &TextureId::White, is_lit: true };

impl<'a> Executor<'a> {
    pub fn new(renderer: &'a Renderer, frame: &'a PreparedFrame) -> Self {
        Self { renderer, frame, warmup_program: None, replay_targets: None }
    }

    /// Returns the sub-passes of `pass_kind`, or an empty list if the pass has no work in this frame.
    pub fn split_pass<'p>(self, pass_kind: &'p PassKind) -> Vec<SubPass<'p>> {
        match pass_kind {
            PassKind::Objects { pipelines, is_translucent: translucent, view } => self
                .sort_objects(pipelines, *translucent, *view)
                .chunk_by(|(_, left), (_, right)| left.bound_program.program_index == right.bound_program.program_index)
                .map(|objects| SubPass {
                    program_index: Some(objects[0].1.bound_program.program_index),
                    objects: objects.to_vec(),
                })
                .collect(),
            _ if self.has_work(pass_kind) => {
                let program_index =
                    pass_kind.list_bound_programs().first().map(|bound_program| bound_program.program_index);
                vec![SubPass { program_index, objects: Vec::new() }]
            }
            _ => Vec::new(),
        }
    }

    /// Executes the sub-pass of `pass` that draws `objects`. Returns the GL error that it raised, if any. As in
    /// Minecraft, the frame can continue after such an error.
    pub fn execute_sub_pass(
        self,
        context: &mut CurrentContext<'_>,
        pass: &Pass,
        objects: &[(usize, &Pipeline)],
    ) -> Result<Option<GlError>> {
        context
            .with_debug_group(&pass.name, |context| self.submit_commands(context, &pass.kind, objects))
            .map_err(to_pack_error(&pass.name))?;
        Ok(context.take_error())
    }

    /// Returns the texture that receives writes to `key`.
    fn get_write_target(self, key: TextureKey) -> Option<&'a Texture> {
        match self.replay_targets {
            Some(targets) => targets.get_texture(key),
            None => self.renderer.resources.get_texture(key),
        }
    }

    fn submit_commands(
        self,
        context: &mut CurrentContext<'_>,
        pass_kind: &PassKind,
        objects: &[(usize, &Pipeline)],
    ) -> Result<(), PassError> {
        let resources = &self.renderer.resources;
        if self.renderer.needs_barriers {
            context.insert_memory_barrier();
        }
        match pass_kind {
            PassKind::Clear(clears) => {
                for (key, clear_color) in clears {
                    let Some(texture) = resources.get_texture(*key) else { continue };
                    let color = match clear_color {
                        ClearColor::Fixed(color) => *color,
                        ClearColor::Fog => self.frame.state.fog.color.extend(1.0).to_array(),
                    };
                    context.clear_texture(texture, 0, color);
                }
            }
            PassKind::Copy { from, to } => {
                if let Some(source) = resources.get_texture(*from)
                    && let Some(destination) = resources.get_texture(*to)
                {
                    context.copy_texture(source, destination);
                }
            }
            PassKind::Mipmaps(key) => {
                if let Some(texture) = resources.get_texture(*key) {
                    context.generate_mipmaps(texture)?;
                }
            }
            // `Renderer::execute_frame` handles this pass, because its result is state for the next frame.
            PassKind::ReadCenterDepth => {}
            PassKind::Compute(bound_program, size) => self.dispatch_compute(context, bound_program, *size)?,
            PassKind::FullScreen(pipeline, viewport) => self.draw_full_screen(context, pipeline, *viewport),
            PassKind::Geometry(pipeline, class, view) => self.draw_geometry(context, pipeline, *class, *view),
            PassKind::Objects { view, .. } => self.draw_objects(context, objects, *view)?,
        }
        Ok(())
    }

    /// Returns the program of `bound_program`. Returns `None` if it was not compiled because the frame has no work for
    /// it, or if another program is being warmed up.
    pub fn get_program(self, bound_program: &BoundProgram) -> Option<&'a LinkedProgram> {
        match self.warmup_program {
            Some((index, program)) if index == bound_program.program_index => Some(program),
            Some(_) => None,
            None => self.renderer.programs[bound_program.program_index].get(),
        }
    }

    /// Returns the maximum number of vertices in a draw call, which is one quad during a warm-up.
    pub fn get_max_vertex_count(self) -> u32 {
        if self.warmup_program.is_some() { 6 } else { u32::MAX }
    }

    /// Sets the state that all draws with `pipeline` share, and returns the size of its framebuffer.
    pub fn bind_pipeline(
        self,
        context: &mut CurrentContext<'_>,
        pipeline: &Pipeline,
        program: &LinkedProgram,
    ) -> UVec2 {
        let size = pipeline.size.to_pixels(self.renderer.size).truncate();
        let color_attachments = pipeline.color_attachments.iter().map(|target| ColorAttachment {
            texture: target.texture.and_then(|key| self.get_write_target(key)),
            // A float target does not clamp, so the pack's blend factors could multiply infinity by zero and yield NaN.
            blend: match target.blend {
                Some(_) if self.replay_targets.is_some() => Some([BlendFactor::One; 4]),
                blend => blend,
            },
        });
        let depth_attachment = pipeline.depth_attachment.and_then(|key| self.get_write_target(key));
        let descriptor =
            FramebufferDescriptor { color_attachments: color_attachments.collect(), depth_attachment, size };
        context.begin_render_pass(&descriptor, &pipeline.state);
        if self.warmup_program.is_some() {
            context.set_scissor(UVec2::ZERO);
        }
        self.use_program(context, &pipeline.bound_program, program, depth_attachment.is_some());
        size
    }

    /// Binds each active sampler and image of `program` to a separate unit.
    pub fn bind_textures(
        self,
        context: &mut CurrentContext<'_>,
        bound_program: &BoundProgram,
        program: &LinkedProgram,
        surface: &SurfaceTextures<'_>,
    ) {
        let Renderer { resources, materials, .. } = self.renderer;
        let get_material_map = |texture_id: &TextureId, map| {
            materials.get_material(texture_id).map(|material| (material.get_texture(map), material.get_sampler(map)))
        };
        let linear_sampler = Sampler { linear: true, ..Sampler::default() };
        let mut texture_unit = 0;
        let mut image_unit = 0;
        for (name, binding) in &bound_program.bindings {
            let Some(uniform) = program.get_gl_program().find_uniform(*name) else { continue };
            let texture_and_sampler = match binding {
                Binding::Texture(key, sampler) => resources.get_texture(*key).map(|texture| (texture, *sampler)),
                Binding::Material(id, map) => get_material_map(id.as_ref().unwrap_or(surface.texture_id), *map),
                Binding::Lightmap if surface.is_lit => Some((&self.frame.lightmap, linear_sampler)),
                Binding::Lightmap => get_material_map(&TextureId::White, MaterialMap::Albedo)
                    .map(|(texture, _)| (texture, linear_sampler)),
                Binding::Unbound => None,
                Binding::Image(key) => {
                    context.bind_image(image_unit, key.and_then(|key| self.get_write_target(key)));
                    context.set_uniform_unit(uniform, image_unit);
                    image_unit += 1;
                    continue;
                }
            };
            let (texture, sampler) = texture_and_sampler.unzip();
            context.bind_texture(texture_unit, texture, sampler.unwrap_or_default());
            context.set_uniform_unit(uniform, texture_unit);
            texture_unit += 1;
        }
    }

    /// Makes `program` current, sets its per-frame uniforms, and binds its storage buffers.
    fn use_program(
        self,
        context: &CurrentContext<'_>,
        bound_program: &BoundProgram,
        program: &LinkedProgram,
        is_geometry: bool,
    ) {
        context.use_program(program.get_gl_program());
        program.uniforms.upload_frame_values(context, &self.frame.uniform_values, is_geometry);
        for binding in program.compiled.get_pack_bindings() {
            let buffer = match self.replay_targets {
                Some(targets) => targets.get_storage_buffer(binding),
                None => self.renderer.resources.get_storage_buffer(binding),
            };
            context.bind_storage_buffer(binding.into(), buffer);
        }
        if let Some(block) = program.compiled.loop_status {
            context.bind_storage_buffer(block.binding, Some(&self.frame.loop_status));
        }
        if let Some(uniform) = program.get_gl_program().find_uniform(loops::PROGRAM_NUMBER_UNIFORM.into()) {
            context.set_uniform(uniform, (bound_program.program_index as i32 + 1).into());
        }
    }

    fn draw_full_screen(self, context: &mut CurrentContext<'_>, pipeline: &Pipeline, viewport: Viewport) {
        let Some(program) = self.get_program(&pipeline.bound_program) else { return };
        let size = self.bind_pipeline(context, pipeline, program).as_vec2();
        context.set_viewport((size * viewport.offset).as_ivec2(), (size * viewport.scale).as_uvec2());
        self.bind_textures(context, &pipeline.bound_program, program, &DEFAULT_SURFACE);
        for instance_id in 0..pipeline.instance_count as i32 {
            let draw_state = DrawState { instance_id, ..DrawState::for_loader(self.renderer.settings.loader) };
            program.uniforms.upload_draw_values(context, &draw_state);
            self.renderer.screen_quad.draw(context, program.get_gl_program(), self.get_max_vertex_count());
        }
    }

    fn dispatch_compute(
        self,
        context: &mut CurrentContext<'_>,
        bound_program: &BoundProgram,
        dispatch_size: DispatchSize,
    ) -> Result<(), PassError> {
        /// The maximum work group count of an indirect dispatch whose shared memory is spilled to a storage buffer.
        const MAX_INDIRECT_GROUP_COUNT: UVec3 = UVec3::new(1024, 1, 1);
        let Some(program) = self.get_program(bound_program) else { return Ok(()) };
        self.use_program(context, bound_program, program, false);
        self.bind_textures(context, bound_program, program, &DEFAULT_SURFACE);
        program.uniforms.upload_draw_values(context, &DrawState::for_loader(self.renderer.settings.loader));
        let group_count = match dispatch_size {
            DispatchSize::Fixed(group_count) => group_count,
            DispatchSize::Relative(fraction, size) => {
                let extent = (size.to_pixels(self.renderer.size).truncate().as_vec2() * fraction).ceil().as_uvec2();
                let group_size = program.get_gl_program().work_group_size;
                UVec3::new(extent.x.div_ceil(group_size.x), extent.y.div_ceil(group_size.y), 1)
            }
            DispatchSize::Indirect { .. } => MAX_INDIRECT_GROUP_COUNT,
        };
        if let Some(block) = program.compiled.spilled_memory {
            // Deletion is deferred, so the buffer stays valid until this context has finished the dispatch.
            let buffer =
                context.create_buffer("shared memory", plan::compute_total_size(block.size_bytes, group_count))?;
            context.bind_storage_buffer(block.binding, Some(&buffer));
        }
        match dispatch_size {
            // GL discards a direct dispatch of zero groups before it reaches the driver.
            _ if self.warmup_program.is_some() => {
                context.dispatch_compute_indirect(&context.create_buffer_with_data("empty dispatch", &[0u32; 3])?, 0);
            }
            DispatchSize::Indirect { binding, offset } => {
                let Some(indirect_buffer) = self.renderer.resources.get_storage_buffer(binding) else {
                    return Err(PassError::MissingIndirectBuffer { binding });
                };
                context.dispatch_compute_indirect(indirect_buffer, offset);
            }
            _ => dispatch_in_batches(context, program.get_gl_program(), group_count)?,
        }
        Ok(())
    }
}

/// Dispatches `group_count` work groups in batches that are within the per-axis limit that GL guarantees. Packs exceed
/// that limit because NVIDIA's driver allows more.
fn dispatch_in_batches(context: &CurrentContext<'_>, program: &Program, group_count: UVec3) -> Result<(), PassError> {
    if plan::compute_total_size(1, group_count) > MAX_WORK_GROUP_COUNT {
        return Err(PassError::TooManyWorkGroups { group_count });
    }
    let iter_offsets = |count: u32| (0..count).step_by(GUARANTEED_WORK_GROUP_COUNT as usize);
    for (z, y, x) in iproduct!(iter_offsets(group_count.z), iter_offsets(group_count.y), iter_offsets(group_count.x)) {
        let group_offset = UVec3::new(x, y, z);
        let batch_size = (group_count - group_offset).min(UVec3::splat(GUARANTEED_WORK_GROUP_COUNT));
        for (name, value) in [
            ("sb_groupOffset", group_offset),
            ("sb_otherGroupCount", group_count - batch_size),
            ("sb_invocationOffset", group_offset.wrapping_mul(program.work_group_size)),
        ] {
            if let Some(uniform) = program.find_uniform(name.into()) {
                context.set_uniform(uniform, value.as_ivec3().into());
            }
        }
        context.dispatch_compute(batch_size);
    }
    Ok(())
}
