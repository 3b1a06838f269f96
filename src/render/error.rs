//! The errors that abort a pass, and their conversion to diagnostics.

use glam::UVec3;

use crate::base::diagnostic::{Code, Error, Place};
use crate::gl::{GlError, Topology};
use crate::plan::MAX_WORK_GROUP_COUNT;

/// An error that aborts a pass and its frame.
#[derive(Debug, thiserror::Error)]
pub enum PassError {
    #[error(transparent)]
    Gl(#[from] GlError),
    #[error("the indirect dispatch reads `bufferObject.{binding}`, which is not declared")]
    MissingIndirectBuffer { binding: u8 },
    #[error("a dispatch of {group_count} work groups exceeds the limit of {}", MAX_WORK_GROUP_COUNT)]
    TooManyWorkGroups { group_count: UVec3 },
    /// The geometry or tessellation stage of an object's program has another input primitive type.
    #[error("{location}: `{program_name}` does not accept the primitive type {topology:?}")]
    UnsupportedTopology { location: Place, program_name: String, topology: Topology },
}

/// Returns a function that converts a [`GlError`] or [`PassError`] to a `gl-error` diagnostic about `subject`.
pub fn to_pack_error<E: std::error::Error>(subject: &str) -> impl Fn(E) -> Error {
    move |cause| Error::Pack(vec![Code::GlError.error(format!("OpenGL failed on {subject}: {cause}"))])
}
