//! Records the buffers after each pass of a frame: [`FrameCapture`].

use std::collections::BTreeMap;
use std::sync::Arc;

use shadebox::minecraft::{Camera, GeometryClass};
use shadebox::plan::{PassKind, View};
use shadebox::render::{CapturePoint, Renderer, TextureReadback};
use shadebox::scene::{FrameInput, FrameState};

use super::{COLOR, DEPTH, PinholeCamera};

const CAPTURED_BUFFERS: [&str; 8] =
    [COLOR, "colortex1", "colortex2", "colortex3", "colortex4", "colortex5", DEPTH, "shadowtex0"];

pub struct FrameCapture {
    camera: PinholeCamera,
    snapshots: Vec<PassSnapshot>,
}

/// The buffers after one pass. A buffer that the pass did not change is shared with the previous snapshot.
pub struct PassSnapshot {
    pass_name: String,
    class: Option<GeometryClass>,
    buffers: BTreeMap<&'static str, Arc<TextureReadback>>,
}

/// The buffers before and after one pass.
pub struct PassDiff<'a> {
    pub before: &'a PassSnapshot,
    pub after: &'a PassSnapshot,
}

impl FrameCapture {
    /// Renders and captures the next frame from `camera`, which has the form `X,Y,Z,YAW,PITCH`.
    pub fn record_from_camera(renderer: &mut Renderer, camera: &str) -> Self {
        let initial_input = renderer.world().get_initial_input();
        let camera = Camera { fov: initial_input.camera.fov, ..camera.parse().unwrap() };
        Self::record_frame(renderer, &FrameInput { camera, ..initial_input })
    }

    pub(super) fn record_frame(renderer: &mut Renderer, frame_input: &FrameInput) -> Self {
        let plan = renderer.plan().clone();
        let mut snapshots = Vec::<PassSnapshot>::new();
        let draw_result = renderer.draw_frame(frame_input, FrameState::HEADLESS_FRAME_TIME, |pass_result| {
            let pass = &plan.passes[pass_result.pass_index];
            let buffers = CAPTURED_BUFFERS.into_iter().filter_map(|name| {
                let readback =
                    pass_result.read_texture(CapturePoint::new(&plan, name, Some(&pass.name)).ok()?.texture)?;
                match snapshots.last() {
                    Some(previous) if *previous.buffers[name] == readback => {
                        Some((name, previous.buffers[name].clone()))
                    }
                    _ => Some((name, Arc::new(readback))),
                }
            });
            let class = if let PassKind::Geometry(_, class, View::Camera) = pass.kind { Some(class) } else { None };
            snapshots.push(PassSnapshot { pass_name: pass.name.clone(), class, buffers: buffers.collect() });
        });
        draw_result.unwrap();
        let Camera { position, yaw, pitch, fov } = frame_input.camera;
        let camera = PinholeCamera { position: position.as_vec3(), yaw, pitch, fov, size: renderer.size() };
        Self { camera, snapshots }
    }

    /// Returns the first camera pass that draws `class`.
    pub fn find_class_pass(&self, class: GeometryClass) -> PassDiff<'_> {
        self.find_pass(|snapshot| snapshot.class == Some(class))
    }

    pub fn find_named_pass(&self, name: &str) -> PassDiff<'_> {
        self.find_pass(|snapshot| snapshot.pass_name == name)
    }

    fn find_pass(&self, predicate: impl Fn(&PassSnapshot) -> bool) -> PassDiff<'_> {
        let index = self.snapshots.iter().position(predicate).expect("the frame has no matching pass");
        PassDiff { before: &self.snapshots[index - 1], after: &self.snapshots[index] }
    }

    pub fn get_final_buffers(&self) -> &PassSnapshot {
        self.snapshots.last().unwrap()
    }

    /// Returns the index of the pixel that the world-space `point` projects to.
    pub fn get_pixel_index(&self, point: [f32; 3]) -> usize {
        let pixel = self.camera.project_point(point.into()).floor().as_ivec2();
        let size = self.camera.size.as_ivec2();
        assert!(pixel.min_element() >= 0 && pixel.cmplt(size).all(), "{point:?} is outside the viewport");
        (pixel.y * size.x + pixel.x) as usize
    }
}

impl PassSnapshot {
    pub fn get_readback(&self, buffer: &str) -> &TextureReadback {
        &self.buffers[buffer]
    }
}

impl std::ops::Index<&str> for PassSnapshot {
    type Output = [[f32; 4]];

    fn index(&self, buffer: &str) -> &Self::Output {
        &self.get_readback(buffer).texels
    }
}

impl PassDiff<'_> {
    pub fn is_unchanged(&self, buffer: &str) -> bool {
        self.before[buffer] == self.after[buffer]
    }

    /// Returns the indices of the pixels of `buffer` that the pass changed. Panics if there are none.
    #[track_caller]
    pub fn get_changed_pixels(&self, buffer: &str) -> Vec<usize> {
        let PassSnapshot { pass_name, class, .. } = self.after;
        assert!(!self.is_unchanged(buffer), "pass {pass_name} (class {class:?}) did not change {buffer}");
        let before = &self.before[buffer];
        let after = &self.after[buffer];
        (0..after.len()).filter(|&pixel| before[pixel] != after[pixel]).collect()
    }
}
