//! Tests the `solid` pack, which writes every class of opaque geometry to a G-buffer. The loader is OptiFine unless a
//! test overrides it.

mod blending;
mod classes;
mod gbuffer;

use std::sync::LazyLock;

use glam::{UVec2, uvec2};
use shadebox::minecraft::Loader;

use crate::harness::{FrameCapture, TestPack};

const NORMAL: &str = "colortex1";
const LIGHT_LEVELS: &str = "colortex2";
const GEOMETRY_ID: &str = "colortex3";
const IMAGE_SIZE: UVec2 = uvec2(256, 144);
/// A camera that faces the setting sun, at a time when the first stars are visible.
const DUSK_SCENE: &str = "time = 13000\n[camera]\nyaw = 90\npitch = -20";

static GALLERY_FRAME: LazyLock<FrameCapture> = LazyLock::new(|| create_gallery_pack("").capture_frame(IMAGE_SIZE));

/// Returns the pack with a scene file that extends the gallery with `scene_toml`.
fn create_gallery_pack(scene_toml: &str) -> TestPack {
    TestPack::from_bundled("solid")
        .with_loader(Loader::Optifine)
        .with_file("scene.toml", &format!("base = 'gallery'\n{scene_toml}"))
        .with_replacement("shaders/lib/settings.glsl", "shadowMapResolution = 2048", "shadowMapResolution = 128")
}
