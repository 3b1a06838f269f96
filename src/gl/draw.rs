//! Framebuffers, pipeline state, draws and dispatches. Each pass sets all the state that it depends on.

use std::ops::Range;

use glam::{IVec2, UVec2, UVec3};
use glow::HasContext;

use super::{Buffer, CurrentContext, Program, Texture};
use crate::gpu_types::{BlendFactors, PipelineState, SampleType, StencilState};

pub struct FramebufferDescriptor<'a> {
    /// Indexed by fragment output location.
    pub color_attachments: Vec<ColorAttachment<'a>>,
    pub depth_attachment: Option<&'a Texture>,
    pub size: UVec2,
}

pub struct ColorAttachment<'a> {
    pub texture: Option<&'a Texture>,
    pub blend: Option<BlendFactors>,
}

/// The layout of one vertex attribute, which shaders read as floats.
#[derive(Clone, Copy)]
pub struct VertexAttribute {
    pub component_count: u8,
    pub component_type: AttributeType,
    pub is_normalized: bool,
    pub byte_offset: usize,
}

#[derive(Clone, Copy)]
#[repr(u32)]
pub enum AttributeType {
    F32 = glow::FLOAT,
    I16 = glow::SHORT,
    I8 = glow::BYTE,
    U8 = glow::UNSIGNED_BYTE,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Topology {
    Points = glow::POINTS,
    Lines = glow::LINES,
    Triangles = glow::TRIANGLES,
    TriangleStrip = glow::TRIANGLE_STRIP,
}

impl CurrentContext<'_> {
    /// Binds the framebuffer for `descriptor`, applies `state`, and sets the viewport and scissor to the full size.
    pub fn begin_render_pass(&mut self, descriptor: &FramebufferDescriptor<'_>, state: &PipelineState) {
        let gl = self.gl;
        let framebuffer = self.get_or_create_framebuffer(descriptor);
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, framebuffer);
            // A pass that only stores to images has no attachment that defines the framebuffer's size.
            if let Some(framebuffer) = framebuffer
                && descriptor.color_attachments.iter().all(|attachment| attachment.texture.is_none())
            {
                let set_parameter = self.device.raw.named_framebuffer_parameter;
                set_parameter(framebuffer.0.get(), glow::FRAMEBUFFER_DEFAULT_WIDTH, descriptor.size.x as i32);
                set_parameter(framebuffer.0.get(), glow::FRAMEBUFFER_DEFAULT_HEIGHT, descriptor.size.y as i32);
            }
            gl.disable(glow::BLEND);
            for (index, attachment) in (0..).zip(&descriptor.color_attachments) {
                if let Some(blend) = attachment.blend {
                    let [source, destination, source_alpha, destination_alpha] = blend.map(|factor| factor as u32);
                    gl.enable_draw_buffer(glow::BLEND, index);
                    gl.blend_func_separate_draw_buffer(index, source, destination, source_alpha, destination_alpha);
                }
            }
            let [red, green, blue, alpha] = state.color_mask;
            gl.color_mask(red, green, blue, alpha);
            gl.depth_mask(state.depth_write);
            gl.depth_func(state.depth_test.map_or(glow::ALWAYS, |compare| compare as u32));
        }
        self.set_capability(glow::DEPTH_TEST, state.depth_test.is_some());
        self.set_capability(glow::POLYGON_OFFSET_FILL, state.polygon_offset);
        self.set_back_face_culling(state.cull_back_faces);
        self.set_stencil(state.stencil, 0);
        self.set_viewport(IVec2::ZERO, descriptor.size);
        self.set_scissor(descriptor.size);
    }

    pub fn set_viewport(&self, origin: IVec2, size: UVec2) {
        unsafe { self.gl.viewport(origin.x, origin.y, size.x as i32, size.y as i32) }
    }

    pub fn set_scissor(&self, size: UVec2) {
        unsafe { self.gl.scissor(0, 0, size.x as i32, size.y as i32) }
    }

    pub fn set_back_face_culling(&self, is_enabled: bool) {
        self.set_capability(glow::CULL_FACE, is_enabled);
    }

    /// Sets the stencil state of the front and back `faces`, or disables the test. `default_reference` applies to a
    /// face that has no reference value.
    pub fn set_stencil(&self, faces: Option<[StencilState; 2]>, default_reference: u8) {
        self.set_capability(glow::STENCIL_TEST, faces.is_some());
        let Some(faces) = faces else { return };
        for (face, stencil) in [glow::FRONT, glow::BACK].into_iter().zip(faces) {
            let [fail, depth_fail, pass] = stencil.operations.map(|operation| operation as u32);
            let reference = stencil.reference.unwrap_or(default_reference).into();
            unsafe {
                self.gl.stencil_func_separate(face, stencil.compare as u32, reference, stencil.read_mask.into());
                self.gl.stencil_op_separate(face, fail, depth_fail, pass);
                self.gl.stencil_mask_separate(face, stencil.write_mask.into());
            }
        }
    }

    /// Binds `vertex_buffer` and `index_buffer`, with `attributes` at consecutive locations from 0.
    ///
    /// Each call creates a new vertex array. After a vertex array has been modified a few times, Mesa 22 gives each of
    /// its attributes a separate binding, and llvmpipe then regenerates the machine code of each vertex stage.
    pub fn bind_vertex_buffer(
        &mut self,
        vertex_buffer: &Buffer,
        stride: usize,
        attributes: &[VertexAttribute],
        index_buffer: Option<&Buffer>,
    ) {
        let gl = self.gl;
        let Ok(vertex_array) = (unsafe { gl.create_named_vertex_array() }) else { return };
        unsafe {
            for (location, attribute) in (0..).zip(attributes) {
                gl.enable_vertex_array_attrib(vertex_array, location);
                gl.vertex_array_attrib_binding_f32(vertex_array, location, 0);
                gl.vertex_array_attrib_format_f32(
                    vertex_array,
                    location,
                    attribute.component_count.into(),
                    attribute.component_type as u32,
                    attribute.is_normalized,
                    attribute.byte_offset as u32,
                );
            }
            gl.vertex_array_vertex_buffer(vertex_array, 0, Some(vertex_buffer.name), 0, stride as i32);
            gl.vertex_array_element_buffer(vertex_array, index_buffer.map(|buffer| buffer.name));
        }
        self.replace_vertex_array(vertex_array);
    }

    /// Binds a vertex array without attributes, for a vertex stage that has no inputs.
    pub(super) fn bind_empty_vertex_array(&mut self) {
        if let Ok(vertex_array) = unsafe { self.gl.create_named_vertex_array() } {
            self.replace_vertex_array(vertex_array);
        }
    }

    /// Binds `vertex_array`, and deletes the previously bound vertex array.
    fn replace_vertex_array(&mut self, vertex_array: glow::VertexArray) {
        unsafe { self.gl.bind_vertex_array(Some(vertex_array)) };
        if let Some(previous) = self.slot.vertex_array.replace(vertex_array) {
            unsafe { self.gl.delete_vertex_array(previous) };
        }
    }

    /// Draws `index_range` of the bound 32-bit index buffer, and adds `base_vertex` to each index.
    pub fn draw_indexed(&mut self, program: &Program, topology: Topology, index_range: Range<u32>, base_vertex: u32) {
        let byte_offset = index_range.start as i32 * 4;
        unsafe {
            self.gl.draw_elements_base_vertex(
                get_primitive_mode(program, topology),
                index_range.len() as i32,
                glow::UNSIGNED_INT,
                byte_offset,
                base_vertex as i32,
            )
        }
        // llvmpipe runs vertex stages on this thread, and its rasterizer threads are idle until a flush.
        const INDICES_PER_FLUSH: usize = 24_000;
        self.unflushed_index_count += index_range.len();
        if self.unflushed_index_count > INDICES_PER_FLUSH && self.device.is_software() {
            self.unflushed_index_count = 0;
            unsafe { self.gl.flush() }
        }
    }

    pub fn draw_arrays(&self, program: &Program, topology: Topology, vertex_count: u32) {
        unsafe { self.gl.draw_arrays(get_primitive_mode(program, topology), 0, vertex_count as i32) }
    }

    pub fn dispatch_compute(&self, group_count: UVec3) {
        unsafe { self.gl.dispatch_compute(group_count.x, group_count.y, group_count.z) }
    }

    pub fn dispatch_compute_indirect(&self, indirect_buffer: &Buffer, byte_offset: u32) {
        unsafe {
            self.gl.bind_buffer(glow::DISPATCH_INDIRECT_BUFFER, Some(indirect_buffer.name));
            self.gl.dispatch_compute_indirect(byte_offset as i32);
        }
    }

    /// Makes shader writes to images and buffers visible to all later commands.
    pub fn insert_memory_barrier(&self) {
        unsafe { self.gl.memory_barrier(glow::ALL_BARRIER_BITS) }
    }

    /// Returns this context's cached framebuffer with the attachments in `descriptor`, or `None` if creation fails.
    pub(super) fn get_or_create_framebuffer(
        &mut self,
        descriptor: &FramebufferDescriptor<'_>,
    ) -> Option<glow::Framebuffer> {
        let gl = self.gl;
        let color_textures = descriptor.color_attachments.iter().map(|attachment| attachment.texture);
        let textures = color_textures.chain([descriptor.depth_attachment]);
        let key: Vec<_> = textures.map(|texture| texture.map(|texture| texture.object.serial_number)).collect();
        if let Some(framebuffer) = self.slot.framebuffers.get(&key) {
            return Some(*framebuffer);
        }
        let framebuffer = unsafe { gl.create_named_framebuffer() }.ok()?;
        let attach_texture = |attachment_point: u32, texture: &Texture| unsafe {
            gl.named_framebuffer_texture(Some(framebuffer), attachment_point, Some(texture.name), 0);
        };
        let mut draw_buffers = Vec::new();
        for (attachment_point, attachment) in (glow::COLOR_ATTACHMENT0..).zip(&descriptor.color_attachments) {
            if let Some(texture) = attachment.texture {
                attach_texture(attachment_point, texture);
                draw_buffers.push(attachment_point);
            } else {
                draw_buffers.push(glow::NONE);
            }
        }
        unsafe { gl.named_framebuffer_draw_buffers(Some(framebuffer), &draw_buffers) };
        if let Some(texture) = descriptor.depth_attachment {
            let has_stencil = texture.format.get_sample_type() == SampleType::DepthStencil;
            attach_texture(if has_stencil { glow::DEPTH_STENCIL_ATTACHMENT } else { glow::DEPTH_ATTACHMENT }, texture);
        }
        self.slot.framebuffers.insert(key, framebuffer);
        Some(framebuffer)
    }

    fn set_capability(&self, capability: u32, is_enabled: bool) {
        unsafe { if is_enabled { self.gl.enable(capability) } else { self.gl.disable(capability) } }
    }
}

/// Returns the `mode` argument of a draw call. Patches keep the default size of three vertices.
fn get_primitive_mode(program: &Program, topology: Topology) -> u32 {
    if program.has_tessellation { glow::PATCHES } else { topology as u32 }
}
