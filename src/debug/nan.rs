//! Draws a shot's last frame, and searches the sources of its image for NaN, which each driver converts differently.

use std::collections::BTreeMap;

use glam::UVec2;

use super::search::{Criterion, InvalidTexels, find_invalid_texels};
use crate::base::diagnostic::{Code, Diagnostic, Result};
use crate::base::progress::Progress;
use crate::plan::{Plan, TextureKey};
use crate::render::{CapturePoint, NanWatch, Renderer, TextureReadback};
use crate::scene::{FrameInput, FrameState};

/// The result of [`draw_and_search`].
#[derive(Default)]
pub struct SearchedFrame {
    /// The contents of the shot's buffer, if the shot specifies one.
    pub readback: Option<TextureReadback>,
    /// The first searched texture that contains NaN, and the affected texels.
    first_nan: Option<(CapturePoint, InvalidTexels)>,
}

/// Draws the next frame, and searches `shot_buffer` for NaN. If that is `None`, searches the input buffers and the
/// output of `final`.
pub fn draw_and_search(
    renderer: &mut Renderer,
    input: &FrameInput,
    shot_buffer: Option<CapturePoint>,
    progress: &dyn Progress,
) -> Result<SearchedFrame> {
    let capture_points = match shot_buffer {
        Some(capture_point) => vec![capture_point],
        None => list_final_textures(renderer.plan()),
    };
    let nan_watch = NanWatch::for_capture_points(renderer.plan(), &capture_points);
    let mut frame = SearchedFrame::default();
    renderer.draw_frame_with_nan_watch(input, FrameState::HEADLESS_FRAME_TIME, progress, &nan_watch, |result| {
        for &capture_point in capture_points.iter().filter(|point| point.pass_index == result.pass_index) {
            if shot_buffer.is_some() {
                frame.readback = result.read_texture(capture_point.texture);
            }
            if frame.first_nan.is_none()
                && let Some(texels) = find_invalid_texels(result, capture_point.texture, Criterion::NanInColor)
            {
                frame.first_nan = Some((capture_point, texels));
            }
        }
    })?;
    Ok(frame)
}

/// Returns a capture point for each input buffer of the last pass that writes the output image, and for that image.
fn list_final_textures(plan: &Plan) -> Vec<CapturePoint> {
    let Some(pass_index) =
        plan.passes.iter().rposition(|pass| pass.kind.list_output_textures().contains(&TextureKey::Screen))
    else {
        return Vec::new();
    };
    let mut textures = plan.passes[pass_index].kind.list_input_textures();
    textures.retain(|key| matches!(key, TextureKey::Buffer(..) | TextureKey::Image(_)));
    textures.into_iter().chain([TextureKey::Screen]).map(|texture| CapturePoint { texture, pass_index }).collect()
}

impl SearchedFrame {
    /// Returns an error if the frame contains NaN. In that case, draws one more frame to find the source pass.
    pub fn diagnose_nan(&self, renderer: &mut Renderer, progress: &dyn Progress) -> Result<Option<Diagnostic>> {
        let Some((capture_point, texels)) = &self.first_nan else { return Ok(None) };
        let subject = match capture_point.texture {
            TextureKey::Screen => "the output image".to_owned(),
            key => key.to_base_name(),
        };
        let InvalidTexels { count, total_count, first_position: UVec2 { x, y } } = texels;
        let extent = format!("{count} of {total_count} pixels, first at ({x}, {y}) from the top left");
        let mut error = Code::Nan.error(format!("{subject} has NaN in {extent}"));
        if let Some(pass_index) = find_origin_pass(renderer, *capture_point, progress)? {
            let plan = renderer.plan();
            let pass = &plan.passes[pass_index];
            error = error.with_help(format!("the NaN first appears in the pass `{}`", pass.name));
            let program_indices =
                pass.kind.list_bound_programs().into_iter().map(|bound_program| bound_program.program_index);
            error.programs = program_indices.map(|index| plan.programs[index].label.clone()).collect();
        }
        Ok(Some(error))
    }
}

/// Draws one more frame, and tracks NaN from texture to texture. Returns the index of the pass that produced the NaN at
/// `capture_point`.
fn find_origin_pass(
    renderer: &mut Renderer,
    capture_point: CapturePoint,
    progress: &dyn Progress,
) -> Result<Option<usize>> {
    let plan = renderer.plan().clone();
    let input = renderer.world().get_initial_input();
    let nan_watch = NanWatch::for_capture_points(&plan, &[capture_point]);
    let mut origin_passes = BTreeMap::new();
    renderer.draw_frame_with_nan_watch(&input, FrameState::HEADLESS_FRAME_TIME, progress, &nan_watch, |result| {
        if result.pass_index > capture_point.pass_index {
            return;
        }
        let pass_kind = &plan.passes[result.pass_index].kind;
        // NaN does not propagate through a normalized texture.
        let can_store_nan = |key: &_| plan.textures.get(key).is_some_and(|texture| texture.format.can_store_nan());
        let input_keys = pass_kind.list_input_textures().into_iter().filter(can_store_nan);
        let origin_pass =
            input_keys.filter_map(|key| origin_passes.get(&key).copied()).min().unwrap_or(result.pass_index);
        for key in pass_kind.list_output_textures() {
            if find_invalid_texels(result, key, Criterion::NanInColor).is_some() {
                origin_passes.entry(key).or_insert(origin_pass);
            } else {
                origin_passes.remove(&key);
            }
        }
    })?;
    Ok(origin_passes.get(&capture_point.texture).copied())
}
