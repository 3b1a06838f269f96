//! A temporary copy of a bundled pack that a test can edit and render: [`TestPack`].

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use glam::UVec2;
use shadebox::base::image::Image;
use shadebox::base::vfs::write_atomically;
use shadebox::gl::Device;
use shadebox::minecraft::Loader;
use shadebox::project::Request;
use shadebox::render::{CapturePoint, Renderer};
use shadebox::scene::FrameState;
use tempfile::TempDir;

use super::{FrameCapture, SampledBuffer};

static DEVICE: LazyLock<Arc<Device>> =
    LazyLock::new(|| Arc::new(Device::open(1).expect("failed to create an OpenGL 4.5 context")));

pub struct TestPack {
    directory: TempDir,
    request: Request,
}

impl TestPack {
    pub fn from_bundled(name: &str) -> Self {
        let directory = TempDir::new().unwrap();
        copy_recursively(&get_bundled_path(name), directory.path());
        let request = Request { pack: directory.path().into(), ..Request::default() };
        Self { directory, request }.with_distance(2)
    }

    pub fn with_loader(mut self, loader: Loader) -> Self {
        self.request.loader = loader;
        self
    }

    pub fn with_distance(mut self, chunk_count: u32) -> Self {
        self.request.scene.distance = chunk_count;
        self
    }

    /// Sets the whitespace-separated `options`. Each is `NAME=VALUE`, or `NAME` to enable a boolean option.
    pub fn with_options(mut self, options: &str) -> Self {
        let assignments = options.split_whitespace().map(|option| option.split_once('=').unwrap_or((option, "true")));
        self.request.choices.values.extend(assignments.map(|(name, value)| (name.into(), value.into())));
        self
    }

    pub fn with_file(self, path: &str, text: &str) -> Self {
        write_atomically(&self.directory.path().join(path), text.as_bytes()).unwrap();
        self
    }

    pub fn with_appended_line(self, path: &str, line: &str) -> Self {
        let text = self.read_file(path);
        self.with_file(path, &format!("{text}\n{line}\n"))
    }

    pub fn with_replacement(self, path: &str, pattern: &str, replacement: &str) -> Self {
        let text = self.read_file(path);
        assert!(text.contains(pattern), "{path} does not contain `{pattern}`");
        self.with_file(path, &text.replace(pattern, replacement))
    }

    pub fn without_program(self, program: &str) -> Self {
        for extension in ["vsh", "fsh"] {
            fs::remove_file(self.directory.path().join(format!("shaders/{program}.{extension}"))).unwrap();
        }
        self
    }

    pub fn create_renderer(&self, size: UVec2) -> Renderer {
        Renderer::load(|| Ok(DEVICE.clone()), &self.request, size).unwrap()
    }

    pub fn capture_frame(&self, size: UVec2) -> FrameCapture {
        let mut renderer = self.create_renderer(size);
        let frame_input = renderer.world().get_initial_input();
        FrameCapture::record_frame(&mut renderer, &frame_input)
    }

    /// Renders a frame and reads `buffers` back. `NAME` is read at the end of the frame, and `NAME@PASS` after `PASS`.
    pub fn read_buffers<const N: usize>(&self, size: UVec2, buffers: [&str; N]) -> [SampledBuffer; N] {
        let mut renderer = self.create_renderer(size);
        if renderer.plan().has_history() {
            renderer.render_frames(1, None, &()).unwrap();
        }
        let capture_points = buffers.map(|name| {
            let (buffer, pass) = name.split_once('@').map_or((name, None), |(buffer, pass)| (buffer, Some(pass)));
            CapturePoint::new(renderer.plan(), buffer, pass).unwrap()
        });
        let frame_input = renderer.world().get_initial_input();
        let mut readbacks = buffers.map(|_| None);
        let draw_result = renderer.draw_frame(&frame_input, FrameState::HEADLESS_FRAME_TIME, |pass_result| {
            for (capture_point, readback) in capture_points.iter().zip(&mut readbacks) {
                if capture_point.pass_index == pass_result.pass_index {
                    *readback = pass_result.read_texture(capture_point.texture);
                }
            }
        });
        draw_result.unwrap();
        readbacks.map(|readback| SampledBuffer { readback: readback.unwrap() })
    }

    fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.directory.path().join(path)).unwrap()
    }
}

/// Decodes the PNG at `path`, which is relative to `packs`.
pub fn load_bundled_image(path: &str) -> Image {
    Image::from_png(&fs::read(get_bundled_path(path)).unwrap()).unwrap()
}

fn get_bundled_path(path: &str) -> PathBuf {
    Path::new("packs").join(path)
}

fn copy_recursively(source: &Path, destination: &Path) {
    if source.is_file() {
        write_atomically(destination, &fs::read(source).unwrap()).unwrap();
        return;
    }
    for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
        copy_recursively(&entry.path(), &destination.join(entry.file_name()));
    }
}
