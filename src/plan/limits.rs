//! The limits on the memory and the compute work of a frame.

use glam::{UVec2, UVec3};

use super::{DispatchSize, PassKind, Plan, Program, TextureKey};
use crate::base::diagnostic::{Code, Diagnostic, Place};
use crate::minecraft::RenderTarget;

/// The maximum size of one texture or storage buffer.
const MAX_RESOURCE_BYTES: u64 = (2 << 30) - 1;
/// The maximum total size of all textures and storage buffers.
const MAX_TOTAL_BYTES: u64 = 8 << 30;
/// The maximum number of work groups in one dispatch.
pub const MAX_WORK_GROUP_COUNT: u64 = 1 << 28;
/// The number of work groups along one axis that every driver supports.
pub const GUARANTEED_WORK_GROUP_COUNT: u32 = 65535;

impl Plan {
    /// Returns an error for the first resource or dispatch that exceeds a limit at `screen_size`. The sizes of PNG
    /// textures are not known here.
    pub fn check_limits(&self, screen_size: UVec2) -> Option<Diagnostic> {
        let textures = self.textures.iter().map(|(key, texture)| {
            let byte_count =
                compute_total_size(texture.format.get_texel_size().into(), texture.size.to_pixels(screen_size));
            let directive_name = match key {
                TextureKey::Noise => Some("noiseTextureResolution"),
                TextureKey::Buffer(RenderTarget::ShadowDepth(_) | RenderTarget::ShadowColor(_), _) => {
                    Some("shadowMapResolution")
                }
                _ => None,
            };
            (key.to_base_name(), byte_count, texture.location.as_ref(), directive_name)
        });
        let storage_buffers = self.storage_buffers.iter().map(|(binding, buffer)| {
            let byte_count = compute_total_size(buffer.element_size, buffer.dimensions.to_pixels(screen_size));
            (format!("bufferObject.{binding}"), byte_count, Some(&buffer.location), None)
        });
        let mut total_byte_count = 0u64;
        for (name, byte_count, location, directive_name) in textures.chain(storage_buffers) {
            total_byte_count = total_byte_count.saturating_add(byte_count);
            let message = if byte_count > MAX_RESOURCE_BYTES {
                format!("`{name}` needs {} MiB, but the limit is below 2 GiB", byte_count >> 20)
            } else if total_byte_count > MAX_TOTAL_BYTES {
                let limit_in_gib = MAX_TOTAL_BYTES >> 30;
                format!("with `{name}`, the total size of the buffers exceeds the limit of {limit_in_gib} GiB")
            } else {
                continue;
            };
            let location = location.cloned().or_else(|| locate_directive(&self.programs, directive_name?));
            return Some(Diagnostic { place: location, ..Code::Limit.error(message) });
        }
        for pass in self.iter_all_passes() {
            if let PassKind::Compute(bound_program, DispatchSize::Fixed(counts)) = &pass.kind
                && compute_total_size(1, *counts) > MAX_WORK_GROUP_COUNT
            {
                let program = &self.programs[bound_program.program_index];
                let error =
                    Code::Limit.error(format!("{counts} work groups exceed the limit of {MAX_WORK_GROUP_COUNT}"));
                let location = locate_directive(std::slice::from_ref(program), "workGroups");
                return Some(program.attach_program(Diagnostic { place: location, ..error }));
            }
        }
        None
    }
}

/// Returns the location of the last declaration of the const directive `name` in `programs`.
fn locate_directive(programs: &[Program], name: &str) -> Option<Place> {
    programs.iter().flat_map(|program| &program.translation.stages).rev().find_map(|stage| {
        let constant = stage.directives.constants.iter().rfind(|constant| constant.name == name)?;
        Some(stage.source_map.locate_line(constant.origin))
    })
}

/// Multiplies `element_size` by each component of `counts`, saturating at `u64::MAX`.
pub fn compute_total_size(element_size: u64, counts: UVec3) -> u64 {
    counts.to_array().into_iter().fold(element_size, |total, count| total.saturating_mul(count.into()))
}
