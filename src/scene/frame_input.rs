//! The inputs of one frame: [`FrameInput`].

use crate::minecraft::Camera;

/// The values that the viewer or an animation changes between frames.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameInput {
    pub camera: Camera,
    /// The world time, in ticks since the first sunrise.
    pub time: u64,
    /// The rain strength, from 0 to 1.
    pub rain: f32,
}
