//! The camera path and the clock rate of a scene: [`Motion`].

use glam::FloatExt;

use super::CameraOverrides;
use crate::minecraft::Camera;
use crate::scene::frame_input::FrameInput;

#[derive(Clone, Default)]
pub struct Motion {
    /// Each keyframe with its time in seconds. The times are positive and strictly increasing.
    pub(super) keyframes: Vec<(f64, CameraOverrides)>,
    /// World time ticks per second.
    pub(super) tick_rate: f64,
}

impl Motion {
    /// Returns the time of the last keyframe, in seconds.
    pub fn get_duration(&self) -> Option<f64> {
        self.keyframes.last().map(|(seconds, _)| *seconds)
    }

    /// Returns the frame input at `seconds` after `initial_input`. The camera is interpolated linearly between
    /// keyframes.
    pub fn evaluate_input(&self, initial_input: FrameInput, seconds: f64) -> FrameInput {
        let mut start_seconds = 0.0;
        let mut camera = initial_input.camera;
        for &(end_seconds, overrides) in &self.keyframes {
            let end_camera = overrides.apply_to(camera.clone());
            if seconds < end_seconds {
                let factor = (seconds - start_seconds) / (end_seconds - start_seconds);
                camera = Camera {
                    position: camera.position + (end_camera.position - camera.position) * factor,
                    yaw: camera.yaw.lerp(end_camera.yaw, factor as f32),
                    pitch: camera.pitch.lerp(end_camera.pitch, factor as f32),
                    fov: camera.fov.lerp(end_camera.fov, factor as f32),
                };
                break;
            }
            start_seconds = end_seconds;
            camera = end_camera;
        }
        // The epsilon keeps a rounding error from truncating the result to the previous tick.
        let elapsed_ticks = (seconds * self.tick_rate + 1e-6) as u64;
        FrameInput { camera, time: initial_input.time.saturating_add(elapsed_ticks), rain: initial_input.rain }
    }
}
