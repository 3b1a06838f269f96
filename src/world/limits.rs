//! The limits on the terrain within the render distance, which keep a dense world within 4 GB of memory.

use crate::base::diagnostic::{Diagnostic, Error};
use crate::minecraft::Quad;

/// The terrain is one vertex buffer, whose size in bytes must fit in an `i32`.
pub const MAX_QUADS: usize = i32::MAX as usize / size_of::<Quad>();
/// Enough for every section of Minecraft's 384-block world height at the maximum render distance.
pub const MAX_BLOCK_BYTES: usize = 1536 << 20;
pub const MAX_BLOCK_ENTITIES: usize = 50_000;

/// The limit that the terrain exceeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TerrainLimit {
    #[error("exceeds the limit of {MAX_QUADS} faces")]
    Quads,
    #[error("exceeds the limit of {} MiB of block and light data", MAX_BLOCK_BYTES >> 20)]
    BlockBytes,
    #[error("exceeds the limit of {MAX_BLOCK_ENTITIES} block entities")]
    BlockEntities,
    /// An allocation of this many bytes failed.
    #[error("needs {} MiB of memory, which is not available", .0 >> 20)]
    Memory(usize),
}

impl TerrainLimit {
    /// Returns an input error that names the limit and `distance`, the render distance in chunks.
    pub fn into_error(self, distance: u32) -> Error {
        let error = Diagnostic::error(format!("the terrain within `--distance {distance}` {self}"));
        error.with_help("lower `--distance`").into_input_error()
    }
}
