//! Deferred deletion of the GL objects that contexts share. An [`OwnedObject`] may be dropped on any thread: its object
//! is deleted when a context is next made current.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use glow::HasContext;
use parking_lot::Mutex;

#[derive(Clone, Copy)]
pub enum ObjectName {
    Texture(glow::Texture),
    Buffer(glow::Buffer),
    /// Only the owning context may delete a program. If another context does, Mesa 22 unbinds the shaders of the owning
    /// context without updating its state tracking, and the next draw in that context crashes.
    Program {
        name: glow::Program,
        owning_context_index: usize,
    },
}

#[derive(Default)]
pub struct DeletionQueue {
    pending: Mutex<Vec<ObjectName>>,
    next_serial_number: AtomicU64,
    live_count: AtomicUsize,
    deleted_texture_count: AtomicU64,
}

/// Queues its GL object for deletion when dropped.
pub struct OwnedObject {
    name: ObjectName,
    /// Identifies the object. Unlike a GL name, it is never reused.
    pub serial_number: u64,
    queue: Arc<DeletionQueue>,
}

impl DeletionQueue {
    /// Takes ownership of the newly created object `name`.
    pub fn register(self: &Arc<Self>, name: ObjectName) -> OwnedObject {
        self.live_count.fetch_add(1, Ordering::Relaxed);
        let serial_number = self.next_serial_number.fetch_add(1, Ordering::Relaxed);
        OwnedObject { name, serial_number, queue: self.clone() }
    }

    /// Deletes the queued objects that the context at `context_index` may delete. Returns the total number of textures
    /// deleted so far, in any context.
    pub fn delete_pending(&self, gl: &glow::Context, context_index: usize) -> u64 {
        let can_delete = |name: &mut ObjectName| match *name {
            ObjectName::Program { owning_context_index, .. } => owning_context_index == context_index,
            ObjectName::Texture(_) | ObjectName::Buffer(_) => true,
        };
        for name in self.pending.lock().extract_if(.., can_delete) {
            self.live_count.fetch_sub(1, Ordering::Relaxed);
            match name {
                ObjectName::Buffer(name) => unsafe { gl.delete_buffer(name) },
                ObjectName::Program { name, .. } => unsafe { gl.delete_program(name) },
                ObjectName::Texture(name) => {
                    self.deleted_texture_count.fetch_add(1, Ordering::Relaxed);
                    unsafe { gl.delete_texture(name) }
                }
            }
        }
        self.deleted_texture_count.load(Ordering::Relaxed)
    }

    pub fn get_live_count(&self) -> usize {
        self.live_count.load(Ordering::Relaxed)
    }
}

impl Drop for OwnedObject {
    fn drop(&mut self) {
        self.queue.pending.lock().push(self.name);
    }
}
