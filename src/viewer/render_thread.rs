//! The thread that owns the renderer, and renders one frame for each job: [`spawn_render_thread`].

use std::time::{Duration, Instant};

use super::{EventSender, ViewerEvent};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::image::Image;
use crate::debug::trace::{FrameTrace, FrameTracer, InspectionRequest};
use crate::gpu_types::Value;
use crate::reload::WorkerThread;
use crate::render::{FrameProfile, MemoryUsage, NanWatch, Renderer};
use crate::scene::FrameInput;

pub struct RenderJob {
    /// Replaces the current renderer, starting with this frame.
    pub new_renderer: Option<Renderer>,
    pub frame_input: FrameInput,
    /// The value of the `frameTime` uniform, in seconds.
    pub frame_time: f32,
    pub capture_mode: CaptureMode,
}

/// The debug data that is captured during a frame for the open panel.
#[derive(Clone, Debug, PartialEq)]
pub enum CaptureMode {
    Disabled,
    Buffers(InspectionRequest),
    Timings,
}

/// The data for the [`CaptureMode`] with the same name.
pub enum CaptureResult {
    Disabled,
    Buffers(FrameTrace),
    Timings(FrameProfile, Vec<MemoryUsage>),
}

pub struct RenderedFrame {
    pub image: Image,
    /// The built-in uniforms, followed by the pack's custom uniforms.
    pub uniforms: Vec<(String, Value)>,
    pub capture_result: CaptureResult,
    /// The renderer's warnings, which include those of the textures that this frame loaded.
    pub warnings: Vec<Diagnostic>,
    /// Whether this is the first frame of its renderer.
    pub is_first: bool,
    pub duration: Duration,
}

pub fn spawn_render_thread(event_sender: EventSender) -> Result<WorkerThread<RenderJob>> {
    WorkerThread::<RenderJob>::spawn("drawing", move |jobs| {
        let mut current_renderer = None;
        for mut job in jobs {
            let is_first = job.new_renderer.is_some();
            if let Some(mut new_renderer) = job.new_renderer.take() {
                if let Some(old_renderer) = current_renderer.take() {
                    new_renderer.continue_from(old_renderer);
                }
                current_renderer = Some(new_renderer);
            }
            if let Some(renderer) = &mut current_renderer {
                event_sender.send(ViewerEvent::FrameRendered(Box::new(render_frame(renderer, &job, is_first))));
            }
        }
    })
}

fn render_frame(renderer: &mut Renderer, job: &RenderJob, is_first: bool) -> Result<RenderedFrame> {
    let start_time = Instant::now();
    let RenderJob { frame_input, frame_time, capture_mode, .. } = job;
    let (capture_result, buffer_image) = match capture_mode {
        CaptureMode::Disabled => {
            renderer.draw_frame(frame_input, *frame_time, |_| {})?;
            (CaptureResult::Disabled, None)
        }
        CaptureMode::Timings => {
            let profile = renderer.profile_frame(frame_input, *frame_time)?;
            (CaptureResult::Timings(profile, renderer.get_memory_usage()), None)
        }
        CaptureMode::Buffers(inspection) => {
            let plan = renderer.plan().clone();
            let mut tracer = FrameTracer::new(&plan, inspection);
            let nan_watch =
                if inspection.skips_nan_search { NanWatch::default() } else { NanWatch::for_all_passes(&plan) };
            renderer.draw_frame_with_nan_watch(frame_input, *frame_time, &(), &nan_watch, |pass_result| {
                tracer.record_pass(pass_result)
            })?;
            let (trace, buffer_image) = tracer.finish();
            (CaptureResult::Buffers(trace), buffer_image)
        }
    };
    let mut image = match buffer_image {
        Some(image) => image,
        None => renderer.read_output_image()?,
    };
    for pixel in &mut image.pixels {
        pixel[3] = u8::MAX;
    }
    let uniforms = renderer.get_uniform_values();
    let warnings = renderer.warnings().to_vec();
    Ok(RenderedFrame { image, uniforms, capture_result, warnings, is_first, duration: start_time.elapsed() })
}
