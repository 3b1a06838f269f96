//! Vertex, index and shader storage buffers.

use glow::HasContext;

use super::deletion_queue::{ObjectName, OwnedObject};
use super::{CurrentContext, GlError};

pub struct Buffer {
    pub(super) name: glow::Buffer,
    size_bytes: usize,
    _object: OwnedObject,
}

impl Buffer {
    /// The maximum size. glow passes buffer sizes as `i32`.
    pub const MAX_BYTES: u64 = i32::MAX as u64;

    pub fn size_bytes(&self) -> usize {
        self.size_bytes
    }
}

impl CurrentContext<'_> {
    /// Creates a buffer of `size_bytes`, or of 4 bytes if that is larger. Its contents are undefined.
    pub fn create_buffer(&self, label: &str, size_bytes: u64) -> Result<Buffer, GlError> {
        let Ok(size) = i32::try_from(size_bytes.max(4)) else {
            return Err(GlError::BufferTooLarge { size_bytes, max_bytes: Buffer::MAX_BYTES });
        };
        let name = unsafe { self.gl.create_named_buffer() }.map_err(GlError::CreateObject)?;
        let object = self.device.deletion_queue.register(ObjectName::Buffer(name));
        unsafe { self.gl.named_buffer_data_size(name, size, glow::STATIC_DRAW) };
        self.set_object_label(glow::BUFFER, name.0, label);
        self.check_error()?;
        Ok(Buffer { name, size_bytes: size as usize, _object: object })
    }

    pub fn create_buffer_with_data<T: bytemuck::Pod>(&self, label: &str, data: &[T]) -> Result<Buffer, GlError> {
        let buffer = self.create_buffer(label, size_of_val(data) as u64)?;
        self.write_buffer(&buffer, 0, data);
        Ok(buffer)
    }

    /// Writes `data` at `byte_offset`, truncated at the end of `buffer`.
    pub fn write_buffer<T: bytemuck::Pod>(&self, buffer: &Buffer, byte_offset: usize, data: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(data);
        let bytes = &bytes[..bytes.len().min(buffer.size_bytes.saturating_sub(byte_offset))];
        unsafe { self.gl.named_buffer_sub_data_u8_slice(buffer.name, byte_offset as i32, bytes) }
    }

    /// Creates a buffer with the contents of `original`.
    pub fn duplicate_buffer(&self, label: &str, original: &Buffer) -> Result<Buffer, GlError> {
        let copy = self.create_buffer(label, original.size_bytes as u64)?;
        let copy_data = self.device.raw.copy_named_buffer_sub_data;
        unsafe { copy_data(original.name.0.get(), copy.name.0.get(), 0, 0, original.size_bytes as isize) };
        Ok(copy)
    }

    /// Reads one `T` from the start of `buffer`.
    pub fn read_buffer<T: bytemuck::Pod>(&self, buffer: &Buffer) -> T {
        let mut value = T::zeroed();
        let size_bytes = size_of::<T>() as isize;
        let data = std::ptr::from_mut(&mut value).cast();
        // SAFETY: GL writes at most `size_bytes`, and any bit pattern is a valid `T`.
        unsafe { (self.device.raw.get_named_buffer_sub_data)(buffer.name.0.get(), 0, size_bytes, data) };
        value
    }

    pub fn zero_buffer(&self, buffer: &Buffer) {
        // SAFETY: GL fills the buffer with zeros if the data pointer is null.
        unsafe {
            (self.device.raw.clear_named_buffer_data)(
                buffer.name.0.get(),
                glow::R8,
                glow::RED,
                glow::UNSIGNED_BYTE,
                std::ptr::null(),
            );
        }
    }

    pub fn bind_storage_buffer(&self, binding: u32, buffer: Option<&Buffer>) {
        unsafe { self.gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, binding, buffer.map(|buffer| buffer.name)) }
    }
}
