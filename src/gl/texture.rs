//! Creates, writes, copies, reads and binds textures.

use glam::{UVec2, UVec3};
use glow::{HasContext, PixelUnpackData};

use super::deletion_queue::{ObjectName, OwnedObject};
use super::{ColorAttachment, CurrentContext, FramebufferDescriptor, GlError};
use crate::base::image::Image;
use crate::gpu_types::{Format, MipmapFilter, PixelLayout, SampleType, Sampler, TextureTarget};

pub struct Texture {
    pub(super) name: glow::Texture,
    pub(super) object: OwnedObject,
    pub target: TextureTarget,
    pub format: Format,
    pub size: UVec3,
    pub level_count: u32,
}

impl Texture {
    pub fn get_level_size(&self, level: u32) -> UVec3 {
        (self.size >> level).max(UVec3::ONE)
    }
}

impl CurrentContext<'_> {
    /// Creates a texture with undefined contents. `level_count` is clamped to the length of the full mip chain.
    pub fn create_texture(
        &self,
        label: &str,
        target: TextureTarget,
        format: Format,
        size: UVec3,
        level_count: u32,
    ) -> Result<Texture, GlError> {
        let gl = self.gl;
        let level_count = level_count.clamp(1, size.max_element().max(1).ilog2() + 1);
        let name = unsafe { gl.create_named_texture(target as u32) }.map_err(GlError::CreateObject)?;
        let object = self.device.deletion_queue.register(ObjectName::Texture(name));
        let [width, height, depth] = size.as_ivec3().to_array();
        let levels = level_count as i32;
        let internal_format = format as u32;
        unsafe {
            match target {
                TextureTarget::Texture1D => {
                    (self.device.raw.texture_storage_1d)(name.0.get(), levels, internal_format, width)
                }
                TextureTarget::Texture2D | TextureTarget::Rectangle => {
                    gl.texture_storage_2d(name, levels, internal_format, width, height)
                }
                TextureTarget::Texture3D => gl.texture_storage_3d(name, levels, internal_format, width, height, depth),
            }
        }
        // Image units and copies ignore sampler objects, and an integer texture is incomplete with the default filters.
        for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            unsafe { gl.texture_parameter_i32(name, filter, glow::NEAREST as i32) };
        }
        self.set_object_label(glow::TEXTURE, name.0, label);
        self.check_error()?;
        Ok(Texture { name, object, target, format, size, level_count })
    }

    /// Creates a 2D texture that can be attached to a framebuffer. If `format` is not renderable on this driver, falls
    /// back to a wider format that samples to the same values.
    pub fn create_render_target(
        &mut self,
        label: &str,
        format: Format,
        size: UVec3,
        level_count: u32,
    ) -> Result<Texture, GlError> {
        let texture = self.create_texture(label, TextureTarget::Texture2D, format, size, level_count)?;
        let Some(fallback_format) = format.get_renderable_fallback() else { return Ok(texture) };
        let framebuffer = self.get_or_create_framebuffer(&FramebufferDescriptor {
            color_attachments: vec![ColorAttachment { texture: Some(&texture), blend: None }],
            depth_attachment: None,
            size: size.truncate(),
        });
        let status = unsafe { self.gl.check_named_framebuffer_status(framebuffer, glow::FRAMEBUFFER) };
        if status == glow::FRAMEBUFFER_COMPLETE {
            return Ok(texture);
        }
        log::info!(
            "workaround: {format} is not renderable (status {status:#06x}), so `{label}` uses {fallback_format}"
        );
        let texture = self.create_texture(label, TextureTarget::Texture2D, fallback_format, size, level_count)?;
        unsafe { self.gl.texture_parameter_i32(texture.name, glow::TEXTURE_SWIZZLE_A, glow::ONE as i32) };
        Ok(texture)
    }

    /// Swizzles the red channel of `texture` into its green and blue channels.
    pub fn set_red_swizzle(&self, texture: &Texture) {
        for channel in [glow::TEXTURE_SWIZZLE_G, glow::TEXTURE_SWIZZLE_B] {
            unsafe { self.gl.texture_parameter_i32(texture.name, channel, glow::RED as i32) };
        }
    }

    /// Uploads `pixels`, which are in `layout`, to the entire mip level `level`.
    pub fn write_texture_level(
        &self,
        texture: &Texture,
        level: u32,
        layout: PixelLayout,
        pixels: &[u8],
    ) -> Result<(), GlError> {
        let size = texture.get_level_size(level);
        let expected_bytes = size.as_u64vec3().element_product() * layout.get_pixel_size();
        let actual_bytes = pixels.len() as u64;
        if actual_bytes < expected_bytes {
            return Err(GlError::PixelDataTooShort { level, expected_bytes, actual_bytes });
        }
        let gl = self.gl;
        let name = texture.name;
        let level = level as i32;
        let [width, height, depth] = size.as_ivec3().to_array();
        let pixel_format = layout.channels as u32;
        let pixel_type = layout.component as u32;
        let data = PixelUnpackData::Slice(Some(pixels));
        // SAFETY: `pixels` covers the entire level, and rows have no padding.
        unsafe {
            match texture.target {
                TextureTarget::Texture1D => {
                    let write_1d = self.device.raw.texture_sub_image_1d;
                    write_1d(name.0.get(), level, 0, width, pixel_format, pixel_type, pixels.as_ptr().cast());
                }
                TextureTarget::Texture2D | TextureTarget::Rectangle => {
                    gl.texture_sub_image_2d(name, level, 0, 0, width, height, pixel_format, pixel_type, data);
                }
                TextureTarget::Texture3D => {
                    gl.texture_sub_image_3d(name, level, 0, 0, 0, width, height, depth, pixel_format, pixel_type, data);
                }
            }
        }
        self.check_error()
    }

    /// Uploads `image` at `origin` in the mip level `level` of a 2D texture.
    pub fn write_texture_region(&self, texture: &Texture, level: u32, origin: UVec2, image: &Image) {
        let pixels = &image.pixels[..image.width as usize * image.height as usize];
        // SAFETY: `pixels` has exactly the size of the region, and rows have no padding.
        unsafe {
            self.gl.texture_sub_image_2d(
                texture.name,
                level as i32,
                origin.x as i32,
                origin.y as i32,
                image.width as i32,
                image.height as i32,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                PixelUnpackData::Slice(Some(pixels.as_flattened())),
            );
        }
    }

    /// Clears the mip level `level` to `color`. A depth format is cleared to the depth `color[0]` and stencil 0, and an
    /// integer format to the bit patterns of the floats.
    pub fn clear_texture(&self, texture: &Texture, level: u32, color: [f32; 4]) {
        let (data, (pixel_format, pixel_type)) = match texture.format.get_sample_type() {
            SampleType::DepthStencil => {
                ([color[0], 0.0, 0.0, 0.0], (glow::DEPTH_STENCIL, glow::FLOAT_32_UNSIGNED_INT_24_8_REV))
            }
            sample_type => (color, get_transfer_layout(sample_type)),
        };
        let clear_level = self.device.raw.clear_tex_image;
        // SAFETY: no texel in these layouts is larger than `data`.
        unsafe { clear_level(texture.name.0.get(), level as i32, pixel_format, pixel_type, data.as_ptr().cast()) }
    }

    /// Copies mip level 0. `source` and `destination` must have the same target, size and format.
    pub fn copy_texture(&self, source: &Texture, destination: &Texture) {
        let gl = self.gl;
        let target = source.target as u32;
        let [x, y, z] = source.size.as_ivec3().to_array();
        unsafe {
            gl.copy_image_sub_data(source.name, target, 0, 0, 0, 0, destination.name, target, 0, 0, 0, 0, x, y, z)
        }
    }

    /// Reads a rectangle of mip level 0, bottom row first. Depth is returned in the first three channels.
    pub fn read_texture_region(&self, texture: &Texture, origin: UVec2, size: UVec2) -> Vec<[f32; 4]> {
        let sample_type = texture.format.get_sample_type();
        let texels = self.read_texture_region_bits(texture, origin, size).into_iter();
        texels.map(|channels| channels.map(|bits| sample_type.decode(bits) as f32)).collect()
    }

    /// Reads the same texels as [`Self::read_texture_region`] losslessly, as input for [`SampleType::decode`].
    pub fn read_texture_region_bits(&self, texture: &Texture, origin: UVec2, size: UVec2) -> Vec<[u32; 4]> {
        let size = size.extend(1);
        let layout = get_transfer_layout(texture.format.get_sample_type());
        if !texture.format.is_depth() {
            return self.read_pixels(texture, origin, size, layout);
        }
        let depths = self.read_pixels(texture, origin, size, layout).into_iter();
        depths.map(|depth| [depth, depth, depth, 1f32.to_bits()]).collect()
    }

    /// Reads every slice of mip level 0 of a normalized or float texture.
    pub fn read_texture_rgba32f(&self, texture: &Texture) -> Vec<[f32; 4]> {
        self.read_pixels(texture, UVec2::ZERO, texture.size, get_transfer_layout(SampleType::Float))
    }

    /// Reads mip level 0 as 8-bit color, bottom row first.
    pub fn read_texture_rgba8(&self, texture: &Texture) -> Vec<[u8; 4]> {
        self.read_pixels(texture, UVec2::ZERO, texture.size, (glow::RGBA, glow::UNSIGNED_BYTE))
    }

    pub fn bind_texture(&mut self, unit: u32, texture: Option<&Texture>, sampler: Sampler) {
        let sampler_object = self.get_or_create_sampler(sampler);
        unsafe {
            self.gl.bind_texture_unit(unit, texture.map(|texture| texture.name));
            self.gl.bind_sampler(unit, sampler_object);
        }
    }

    /// Binds `texture` to the image unit `unit`. As in Minecraft, the unit is left unbound if the texture's format is
    /// not a valid image format.
    pub fn bind_image(&self, unit: u32, texture: Option<&Texture>) {
        let (name, format) = match texture {
            Some(texture) if texture.format.supports_image_load_store() => (Some(texture.name), texture.format),
            _ => (None, Format::RGBA8),
        };
        unsafe { self.gl.bind_image_texture(unit, name, 0, true, 0, glow::READ_WRITE, format as u32) }
    }

    fn get_or_create_sampler(&mut self, sampler: Sampler) -> Option<glow::Sampler> {
        if let Some(sampler_object) = self.slot.samplers.get(&sampler) {
            return Some(*sampler_object);
        }
        let sampler_object = create_sampler(self.gl, sampler)?;
        self.slot.samplers.insert(sampler, sampler_object);
        Some(sampler_object)
    }

    fn read_pixels<T: bytemuck::Pod>(
        &self,
        texture: &Texture,
        origin: UVec2,
        size: UVec3,
        (pixel_format, pixel_type): (u32, u32),
    ) -> Vec<T> {
        let mut pixels = vec![T::zeroed(); size.as_u64vec3().element_product() as usize];
        let size_bytes = i32::try_from(size_of_val(&pixels[..])).unwrap_or(i32::MAX);
        let [x, y] = origin.as_ivec2().to_array();
        let [width, height, depth] = size.as_ivec3().to_array();
        let name = texture.name.0.get();
        let data = pixels.as_mut_ptr().cast();
        let read_region = self.device.raw.get_texture_sub_image;
        // SAFETY: GL writes at most `size_bytes`.
        unsafe { read_region(name, 0, x, y, 0, width, height, depth, pixel_format, pixel_type, size_bytes, data) };
        pixels
    }
}

/// Returns the pixel format and pixel type that transfer texels of `sample_type` to and from GL losslessly.
fn get_transfer_layout(sample_type: SampleType) -> (u32, u32) {
    match sample_type {
        SampleType::Float => (glow::RGBA, glow::FLOAT),
        SampleType::Signed => (glow::RGBA_INTEGER, glow::INT),
        SampleType::Unsigned => (glow::RGBA_INTEGER, glow::UNSIGNED_INT),
        SampleType::Depth | SampleType::DepthStencil => (glow::DEPTH_COMPONENT, glow::FLOAT),
    }
}

fn create_sampler(gl: &glow::Context, sampler: Sampler) -> Option<glow::Sampler> {
    let mag_filter = if sampler.linear { glow::LINEAR } else { glow::NEAREST };
    let min_filter = match (sampler.linear, sampler.mipmap_filter) {
        (_, MipmapFilter::Disabled) => mag_filter,
        (false, MipmapFilter::Nearest) => glow::NEAREST_MIPMAP_NEAREST,
        (false, MipmapFilter::Linear) => glow::NEAREST_MIPMAP_LINEAR,
        (true, MipmapFilter::Nearest) => glow::LINEAR_MIPMAP_NEAREST,
        (true, MipmapFilter::Linear) => glow::LINEAR_MIPMAP_LINEAR,
    };
    let wrap_mode = if sampler.repeat { glow::REPEAT } else { glow::CLAMP_TO_EDGE };
    let sampler_object = unsafe { gl.create_sampler() }.ok()?;
    for (parameter, value) in [
        (glow::TEXTURE_MAG_FILTER, mag_filter),
        (glow::TEXTURE_MIN_FILTER, min_filter),
        (glow::TEXTURE_WRAP_S, wrap_mode),
        (glow::TEXTURE_WRAP_T, wrap_mode),
        (glow::TEXTURE_WRAP_R, wrap_mode),
        (glow::TEXTURE_COMPARE_MODE, if sampler.compare { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE }),
    ] {
        unsafe { gl.sampler_parameter_i32(sampler_object, parameter, value as i32) };
    }
    Some(sampler_object)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gl::Device;

    /// Mesa ignores the filters of a texture that is bound as an image, so a probe cannot detect incompleteness there.
    #[test]
    fn integer_texture_is_complete_without_a_sampler_object() {
        let device = Device::open(1).unwrap();
        let context = device.make_current(0).unwrap();
        let texture =
            context.create_texture("image", TextureTarget::Texture2D, Format::R32UI, UVec3::new(4, 4, 1), 1).unwrap();
        for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            let value = unsafe {
                context.gl.bind_texture(glow::TEXTURE_2D, Some(texture.name));
                context.gl.get_tex_parameter_i32(glow::TEXTURE_2D, filter)
            };
            assert_eq!(value as u32, glow::NEAREST);
        }
    }
}
