//! The render targets that the loaders provide: [`RenderTarget`].

use std::fmt;

use super::loader::Loader;
use super::programs::ProgramGroup;

pub const COLOR_BUFFER_COUNT: u8 = 32;
pub const SHADOW_COLOR_BUFFER_COUNT: u8 = 8;
/// The maximum number of buffers that one program can draw to.
pub const MAX_DRAW_BUFFERS: u8 = 8;

/// A color or depth buffer that the loaders provide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RenderTarget {
    Color(u8),
    Depth(u8),
    ShadowDepth(u8),
    ShadowColor(u8),
}

impl RenderTarget {
    /// Returns the buffer for each output location of a program of `group`. `buffer_indices` is the list in its
    /// `DRAWBUFFERS` or `RENDERTARGETS` directive, and `output_mask` has a bit for each location that it writes.
    pub fn resolve_draw_buffers(
        group: ProgramGroup,
        buffer_indices: Option<&[Option<u8>]>,
        loader: Loader,
        output_mask: u32,
    ) -> Vec<Option<Self>> {
        let (create_buffer, default_indices): (fn(u8) -> Self, _) = match (group, loader) {
            (ProgramGroup::Shadow | ProgramGroup::Shadowcomp, _) => (Self::ShadowColor, vec![Some(0), Some(1)]),
            (_, Loader::Iris) => (Self::Color, vec![Some(0)]),
            (_, Loader::Optifine) => (Self::Color, get_optifine_default_indices(output_mask)),
        };
        buffer_indices.unwrap_or(&default_indices).iter().map(|index| index.map(create_buffer)).collect()
    }
}

/// Returns the buffer indices of a program without a directive. OptiFine attaches the first 8 colortex buffers. Those
/// whose output is not in `output_mask` would get undefined values, so they are omitted and keep their contents.
fn get_optifine_default_indices(output_mask: u32) -> Vec<Option<u8>> {
    let mut indices = Vec::new();
    for location in 0..MAX_DRAW_BUFFERS {
        if output_mask >> location & 1 == 1 {
            indices.resize(location.into(), None);
            indices.push(Some(location));
        }
    }
    indices
}

impl fmt::Display for RenderTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Color(index) => write!(f, "colortex{index}"),
            Self::Depth(index) => write!(f, "depthtex{index}"),
            Self::ShadowDepth(index) => write!(f, "shadowtex{index}"),
            Self::ShadowColor(index) => write!(f, "shadowcolor{index}"),
        }
    }
}
