//! Samples buffers between the passes of a frame, for the viewer's inspector: [`FrameTracer`].

use glam::{UVec2, Vec2};

use super::display_transform::DisplayTransform;
use super::search::{Criterion, find_invalid_texels};
use crate::base::image::Image;
use crate::gpu_types::{Format, SampleType};
use crate::minecraft::RenderTarget;
use crate::plan::{PassGroup, PassGroupId, Plan, TextureKey};
use crate::render::{PassResult, TextureReadback};

/// The data that the inspector requests from a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InspectionRequest {
    /// The texture to display instead of the output image. For a render target, its current main or alt texture is
    /// used.
    pub buffer: Option<TextureKey>,
    /// The pass group after which `buffer` is read, or `None` for the end of the frame.
    pub after_pass_group: Option<PassGroupId>,
    pub display_transform: DisplayTransform,
    /// The position to sample, from 0 to 1, with the origin at the top left.
    pub probe_position: Option<Vec2>,
    /// Whether to skip the NaN search, which reads back entire buffers.
    pub skips_nan_search: bool,
}

/// A sample of one texture after a pass group has written to it.
pub struct PassSample {
    pub pass_group: PassGroupId,
    pub texture: TextureKey,
    /// The value at the probe position.
    pub texel: Option<[f32; 4]>,
    /// The number of texels that contain NaN or infinity.
    pub non_finite_count: usize,
}

/// The data that is collected from a frame for the inspector.
#[derive(Default)]
pub struct FrameTrace {
    /// The pass groups in which at least one pass was executed.
    pub executed_groups: Vec<PassGroupId>,
    pub samples: Vec<PassSample>,
    pub displayed_buffer: Option<DisplayedBuffer>,
}

/// The properties of the buffer that is displayed instead of the output image.
pub struct DisplayedBuffer {
    pub format: Format,
    pub size: UVec2,
    /// The minimum and maximum finite value in the displayed channels.
    pub finite_range: Option<[f32; 2]>,
}

pub struct FrameTracer<'a> {
    plan: &'a Plan,
    request: &'a InspectionRequest,
    pass_groups: Vec<PassGroup>,
    trace: FrameTrace,
    readback: Option<TextureReadback>,
}

impl<'a> FrameTracer<'a> {
    pub fn new(plan: &'a Plan, request: &'a InspectionRequest) -> Self {
        Self {
            plan,
            request,
            pass_groups: PassGroup::group_passes(&plan.passes),
            trace: FrameTrace::default(),
            readback: None,
        }
    }

    /// Records that a pass has ended. After the last pass of a group, samples the textures that the group wrote.
    pub fn record_pass(&mut self, result: &PassResult<'_>) {
        let request = self.request;
        let Some(group) = self.pass_groups.iter().find(|group| group.pass_indices.contains(&result.pass_index)) else {
            return;
        };
        if result.was_executed() && self.trace.executed_groups.last() != Some(&group.id) {
            self.trace.executed_groups.push(group.id.clone());
        }
        if result.pass_index + 1 < group.pass_indices.end {
            return;
        }
        let resolve_flip = |key| match key {
            TextureKey::Buffer(render_target, _) => {
                self.plan.passes[result.pass_index].flips.get_current_texture(render_target)
            }
            _ => key,
        };
        if PassGroup::find_or_last(&self.pass_groups, request.after_pass_group.as_ref())
            .is_some_and(|selected| selected.id == group.id)
        {
            self.readback = request.buffer.and_then(|key| result.read_texture_with_nan(resolve_flip(key)));
        }
        if self.trace.executed_groups.last() != Some(&group.id) {
            return;
        }
        for &key in &group.output_textures {
            // If a group clears both the main and the alt texture of a render target, only the current one is sampled.
            let current_key = resolve_flip(key);
            if current_key != key && group.output_textures.contains(&current_key) {
                continue;
            }
            let mut texel = None;
            if let Some(position) = request.probe_position
                && is_shadow_map(key) == request.buffer.is_some_and(is_shadow_map)
            {
                texel = result.read_texel(key, |size| to_texel_position(position, size));
            }
            let mut non_finite_count = 0;
            if !request.skips_nan_search
                && self
                    .plan
                    .textures
                    .get(&key)
                    .is_some_and(|texture| texture.format.get_sample_type() == SampleType::Float)
                && let Some(texels) = find_invalid_texels(result, key, Criterion::NonFinite)
            {
                non_finite_count = texels.count;
            }
            self.trace.samples.push(PassSample { pass_group: group.id.clone(), texture: key, texel, non_finite_count });
        }
    }

    /// Returns the trace, and the image of the requested buffer to display instead of the output image.
    pub fn finish(self) -> (FrameTrace, Option<Image>) {
        let Some(readback) = self.readback else { return (self.trace, None) };
        let transform = self.request.display_transform;
        let displayed_buffer = DisplayedBuffer {
            format: readback.format,
            size: readback.size,
            finite_range: transform.get_finite_range(&readback),
        };
        (FrameTrace { displayed_buffer: Some(displayed_buffer), ..self.trace }, Some(transform.apply(&readback)))
    }
}

/// Converts `probe_position`, from 0 to 1, to a column and row in a texture of `size`. Both start at the top left.
pub fn to_texel_position(probe_position: Vec2, size: UVec2) -> UVec2 {
    (probe_position * size.as_vec2()).as_uvec2().min(size - 1)
}

/// Returns whether `key` is rendered from the light, so that its texels do not correspond to screen pixels.
fn is_shadow_map(key: TextureKey) -> bool {
    matches!(key, TextureKey::Buffer(RenderTarget::ShadowDepth(_) | RenderTarget::ShadowColor(_), _))
}
