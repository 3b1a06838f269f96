//! Detects NaN written to a normalized texture, where format conversion would hide it: [`NanWatch`].
//!
//! A watched pass runs twice. The replay runs first, reads the same inputs, and writes to a float copy of each watched
//! texture. Its other writes go to temporary copies, so the frame is unchanged.

use std::collections::{BTreeMap, BTreeSet};

use super::CapturePoint;
use super::resources::PlanResources;
use crate::gl::{self, CurrentContext, GlError};
use crate::gpu_types::{Format, PixelLayout};
use crate::plan::{Binding, PassKind, Plan, TextureKey, Viewport};

/// The writes to normalized textures that a frame searches for NaN, each as a pass index and a texture.
#[derive(Default)]
pub struct NanWatch(BTreeSet<(usize, TextureKey)>);

impl NanWatch {
    /// Watches every pass of `plan`.
    pub fn for_all_passes(plan: &Plan) -> Self {
        let mut writes = BTreeSet::new();
        for (pass_index, pass) in plan.passes.iter().enumerate() {
            for key in pass.kind.list_output_textures() {
                if is_normalized(plan, key) {
                    writes.insert((pass_index, key));
                }
            }
        }
        Self(writes)
    }

    /// Watches only the passes whose writes can still be live at `capture_points`.
    pub fn for_capture_points(plan: &Plan, capture_points: &[CapturePoint]) -> Self {
        let mut writes = BTreeSet::new();
        let mut live_textures = BTreeSet::new();
        for (pass_index, pass) in plan.passes.iter().enumerate().rev() {
            let points_after_pass = capture_points.iter().filter(|point| point.pass_index == pass_index);
            live_textures.extend(points_after_pass.map(|point| point.texture));
            for key in pass.kind.list_output_textures() {
                if !live_textures.contains(&key) || !is_normalized(plan, key) {
                    continue;
                }
                writes.insert((pass_index, key));
                if overwrites_every_texel(plan, &pass.kind, key) {
                    live_textures.remove(&key);
                }
                if let PassKind::Copy { from, .. } = pass.kind {
                    live_textures.insert(from);
                }
            }
        }
        Self(writes)
    }
}

fn is_normalized(plan: &Plan, key: TextureKey) -> bool {
    plan.textures.get(&key).is_some_and(|texture| texture.format.is_normalized())
}

fn overwrites_every_texel(plan: &Plan, pass_kind: &PassKind, key: TextureKey) -> bool {
    match pass_kind {
        PassKind::Clear(_) | PassKind::Copy { .. } => true,
        PassKind::FullScreen(pipeline, viewport) => {
            let shaders = &plan.programs[pipeline.bound_program.program_index].translation.shaders;
            *viewport == Viewport::default()
                && pipeline.state.color_mask == [true; 4]
                && pipeline.color_attachments.iter().any(|target| target.texture == Some(key) && target.blend.is_none())
                && shaders.iter().all(|shader| shader.find_line("discard").is_none())
        }
        _ => false,
    }
}

/// The float copies of one frame's watched textures. Only their NaN values are meaningful.
pub struct FloatCopies<'a> {
    watch: &'a NanWatch,
    textures: BTreeMap<TextureKey, gl::Texture>,
}

/// The textures and storage buffers that a replay writes to.
pub struct ReplayTargets<'a> {
    float_copies: BTreeMap<TextureKey, &'a gl::Texture>,
    temporary_textures: BTreeMap<TextureKey, gl::Texture>,
    temporary_buffers: BTreeMap<u8, gl::Buffer>,
}

impl<'a> FloatCopies<'a> {
    pub fn new(context: &CurrentContext<'_>, watch: &'a NanWatch, resources: &PlanResources) -> Result<Self, GlError> {
        let mut textures = BTreeMap::new();
        for key in BTreeSet::from_iter(watch.0.iter().map(|(_, key)| *key)) {
            let Some(original) = resources.get_texture(key) else { continue };
            let copy = context.create_texture(
                &format!("{key} as floats"),
                original.target,
                Format::RGBA32F,
                original.size,
                1,
            )?;
            context.clear_texture(&copy, 0, [0.0; 4]);
            textures.insert(key, copy);
        }
        Ok(Self { watch, textures })
    }

    pub fn get_texture(&self, key: TextureKey) -> Option<&gl::Texture> {
        self.textures.get(&key)
    }

    /// Applies a clear or a copy to the float copies, or returns the targets for replaying a watched program.
    /// `storage_bindings` are the storage buffers that the program can write.
    pub fn prepare_replay(
        &self,
        context: &CurrentContext<'_>,
        (pass_index, pass_kind): (usize, &PassKind),
        storage_bindings: &[u8],
        resources: &PlanResources,
    ) -> Result<Option<ReplayTargets<'_>>, GlError> {
        let watched_textures = self.textures.iter().filter(|(key, _)| self.watch.0.contains(&(pass_index, **key)));
        let mut float_copies: BTreeMap<_, _> = watched_textures.map(|(key, copy)| (*key, copy)).collect();
        for copy in float_copies.values() {
            match pass_kind {
                PassKind::Copy { from, .. } if let Some(source) = self.get_texture(*from) => {
                    context.copy_texture(source, copy)
                }
                PassKind::Copy { .. } | PassKind::Clear(_) => context.clear_texture(copy, 0, [0.0; 4]),
                _ => {}
            }
        }
        if float_copies.is_empty() || pass_kind.list_bound_programs().is_empty() {
            return Ok(None);
        }

        context.insert_memory_barrier();
        let bindings = pass_kind.list_bound_programs().into_iter().flat_map(|program| &program.bindings);
        let images = bindings.filter_map(|(_, binding)| if let Binding::Image(key) = binding { *key } else { None });
        let depth_buffers = pass_kind.list_pipelines().into_iter().filter_map(|pipeline| pipeline.depth_attachment);
        let mut temporary_textures = BTreeMap::new();
        for key in BTreeSet::from_iter(images.chain(depth_buffers)) {
            let Some(original) = resources.get_texture(key) else { continue };
            match float_copies.get(&key) {
                // The program may also load from an image.
                Some(copy) if original.format.supports_image_load_store() => {
                    refresh_float_copy(context, copy, original)?
                }
                _ => {
                    let temporary =
                        context.create_texture("replay", original.target, original.format, original.size, 1)?;
                    context.copy_texture(original, &temporary);
                    temporary_textures.insert(key, temporary);
                    float_copies.remove(&key);
                }
            }
        }
        let mut temporary_buffers = BTreeMap::new();
        for &binding in storage_bindings {
            if let Some(original) = resources.get_storage_buffer(binding) {
                temporary_buffers.insert(binding, context.duplicate_buffer("replay", original)?);
            }
        }
        Ok(Some(ReplayTargets { float_copies, temporary_textures, temporary_buffers }))
    }
}

impl ReplayTargets<'_> {
    /// Returns `None` for a color attachment that is not watched.
    pub fn get_texture(&self, key: TextureKey) -> Option<&gl::Texture> {
        self.float_copies.get(&key).copied().or(self.temporary_textures.get(&key))
    }

    pub fn get_storage_buffer(&self, binding: u8) -> Option<&gl::Buffer> {
        self.temporary_buffers.get(&binding)
    }
}

/// Copies the values of `original` to `float_copy`, except where `float_copy` holds NaN.
fn refresh_float_copy(
    context: &CurrentContext<'_>,
    float_copy: &gl::Texture,
    original: &gl::Texture,
) -> Result<(), GlError> {
    let mut texels = context.read_texture_rgba32f(original);
    restore_nan(&mut texels, &context.read_texture_rgba32f(float_copy));
    context.write_texture_level(float_copy, 0, PixelLayout::RGBA32F, bytemuck::cast_slice(&texels))
}

/// Sets each channel of `texels` to NaN where `float_copy` has NaN.
pub fn restore_nan(texels: &mut [[f32; 4]], float_copy: &[[f32; 4]]) {
    for (value, float_value) in texels.as_flattened_mut().iter_mut().zip(float_copy.as_flattened()) {
        if float_value.is_nan() {
            *value = f32::NAN;
        }
    }
}
