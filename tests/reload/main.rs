//! Tests hot reloading without a window, on a small pack that the tests edit.

#[path = "../common/mod.rs"]
mod common;
mod profile;
mod reloader;
mod watch;

use std::time::Duration;

use shadebox::base::image::Image;
use shadebox::base::vfs::write_atomically;
use tempfile::TempDir;

/// Long enough for any machine. A passing test never reaches it.
const TIMEOUT: Duration = Duration::from_secs(120);

const LIBRARY_PATH: &str = "shaders/lib/tint.glsl";
const PROPERTIES_PATH: &str = "shaders/shaders.properties";
const COMPOSITE_SOURCE: &str = "#version 330 compatibility
#include \"/lib/tint.glsl\"
/* DRAWBUFFERS:0 */
void main() { gl_FragData[0] = vec4(red(), GREEN, 0.0, 1.0); }
";
const FINAL_SOURCE: &str = "#version 330 compatibility
#include \"/lib/tint.glsl\"
uniform sampler2D colortex0;
uniform float blue;
void main() { gl_FragColor = texture(colortex0, vec2(0.5)) + vec4(0.0, 0.0, blue, 0.0); }
";

/// Returns the source of [`LIBRARY_PATH`], in which `red()` returns the expression `red`. Both programs include the
/// file, but only `composite` calls the function.
fn create_library(red: &str) -> String {
    format!("#define GREEN 0.0 // [0.0 0.4 0.8]\nfloat red() {{\n    return {red};\n}}\n")
}

/// A temporary directory with a pack in its subdirectory `pack`. The pack's scene is empty.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let workspace = Self(TempDir::new().unwrap());
        workspace.write_pack("0.2");
        workspace
    }

    fn write_pack(&self, red: &str) {
        self.write_file("scene.toml", "");
        self.write_file(LIBRARY_PATH, create_library(red));
        self.write_file("shaders/composite.fsh", COMPOSITE_SOURCE);
        self.write_file("shaders/final.fsh", FINAL_SOURCE);
    }

    /// Writes `content` atomically, by rename, to `path`, which is relative to the pack's root.
    fn write_file(&self, path: &str, content: impl AsRef<[u8]>) {
        write_atomically(&self.resolve_path(path), content.as_ref()).unwrap();
    }

    fn resolve_path(&self, path: &str) -> std::path::PathBuf {
        self.0.path().join("pack").join(path)
    }
}

/// Returns a 1×1 PNG file of `color`.
fn create_png(color: [u8; 4]) -> Vec<u8> {
    Image::from_fn(1, 1, |_, _| color).to_opaque_png()
}
