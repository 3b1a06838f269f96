//! Utilities that any module may import: diagnostics, the virtual file system, TOML files, images and progress reports.

pub(crate) mod bounded;
pub mod diagnostic;
pub mod image;
pub(crate) mod parallel;
pub mod progress;
pub mod shard;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod toml_file;
pub mod vfs;
