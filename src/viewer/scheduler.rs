//! Decides when to render the next frame, and with which frame time: [`FrameScheduler::schedule_frame`].

use std::time::{Duration, Instant};

use super::render_thread::CaptureMode;
use crate::scene::{FrameInput, FrameState};

/// The frame time in seconds of a frame that is rendered while paused. It is not 0, since packs divide by it.
const PAUSED_FRAME_TIME: f32 = 0.001;
/// Bounds the frame time, so that a stall does not skip part of an animation.
const MAX_FRAME_TIME: Duration = Duration::from_secs(1);
/// The maximum time for which a frame with unchanged input is delayed, so that a load can use the CPU cores.
const LOAD_PRIORITY_TIMEOUT: Duration = Duration::from_secs(2);
/// A frame that takes longer is reported, and no frame follows it while a load is in progress.
pub const SLOW_FRAME_THRESHOLD: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct FrameScheduler {
    pub is_paused: bool,
    was_paused: bool,
    is_step_requested: bool,
    /// Whether no frame has been scheduled for the newest renderer.
    has_new_renderer: bool,
    /// The number of remaining frames that are rendered even while paused, to fill the history buffers after a load.
    warmup_frame_count: u32,
    last_frame: Option<ScheduledFrame>,
    /// Whether the driver renders on the CPU, so that frames compete with loads.
    is_software_driver: bool,
    /// Whether the last completed frame exceeded [`SLOW_FRAME_THRESHOLD`].
    was_last_frame_slow: bool,
}

pub struct ScheduledFrame {
    pub input: FrameInput,
    capture_mode: CaptureMode,
    pub start_time: Instant,
}

#[derive(Debug, PartialEq)]
pub enum FrameDecision {
    /// Render a frame with this frame time, in seconds.
    Render(f32),
    RetryAfter(Duration),
    Skip,
}

impl FrameScheduler {
    pub fn new(is_software_driver: bool) -> Self {
        Self { is_software_driver, ..Self::default() }
    }

    /// Records that the last scheduled frame ended at `now`, with an image or with an error.
    pub fn end_frame(&mut self, now: Instant) {
        self.was_last_frame_slow = self.last_frame().is_some_and(|frame| now - frame.start_time > SLOW_FRAME_THRESHOLD);
    }

    /// Pauses, and schedules one frame with the fixed frame time.
    pub fn request_step(&mut self) {
        self.is_paused = true;
        self.is_step_requested = true;
    }

    /// Schedules `frame_count` frames, even while paused, to fill the history buffers of a new renderer.
    pub fn schedule_warmup(&mut self, frame_count: u32) {
        self.has_new_renderer = true;
        self.warmup_frame_count = frame_count;
    }

    pub fn last_frame(&self) -> Option<&ScheduledFrame> {
        self.last_frame.as_ref()
    }

    /// Decides whether to render a frame with `input` and `capture_mode` at `now`, and records that frame if so.
    pub fn schedule_frame(
        &mut self,
        input: &FrameInput,
        capture_mode: &CaptureMode,
        is_loading: bool,
        now: Instant,
    ) -> FrameDecision {
        // A load acquires the render thread's GL context several times, and would wait for a full frame each time.
        if is_loading && self.was_last_frame_slow {
            return FrameDecision::Skip;
        }
        let has_load_priority = is_loading && self.is_software_driver;
        let is_unchanged = !self.has_new_renderer
            && self.last_frame().is_some_and(|frame| frame.input == *input && frame.capture_mode == *capture_mode);
        let elapsed = self.last_frame().map_or(Duration::ZERO, |frame| now - frame.start_time);
        let is_resuming = std::mem::replace(&mut self.was_paused, self.is_paused) && !self.is_paused;
        let frame_time = if std::mem::take(&mut self.is_step_requested) || is_resuming || self.last_frame.is_none() {
            FrameState::HEADLESS_FRAME_TIME
        } else if is_unchanged && self.is_paused && self.warmup_frame_count == 0 {
            return FrameDecision::Skip;
        } else if is_unchanged && has_load_priority && elapsed < LOAD_PRIORITY_TIMEOUT {
            return FrameDecision::RetryAfter(LOAD_PRIORITY_TIMEOUT - elapsed);
        } else if self.is_paused {
            PAUSED_FRAME_TIME
        } else {
            elapsed.min(MAX_FRAME_TIME).as_secs_f32()
        };
        self.has_new_renderer = false;
        self.warmup_frame_count = self.warmup_frame_count.saturating_sub(1);
        self.last_frame =
            Some(ScheduledFrame { input: input.clone(), capture_mode: capture_mode.clone(), start_time: now });
        FrameDecision::Render(frame_time)
    }
}

#[cfg(test)]
mod tests {
    use super::FrameDecision::{Render, RetryAfter, Skip};
    use super::*;
    use crate::minecraft::Camera;

    /// Returns the decision for a frame with `rain`, 500 ms after a frame with no rain.
    fn schedule_with_rain(scheduler: &mut FrameScheduler, rain: f32, is_loading: bool) -> FrameDecision {
        let create_input = |rain| FrameInput { camera: Camera::default(), time: 0, rain };
        let start_time = Instant::now();
        scheduler.last_frame =
            Some(ScheduledFrame { input: create_input(0.0), capture_mode: CaptureMode::Disabled, start_time });
        let now = start_time + Duration::from_millis(500);
        scheduler.schedule_frame(&create_input(rain), &CaptureMode::Disabled, is_loading, now)
    }

    #[test]
    fn paused_scheduler_renders_only_steps_input_changes_and_warmup_frames() {
        let mut scheduler = FrameScheduler::default();
        assert_eq!(schedule_with_rain(&mut scheduler, 0.0, false), Render(0.5));
        scheduler.request_step();
        assert_eq!(schedule_with_rain(&mut scheduler, 0.0, false), Render(FrameState::HEADLESS_FRAME_TIME));
        assert_eq!(schedule_with_rain(&mut scheduler, 0.0, false), Skip);
        assert_eq!(schedule_with_rain(&mut scheduler, 1.0, false), Render(PAUSED_FRAME_TIME));
        scheduler.schedule_warmup(2);
        let decisions = [(); 3].map(|()| schedule_with_rain(&mut scheduler, 0.0, false));
        assert_eq!(decisions, [Render(PAUSED_FRAME_TIME), Render(PAUSED_FRAME_TIME), Skip]);
    }

    #[test]
    fn load_delays_only_frames_with_unchanged_input() {
        let mut scheduler = FrameScheduler::new(true);
        assert_eq!(schedule_with_rain(&mut scheduler, 0.0, true), RetryAfter(Duration::from_millis(1500)));
        assert_eq!(schedule_with_rain(&mut scheduler, 1.0, true), Render(0.5));
        scheduler.schedule_warmup(1);
        assert_eq!(schedule_with_rain(&mut scheduler, 0.0, true), Render(0.5));
    }

    #[test]
    fn slow_frame_suspends_rendering_until_the_load_ends() {
        let mut scheduler = FrameScheduler::new(false);
        assert_eq!(schedule_with_rain(&mut scheduler, 1.0, true), Render(0.5));
        scheduler.end_frame(Instant::now() + 2 * SLOW_FRAME_THRESHOLD);
        assert_eq!(schedule_with_rain(&mut scheduler, 1.0, true), Skip);
        assert_eq!(schedule_with_rain(&mut scheduler, 1.0, false), Render(0.5));
    }
}
