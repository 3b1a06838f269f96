//! Compares each effect of the `deferred` pack with values computed from the scene's geometry.

mod lighting;
mod post_processing;
mod test_scene;
mod translucents;
