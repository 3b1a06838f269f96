//! Generates the mipmaps of render targets: [`CurrentContext::generate_mipmaps`].

use glam::IVec2;
use glow::HasContext;

use super::{CurrentContext, FramebufferDescriptor, GlError, Texture};
use crate::gpu_types::{MipmapFilter, PipelineState, SampleType, Sampler, Stage};

impl CurrentContext<'_> {
    pub fn generate_mipmaps(&mut self, texture: &Texture) -> Result<(), GlError> {
        match texture.format.get_sample_type() {
            SampleType::Float if self.device.is_software() => self.draw_mipmaps(texture)?,
            SampleType::Float | SampleType::Depth => unsafe { self.gl.generate_texture_mipmap(texture.name) },
            SampleType::Signed | SampleType::Unsigned => {
                self.blit_mipmaps(texture, glow::COLOR_ATTACHMENT0, glow::COLOR_BUFFER_BIT)
            }
            SampleType::DepthStencil => {
                self.blit_mipmaps(texture, glow::DEPTH_STENCIL_ATTACHMENT, glow::DEPTH_BUFFER_BIT)
            }
        }
        Ok(())
    }

    /// Draws the same texels as Mesa's `glGenerateMipmap`. For that function, Mesa 22 generates twice as much machine
    /// code, blocks all other contexts while it does, and stores none of the code in its disk cache.
    fn draw_mipmaps(&mut self, texture: &Texture) -> Result<(), GlError> {
        const STAGES: [(Stage, &str); 2] = [
            (Stage::Vertex, include_str!("../../shaders/mipmap.vsh")),
            (Stage::Fragment, include_str!("../../shaders/mipmap.fsh")),
        ];
        let gl = self.gl;
        let program = match self.slot.mipmap_program.take() {
            Some(program) => program,
            None => self.create_program("mipmaps", &STAGES).map_err(GlError::MipmapProgram)?,
        };
        self.use_program(&program);
        self.slot.mipmap_program = Some(program);
        let size = texture.size.truncate();
        let descriptor = FramebufferDescriptor { color_attachments: Vec::new(), depth_attachment: None, size };
        self.begin_render_pass(&descriptor, &PipelineState::default());
        self.bind_texture(
            0,
            Some(texture),
            Sampler { linear: true, mipmap_filter: MipmapFilter::Nearest, ..Sampler::default() },
        );
        self.bind_empty_vertex_array();
        unsafe {
            let framebuffer = gl.create_named_framebuffer().map_err(GlError::CreateObject)?;
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(framebuffer));
            for level in 1..texture.level_count {
                let attachment_point = glow::COLOR_ATTACHMENT0;
                gl.named_framebuffer_texture(Some(framebuffer), attachment_point, Some(texture.name), level as i32);
                self.set_viewport(IVec2::ZERO, texture.get_level_size(level).truncate());
                gl.uniform_1_f32(Some(&glow::NativeUniformLocation(0)), (level - 1) as f32);
                // After a texture barrier, a draw may read and write disjoint texels of one texture.
                (self.device.raw.texture_barrier)();
                gl.draw_arrays(glow::TRIANGLE_FAN, 0, 4);
            }
            gl.delete_framebuffer(framebuffer);
        }
        Ok(())
    }

    /// Blits each level from the previous level with nearest filtering, for formats that GL cannot filter linearly.
    fn blit_mipmaps(&self, texture: &Texture, attachment_point: u32, blit_mask: u32) {
        let gl = self.gl;
        unsafe {
            let read_framebuffer = gl.create_named_framebuffer().ok();
            let draw_framebuffer = gl.create_named_framebuffer().ok();
            gl.scissor(0, 0, texture.size.x as i32, texture.size.y as i32);
            for level in 1..texture.level_count {
                let source_size = texture.get_level_size(level - 1).as_ivec3();
                let destination_size = texture.get_level_size(level).as_ivec3();
                gl.named_framebuffer_texture(read_framebuffer, attachment_point, Some(texture.name), level as i32 - 1);
                gl.named_framebuffer_texture(draw_framebuffer, attachment_point, Some(texture.name), level as i32);
                gl.blit_named_framebuffer(
                    read_framebuffer,
                    draw_framebuffer,
                    0,
                    0,
                    source_size.x,
                    source_size.y,
                    0,
                    0,
                    destination_size.x,
                    destination_size.y,
                    blit_mask,
                    glow::NEAREST,
                );
            }
            for framebuffer in [read_framebuffer, draw_framebuffer].into_iter().flatten() {
                gl.delete_framebuffer(framebuffer);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{UVec2, uvec3};
    use itertools::Itertools;
    use strum::VariantArray;

    use super::*;
    use crate::gl::Device;
    use crate::gpu_types::{Format, PixelLayout, TextureTarget};

    fn read_level(context: &CurrentContext<'_>, texture: &Texture, level: u32) -> Vec<[f32; 4]> {
        let size = texture.get_level_size(level);
        let copy = context.create_texture("level", TextureTarget::Texture2D, texture.format, size, 1).unwrap();
        let target = glow::TEXTURE_2D;
        let level = level as i32;
        let [x, y, z] = size.as_ivec3().to_array();
        let gl = context.gl;
        unsafe { gl.copy_image_sub_data(texture.name, target, level, 0, 0, 0, copy.name, target, 0, 0, 0, 0, x, y, z) };
        context.read_texture_region(&copy, UVec2::ZERO, size.truncate())
    }

    #[test]
    fn generated_mipmaps_equal_those_of_gl_generate_mipmap() {
        let device = Device::open(1).unwrap();
        let mut context = device.make_current(0).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let float_formats = Format::VARIANTS.iter().filter(|format| format.get_sample_type() == SampleType::Float);
        let common_formats = [Format::RGBA8, Format::R11F_G11F_B10F, Format::RGBA16F, Format::RGBA32F].into_iter();
        let sizes = [uvec3(64, 16, 1), uvec3(3, 37, 1), uvec3(1366, 768, 1)];
        let cases = float_formats.map(|format| (*format, uvec3(90, 45, 1)));
        for (format, size) in cases.chain(common_formats.cartesian_product(sizes)) {
            let noise = Vec::from_iter((0..size.element_product()).map(|_| rng.u32(..)));
            let mut create_noise_texture = || {
                let texture = context.create_render_target("noise", format, size, u32::MAX).unwrap();
                context.write_texture_level(&texture, 0, PixelLayout::RGBA8, bytemuck::cast_slice(&noise)).unwrap();
                texture
            };
            let actual_texture = create_noise_texture();
            let expected_texture = create_noise_texture();
            context.generate_mipmaps(&actual_texture).unwrap();
            unsafe { context.gl.generate_texture_mipmap(expected_texture.name) };
            // Shaders cannot read the alpha channel that a wider fallback format adds.
            let channel_count = if actual_texture.format == format { 4 } else { 3 };
            for level in 1..actual_texture.level_count {
                let actual_texels = read_level(&context, &actual_texture, level);
                let expected_texels = read_level(&context, &expected_texture, level);
                let mut pairs = actual_texels.iter().zip(&expected_texels);
                let mismatch = pairs.find(|(actual, expected)| actual[..channel_count] != expected[..channel_count]);
                assert_eq!(mismatch, None, "{format}, {size}, level {level}");
            }
            context.check_error().unwrap_or_else(|error| panic!("{format}: {error}"));
        }
    }
}
