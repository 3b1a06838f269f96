//! Renders a [`TestPack`] and reads its buffers back, for comparison with values computed with a [`PinholeCamera`].

mod frame_capture;
mod pinhole_camera;
mod pixels;
mod test_pack;

pub use frame_capture::FrameCapture;
pub use pinhole_camera::PinholeCamera;
pub use pixels::{
    SampledBuffer, assert_near, assert_texel_near, assert_unchanged, blend_over, is_near, iter_pixel_centers, to_rgb,
};
pub use test_pack::{TestPack, load_bundled_image};

pub const COLOR: &str = "colortex0";
pub const DEPTH: &str = "depthtex0";
pub const PROPERTIES_PATH: &str = "shaders/shaders.properties";
/// The distance from the camera to the near plane.
pub const NEAR_PLANE: f32 = 0.05;
