//! Searches a texture for NaN or infinity between the passes of a frame: [`find_invalid_texels`].

use glam::UVec2;

use crate::plan::TextureKey;
use crate::render::PassResult;

/// Which texels count as invalid.
#[derive(Clone, Copy)]
pub enum Criterion {
    /// NaN in red, green or blue. Alpha is ignored, because it is not displayed.
    NanInColor,
    /// NaN or infinity in any channel.
    NonFinite,
}

pub struct InvalidTexels {
    pub count: usize,
    /// The number of texels that were searched.
    pub total_count: usize,
    /// The column and row of the first invalid texel, counted from the top left.
    pub first_position: UVec2,
}

/// Returns the texels of `texture` that meet `criterion`, or `None` if there are none. Includes the NaN that the
/// frame's [`NanWatch`](crate::render::NanWatch) detected before conversion to a normalized format.
pub fn find_invalid_texels(
    result: &PassResult<'_>,
    texture: TextureKey,
    criterion: Criterion,
) -> Option<InvalidTexels> {
    let readback = result.read_texture_with_nan(texture)?;
    let is_invalid = |texel: &[f32; 4]| match criterion {
        Criterion::NanInColor => texel[..3].iter().any(|channel| channel.is_nan()),
        Criterion::NonFinite => texel.iter().any(|channel| !channel.is_finite()),
    };
    let first_index = readback.texels.iter().position(is_invalid)?;
    Some(InvalidTexels {
        count: readback.texels[first_index..].iter().filter(|texel| is_invalid(texel)).count(),
        total_count: readback.texels.len(),
        first_position: UVec2::new(first_index as u32 % readback.size.x, first_index as u32 / readback.size.x),
    })
}
