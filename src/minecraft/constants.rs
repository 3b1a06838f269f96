//! Distances that are constant in the game and the loaders.

/// The distance to the camera's near plane, in blocks.
pub const NEAR_PLANE: f32 = 0.05;
/// The height of the camera above the player's feet, in blocks.
pub const EYE_HEIGHT: f64 = 1.62;
/// The value of `MC_HAND_DEPTH`.
pub const HAND_DEPTH: f32 = 0.125;
/// The maximum render distance, in chunks, as in the game.
pub const MAX_RENDER_DISTANCE: u32 = 32;
