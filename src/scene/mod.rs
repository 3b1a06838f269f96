//! Scene files, per-frame state, uniform values and draw lists. This module makes no GL calls.
//!
//! [`Scene::read`] returns plain data, [`World::build`] loads the scene's blocks and models, and a [`FrameState`]
//! describes each frame.

mod advance;
mod atmosphere;
mod baked_level;
mod clock;
mod description;
mod draws;
mod frame_input;
mod frame_state;
mod object;
mod shadow_camera;
#[cfg(test)]
mod tests;
pub mod uniforms;
mod world;

pub use self::clock::TICKS_PER_DAY;
pub use self::description::{Base, Scene, SceneRequest, SceneSource};
pub use self::draws::Draw;
pub use self::frame_input::FrameInput;
pub use self::frame_state::FrameState;
pub use self::object::{Object, ObjectMesh, Primitive};
pub use self::world::World;
