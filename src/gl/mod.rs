//! Thin wrappers on glow and glutin. Every GL call and all `unsafe` code is in this module.
//!
//! GL can be called only through a [`CurrentContext`], which exists only while its context is current on this thread.
//! That is the safety condition of every glow call here. Calls that take pointers also justify their lengths.

#![allow(unsafe_code)]

mod buffer;
mod context_pool;
pub mod crash;
mod deletion_queue;
mod device;
mod draw;
mod error;
mod mipmaps;
mod platform;
mod program;
mod raw;
mod texture;
mod window;

pub use buffer::Buffer;
pub use device::{CurrentContext, Device, create_thread_builder};
pub use draw::{AttributeType, ColorAttachment, FramebufferDescriptor, Topology, VertexAttribute};
pub use error::{ContextError, GlError, LinkError, WindowError};
pub use program::{Program, StorageBlock, Uniform};
pub use texture::Texture;
pub use window::Window;
