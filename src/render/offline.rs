//! Renders a scene offline, from its first frame and with a simulated clock: [`Renderer::render_offline`].

use std::num::NonZeroU32;
use std::ops::Range;

use super::{CapturePoint, NanWatch, Renderer, TextureReadback};
use crate::base::diagnostic::{self, Result};
use crate::base::progress::Progress;
use crate::scene::{FrameInput, FrameState};

/// The number of frames per simulated second.
pub const FRAME_RATE: u16 = 60;
/// The number of frames in which every pack of the corpus fills its history buffers for anti-aliasing, sky and clouds.
pub const HISTORY_FRAME_COUNT: u32 = 24;
/// The number of frames between convergence tests, which is one full cycle of the usual jitter pattern. Some packs
/// adapt their exposure over several seconds, so they need more than [`HISTORY_FRAME_COUNT`] frames.
const CONVERGENCE_INTERVAL: u32 = 8;
/// The maximum relative change of brightness, over one [`CONVERGENCE_INTERVAL`], of an image that has converged.
const CONVERGENCE_TOLERANCE: f64 = 0.01;
/// The number of frames after which rendering stops even if the image has not converged.
const MAX_CONVERGENCE_FRAME_COUNT: u32 = 240;

/// Whether the scene's time and camera advance from frame to frame.
#[derive(Clone, Copy)]
enum SceneMotion {
    Animated,
    Frozen,
}

impl SceneMotion {
    /// Returns the index of the scene frame to show in the rendered frame at `frame_index`.
    fn get_scene_frame(self, frame_index: u32) -> u32 {
        match self {
            Self::Animated => frame_index,
            Self::Frozen => 0,
        }
    }
}

impl Renderer {
    /// Resets the history, and renders `frame_count` frames of the animated scene. If `frame_count` is `None`, renders
    /// the frozen scene until the image converges. Returns the readback of `capture_point` in the last frame.
    pub fn render_offline(
        &mut self,
        frame_count: Option<NonZeroU32>,
        capture_point: Option<CapturePoint>,
        progress: &dyn Progress,
    ) -> Result<Option<TextureReadback>> {
        self.render_offline_with(frame_count, progress, |renderer, input| {
            renderer.draw_and_capture(input, capture_point, progress)
        })
    }

    /// Renders the same frames as [`Self::render_offline`], but calls `draw_last_frame` to draw each frame that may be
    /// the last. Returns the result of the last call.
    pub fn render_offline_with<T>(
        &mut self,
        frame_count: Option<NonZeroU32>,
        progress: &dyn Progress,
        mut draw_last_frame: impl FnMut(&mut Self, &FrameInput) -> Result<T>,
    ) -> Result<T> {
        let mut draw_frames = |renderer: &mut Self, frame_range: Range<u32>, motion: SceneMotion| {
            let last_index = frame_range.end - 1;
            renderer.render_frame_range(frame_range.start..last_index, frame_range.end, motion, progress)?;
            progress.report("drawing", last_index as usize, frame_range.end as usize);
            let input = renderer.seek_to_frame(motion.get_scene_frame(last_index))?;
            draw_last_frame(renderer, &input)
        };
        if frame_count.is_some() || !self.plan.has_history() {
            self.render_warmup_frames(0, progress)?;
            return draw_frames(self, 0..frame_count.map_or(1, NonZeroU32::get), SceneMotion::Animated);
        }
        let mut drawn_count = HISTORY_FRAME_COUNT - CONVERGENCE_INTERVAL;
        self.render_warmup_frames(drawn_count, progress)?;
        let mut previous_brightness = self.measure_brightness()?;
        loop {
            let result = draw_frames(self, drawn_count..drawn_count + CONVERGENCE_INTERVAL, SceneMotion::Frozen)?;
            let brightness = self.measure_brightness()?;
            drawn_count += CONVERGENCE_INTERVAL;
            let has_converged = (brightness - previous_brightness).abs() <= CONVERGENCE_TOLERANCE * brightness;
            if has_converged || drawn_count >= MAX_CONVERGENCE_FRAME_COUNT {
                log::debug!("stopped after {drawn_count} frames (converged: {has_converged})");
                return Ok(result);
            }
            previous_brightness = brightness;
        }
    }

    /// Resets the history, and renders exactly `frame_count` frames of the animated scene. Returns the readback of
    /// `capture_point` in the last frame.
    pub fn render_frames(
        &mut self,
        frame_count: u32,
        capture_point: Option<CapturePoint>,
        progress: &dyn Progress,
    ) -> Result<Option<TextureReadback>> {
        if frame_count == 0 {
            self.render_warmup_frames(0, progress)?;
            return Ok(None);
        }
        self.render_offline(NonZeroU32::new(frame_count), capture_point, progress)
    }

    /// Resets the history, compiles the programs, and renders `frame_count` frames of the frozen scene.
    pub fn render_warmup_frames(&mut self, frame_count: u32, progress: &dyn Progress) -> Result<()> {
        self.reset_history();
        self.prepare_programs(&self.world.get_initial_input(), progress)?;
        self.render_frame_range(0..frame_count, frame_count, SceneMotion::Frozen, progress)
    }

    /// Renders the scene at `frame_index`, with the chunks around its camera. Returns the readback of `capture_point`.
    pub fn render_scene_frame(
        &mut self,
        frame_index: u32,
        capture_point: Option<CapturePoint>,
        progress: &dyn Progress,
    ) -> Result<Option<TextureReadback>> {
        let input = self.seek_to_frame(frame_index)?;
        self.draw_and_capture(&input, capture_point, progress)
    }

    /// Loads the chunks around the camera's position at `frame_index`, and returns the input of that frame.
    fn seek_to_frame(&mut self, frame_index: u32) -> Result<FrameInput> {
        let input = self.world.get_input_at(f64::from(frame_index) / f64::from(FRAME_RATE));
        if let Some(mut updated) = self.with_chunks_around(input.camera.position)? {
            updated.warnings = diagnostic::merge_duplicates([&self.warnings[..], &updated.warnings].concat());
            let previous = std::mem::replace(self, updated);
            self.continue_from(previous);
        }
        Ok(input)
    }

    fn draw_and_capture(
        &mut self,
        input: &FrameInput,
        capture_point: Option<CapturePoint>,
        progress: &dyn Progress,
    ) -> Result<Option<TextureReadback>> {
        let mut readback = None;
        self.draw_frame_with_nan_watch(
            input,
            FrameState::HEADLESS_FRAME_TIME,
            progress,
            &NanWatch::default(),
            |result| {
                if let Some(capture_point) = capture_point
                    && capture_point.pass_index == result.pass_index
                {
                    readback = result.read_texture(capture_point.texture);
                }
            },
        )?;
        Ok(readback)
    }

    /// Renders the frames in `frame_range`, and reports them to `progress` as part of `total_count`.
    fn render_frame_range(
        &mut self,
        frame_range: Range<u32>,
        total_count: u32,
        motion: SceneMotion,
        progress: &dyn Progress,
    ) -> Result<()> {
        for frame_index in frame_range {
            progress.report("drawing", frame_index as usize, total_count as usize);
            self.render_scene_frame(motion.get_scene_frame(frame_index), None, progress)?;
        }
        Ok(())
    }

    /// Returns the sum of the red, green and blue values of the output image.
    fn measure_brightness(&self) -> Result<f64> {
        Ok(self
            .read_output_image()?
            .pixels
            .iter()
            .flat_map(|pixel| &pixel[..3])
            .map(|channel| f64::from(*channel))
            .sum())
    }
}
