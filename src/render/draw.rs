//! Draws a frame, each pass in the context that owns its program, and reads back the results: [`Renderer::draw_frame`].

use std::time::Instant;

use glam::UVec2;

use super::Renderer;
use super::error::to_pack_error;
use super::execute::{Executor, SubPass};
use super::frame::PreparedFrame;
use super::readback::{self, TextureReadback};
use super::replay::{self, FloatCopies, NanWatch};
use super::resources::{MIPMAP_CONTEXT_INDEX, PlanResources};
use crate::base::diagnostic::{Code, Diagnostic, Error, Result};
use crate::base::image::Image;
use crate::base::progress::Progress;
use crate::gl::{CurrentContext, crash};
use crate::glsl::transform::loops::{self, LoopStatus};
use crate::plan::{MAIN_DEPTH_TEXTURE, PassKind, TextureKey};
use crate::scene::FrameInput;

/// The state of a frame immediately after one pass.
pub struct PassResult<'a> {
    /// An index into [`Plan::passes`](crate::plan::Plan::passes).
    pub pass_index: usize,
    /// `None` if the pass was skipped because it had no work.
    pub(super) start_time: Option<Instant>,
    pub(super) context: &'a CurrentContext<'a>,
    resources: &'a PlanResources,
    float_copies: &'a FloatCopies<'a>,
}

impl PassResult<'_> {
    pub fn was_executed(&self) -> bool {
        self.start_time.is_some()
    }

    /// Reads one texel of `key`. `get_position` maps the texture's size to a position, counted from the top left.
    pub fn read_texel(&self, key: TextureKey, get_position: impl FnOnce(UVec2) -> UVec2) -> Option<[f32; 4]> {
        let texture = self.resources.get_texture(key)?;
        let position = get_position(texture.size.truncate());
        self.context.insert_memory_barrier();
        self.context.read_texture_region(texture, position.with_y(texture.size.y - 1 - position.y), UVec2::ONE).pop()
    }

    pub fn read_texture(&self, key: TextureKey) -> Option<TextureReadback> {
        self.resources.get_texture(key).map(|texture| TextureReadback::from_texture(self.context, texture))
    }

    /// Reads the texels of `key`, with NaN wherever the frame's [`NanWatch`] detected NaN before format conversion.
    pub fn read_texture_with_nan(&self, key: TextureKey) -> Option<TextureReadback> {
        let mut readback = self.read_texture(key)?;
        if let Some(float_copy) = self.float_copies.get_texture(key) {
            replay::restore_nan(&mut readback.texels, &TextureReadback::from_texture(self.context, float_copy).texels);
        }
        Some(readback)
    }
}

impl Renderer {
    /// Compiles and warms up the programs that a frame of `input` needs. Returns the labels of the programs that were
    /// not compiled before.
    pub fn prepare_programs(&mut self, input: &FrameInput, progress: &dyn Progress) -> Result<Vec<String>> {
        let frame = self.prepare_frame(&self.device.clone().make_current(0)?, input, 0.0)?;
        self.compile_programs(&frame, progress)
    }

    /// Draws the next frame, and calls `observe` after each pass. `frame_time` is in seconds.
    pub fn draw_frame(
        &mut self,
        input: &FrameInput,
        frame_time: f32,
        observe: impl FnMut(&PassResult<'_>),
    ) -> Result<()> {
        self.draw_frame_with_nan_watch(input, frame_time, &(), &NanWatch::default(), observe)
    }

    /// Draws the next frame, reports compilation to `progress`, replays the passes in `nan_watch`, and calls `observe`
    /// after each pass.
    pub fn draw_frame_with_nan_watch(
        &mut self,
        input: &FrameInput,
        frame_time: f32,
        progress: &dyn Progress,
        nan_watch: &NanWatch,
        observe: impl FnMut(&PassResult<'_>),
    ) -> Result<()> {
        let frame = self.prepare_frame(&self.device.clone().make_current(0)?, input, frame_time)?;
        self.compile_programs(&frame, progress)?;
        self.execute_frame(frame, progress, nan_watch, observe)
    }

    /// Executes the passes of `frame`, whose programs must be compiled. `observe` is not called for setup passes.
    pub(super) fn execute_frame(
        &mut self,
        mut frame: PreparedFrame,
        progress: &dyn Progress,
        nan_watch: &NanWatch,
        mut observe: impl FnMut(&PassResult<'_>),
    ) -> Result<()> {
        let device = self.device.clone();
        let _frame_guard = crash::FrameGuard::begin_frame();
        let executor = Executor::new(self, &frame);
        let resources = &*self.resources;
        let mut context_index = 0;
        let mut context = device.make_current(context_index)?;
        let setup_passes = if self.needs_setup { &self.plan.setup_passes[..] } else { &[] };
        if self.needs_setup {
            resources.reset_contents(&context);
        }
        // A warm-up draw may have triggered a loop guard, by running a vertex stage on uninitialized buffers.
        context.zero_buffer(&frame.loop_status);
        let float_copies =
            &FloatCopies::new(&context, nan_watch, resources).map_err(to_pack_error("the NaN search"))?;
        let mut center_depth = None;
        let mut gl_warnings = Vec::new();
        let passes = setup_passes.iter().map(|pass| (None, pass)).chain((0..).map(Some).zip(&self.plan.passes));
        for (pass_index, pass) in passes {
            let mut start_time = None;
            for SubPass { program_index, objects } in executor.split_pass(&pass.kind) {
                let program = program_index.and_then(|index| self.programs[index].get());
                let program_label = program_index.map(|index| &self.plan.programs[index].label);
                let required_context_index = match (&pass.kind, program) {
                    (PassKind::Mipmaps(_), _) => MIPMAP_CONTEXT_INDEX,
                    (_, Some(program)) => program.get_gl_program().get_context_index(),
                    (_, None) => context_index,
                };
                if required_context_index != context_index {
                    drop(context);
                    context_index = required_context_index;
                    context = device.make_current(context_index)?;
                }
                if let Some(send_heartbeat) = progress.get_heartbeat_callback() {
                    context.finish();
                    send_heartbeat(program_label.unwrap_or(&pass.name));
                }
                start_time.get_or_insert_with(Instant::now);
                if let Some(pass_index) = pass_index {
                    let storage_bindings =
                        program.map(|program| program.compiled.get_pack_bindings()).unwrap_or_default();
                    let replay_targets = float_copies
                        .prepare_replay(&context, (pass_index, &pass.kind), &storage_bindings, resources)
                        .map_err(to_pack_error(&pass.name))?;
                    if let Some(targets) = &replay_targets {
                        let replay_executor = Executor { replay_targets: Some(targets), ..executor };
                        replay_executor.execute_sub_pass(&mut context, pass, &objects)?;
                    }
                }
                if let Some(cause) = executor.execute_sub_pass(&mut context, pass, &objects)? {
                    let warning = Code::GlError.warning(format!("OpenGL failed on {}: {cause}", pass.name));
                    gl_warnings.push(Diagnostic { programs: Vec::from_iter(program_label.cloned()), ..warning });
                }
            }
            if pass.kind == PassKind::ReadCenterDepth
                && let Some(depth_texture) = resources.get_texture(MAIN_DEPTH_TEXTURE)
            {
                center_depth = Some(context.read_texture_region(depth_texture, self.size / 2, UVec2::ONE)[0][0]);
            }
            if let Some(pass_index) = pass_index {
                observe(&PassResult { pass_index, start_time, context: &context, resources, float_copies });
            }
        }
        context.insert_memory_barrier();
        if let Some(error) = self.describe_loop_failure(context.read_buffer(&frame.loop_status)) {
            return Err(Error::Pack(vec![error]));
        }
        if let Some(depth) = center_depth {
            frame.state.observe_center_depth(depth);
        }
        self.last_frame = Some(frame);
        self.needs_setup = false;
        for warning in gl_warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        Ok(())
    }

    /// Returns an error at the loop that `status` identifies, or `None` if no loop guard was triggered.
    fn describe_loop_failure(&self, status: LoopStatus) -> Option<Diagnostic> {
        let program = self.plan.programs.get(status.program_number.checked_sub(1)? as usize)?;
        let &(stage_index, origin) = program.translation.guarded_loops.get(status.loop_index as usize)?;
        let error = if status.iteration_count > loops::MAX_ITERATIONS {
            let message = format!("this loop ran more than {} iterations in one invocation", loops::MAX_ITERATIONS);
            Code::LongLoop.error(message).with_help("check that the loop's condition can become false")
        } else {
            let limit = loops::LLVMPIPE_ITERATION_LIMIT;
            let message =
                format!("the driver exited this loop early, at its limit of {limit} iterations per invocation");
            let help = "check that the loop's condition can become false; if it can, shorten the loop or use a GPU";
            Code::LongLoop.error(message).with_help(help)
        };
        Some(program.attach_program(program.translation.stages[stage_index].source_map.attach_line(error, origin)))
    }

    /// Reads the output image of the last frame.
    pub fn read_output_image(&self) -> Result<Image> {
        let context = self.device.make_current(0)?;
        let pixels = match self.resources.get_texture(TextureKey::Screen) {
            Some(texture) => context.read_texture_rgba8(texture),
            None => vec![[0; 4]; self.size.element_product() as usize],
        };
        Ok(Image { width: self.size.x, height: self.size.y, pixels: readback::flip_rows(&pixels, self.size) })
    }

    /// Returns the number of frames drawn since the history was last reset.
    pub fn get_frame_count(&self) -> u32 {
        self.last_frame.as_ref().map_or(0, |frame| frame.state.frame_counter as u32 + 1)
    }
}
