//! Creates the textures and storage buffers that a plan describes: [`PlanResources`].

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec2, UVec3};
use itertools::Itertools;
use rayon::prelude::*;

use crate::base::diagnostic::{Code, Diagnostic, Error, Place, Result};
use crate::base::image::Image;
use crate::gl::{self, CurrentContext, GlError};
use crate::gpu_types::{PixelLayout, TextureTarget};
use crate::minecraft::RenderTarget;
use crate::plan::{self, InitialContent, PassKind, Plan, TextureKey};

/// The maximum total size of the files that initialize textures and storage buffers, plus the decoded size of each PNG.
const MAX_TOTAL_FILE_BYTES: u64 = 1 << 30;

/// The context that generates all mipmaps, because a software driver also generates machine code for that per context.
pub const MIPMAP_CONTEXT_INDEX: usize = 0;

#[derive(Default)]
pub struct PlanResources {
    textures: BTreeMap<TextureKey, TextureEntry>,
    storage_buffers: BTreeMap<u8, StorageEntry>,
}

struct TextureEntry {
    descriptor: plan::TextureDescriptor,
    /// The bytes of the file that initialized the texture, if there is one.
    file_content: Option<Vec<u8>>,
    texture: Arc<gl::Texture>,
}

struct StorageEntry {
    initial_data: Vec<u8>,
    buffer: Arc<gl::Buffer>,
}

impl PlanResources {
    /// Creates the resources of `plan`. Each resource of `previous` whose descriptor, size and file are unchanged is
    /// shared, including its current contents.
    pub fn new(
        context: &mut CurrentContext<'_>,
        plan: &Plan,
        screen_size: UVec2,
        previous: Option<&Self>,
    ) -> Result<Self> {
        if let Some(error) = plan.check_limits(screen_size) {
            return Err(Error::Pack(vec![error]));
        }
        let total_bytes = AtomicU64::new(0);
        let reserve_bytes = |size_bytes: u64, location: &Option<Place>| {
            if total_bytes.fetch_add(size_bytes, Ordering::Relaxed) + size_bytes > MAX_TOTAL_FILE_BYTES {
                let limit_gib = MAX_TOTAL_FILE_BYTES >> 30;
                let message = format!("the pack's texture and buffer files exceed the limit of {limit_gib} GiB");
                return Err(create_error(Code::Limit, message, location));
            }
            Ok(())
        };
        let read_file = |path: &str, location: &Option<Place>| {
            reserve_bytes(plan.files.get_file_size(path).unwrap_or(0).min(crate::base::vfs::MAX_FILE_BYTES), location)?;
            plan.files.read(path).map_err(|cause| create_read_error(path, cause, location))
        };
        let load_texture_data = |(key, descriptor): (&TextureKey, &plan::TextureDescriptor)| {
            let location = &descriptor.location;
            let file_content = match &descriptor.content {
                InitialContent::Png(path) | InitialContent::Raw(path, _) => Some(read_file(path, location)?),
                _ => None,
            };
            reserve_bytes(file_content.as_deref().and_then(Image::decoded_bytes).unwrap_or(0), location)?;
            let is_png = matches!(descriptor.content, InitialContent::Png(_));
            let is_unchanged = |entry: &&TextureEntry| {
                plan::TextureDescriptor { location: location.clone(), ..entry.descriptor.clone() } == *descriptor
                    && entry.file_content == file_content
                    && (is_png || entry.texture.size == descriptor.size.to_pixels(screen_size))
            };
            let reused_entry = previous.and_then(|previous| previous.textures.get(key)).filter(is_unchanged);
            let image = match (&descriptor.content, &file_content, reused_entry) {
                (InitialContent::Png(path), Some(png), None) => {
                    Some(Image::from_png(png).map_err(|cause| create_read_error(path, cause, location))?)
                }
                _ => None,
            };
            Ok((*key, descriptor.clone(), file_content, image, reused_entry.map(|entry| entry.texture.clone())))
        };
        let mut resources = Self::default();
        let texture_data = plan.textures.par_iter().map(load_texture_data).collect::<Result<Vec<_>>>()?;
        for (key, descriptor, file_content, image, reused_texture) in texture_data {
            let texture = match reused_texture {
                Some(texture) => texture,
                None => create_texture(context, key, &descriptor, screen_size, file_content.as_deref(), image)
                    .map(Arc::new)
                    .map_err(|cause| create_allocation_error(key, cause, &descriptor.location))?,
            };
            resources.textures.insert(key, TextureEntry { descriptor, file_content, texture });
        }

        for (&binding, descriptor) in &plan.storage_buffers {
            let location = &Some(descriptor.location.clone());
            let size_bytes =
                plan::compute_total_size(descriptor.element_size, descriptor.dimensions.to_pixels(screen_size));
            let initial_data = match &descriptor.initial_data_path {
                Some(path) => read_file(path, location)?,
                None => Vec::new(),
            };
            let entry = match previous.and_then(|previous| previous.storage_buffers.get(&binding)) {
                Some(entry) if entry.initial_data == initial_data && entry.buffer.size_bytes() as u64 == size_bytes => {
                    StorageEntry { initial_data, buffer: entry.buffer.clone() }
                }
                _ => {
                    let name = format!("bufferObject.{binding}");
                    let buffer = context
                        .create_buffer(&name, size_bytes)
                        .map_err(|cause| create_allocation_error(&name, cause, location))?;
                    let entry = StorageEntry { initial_data, buffer: Arc::new(buffer) };
                    entry.reset_contents(context);
                    entry
                }
            };
            resources.storage_buffers.insert(binding, entry);
        }
        Ok(resources)
    }

    /// Generates the mipmaps of `plan` once, so that the driver generates its machine code for them. Errors are
    /// discarded, because the first frame reports them.
    pub fn warm_up_mipmaps(&self, context: &mut CurrentContext<'_>, plan: &Plan) {
        let mipmapped_textures = plan.passes.iter().filter_map(|pass| match pass.kind {
            PassKind::Mipmaps(key) => self.get_texture(key),
            _ => None,
        });
        for texture in mipmapped_textures.unique_by(|texture| (texture.format, texture.size)) {
            _ = context.generate_mipmaps(texture);
        }
        context.take_error();
    }

    /// Restores the initial contents of the storage buffers and of the textures that start as a solid color.
    pub fn reset_contents(&self, context: &CurrentContext<'_>) {
        for TextureEntry { descriptor, texture, .. } in self.textures.values() {
            if let InitialContent::Color(color) = descriptor.content {
                clear_all_levels(context, texture, color);
            }
        }
        for entry in self.storage_buffers.values() {
            entry.reset_contents(context);
        }
    }

    pub fn get_texture(&self, key: TextureKey) -> Option<&gl::Texture> {
        self.textures.get(&key).map(|entry| &*entry.texture)
    }

    pub fn get_storage_buffer(&self, binding: u8) -> Option<&gl::Buffer> {
        self.storage_buffers.get(&binding).map(|entry| &*entry.buffer)
    }
}

impl StorageEntry {
    fn reset_contents(&self, context: &CurrentContext<'_>) {
        context.zero_buffer(&self.buffer);
        context.write_buffer(&self.buffer, 0, &self.initial_data);
    }
}

/// Creates and initializes the texture `key`. `image` is the decoded `file_content`, if that is a PNG.
fn create_texture(
    context: &mut CurrentContext<'_>,
    key: TextureKey,
    descriptor: &plan::TextureDescriptor,
    screen_size: UVec2,
    file_content: Option<&[u8]>,
    image: Option<Image>,
) -> Result<gl::Texture, GlError> {
    let size = match &image {
        Some(image) => UVec3::new(image.width, image.height, 1),
        None => descriptor.size.to_pixels(screen_size),
    };
    let label = key.to_string();
    let level_count = if descriptor.has_mipmaps { u32::MAX } else { 1 };
    let texture = match (key, descriptor.target) {
        (TextureKey::Buffer(..), TextureTarget::Texture2D) => {
            context.create_render_target(&label, descriptor.format, size, level_count)?
        }
        (_, target) => context.create_texture(&label, target, descriptor.format, size, level_count)?,
    };
    if let TextureKey::Buffer(RenderTarget::ShadowDepth(_), _) = key {
        context.set_red_swizzle(&texture);
    }
    let write_pixels = |layout, pixels: &[u8]| context.write_texture_level(&texture, 0, layout, pixels);
    match (&descriptor.content, image) {
        (_, Some(image)) => write_pixels(PixelLayout::RGBA8, image.pixels.as_flattened())?,
        (InitialContent::Raw(_, layout), _) => write_pixels(*layout, file_content.unwrap_or_default())?,
        (InitialContent::Color(color), _) => clear_all_levels(context, &texture, *color),
        _ => write_pixels(PixelLayout::RGBA8, generate_noise(size.x).pixels.as_flattened())?,
    }
    Ok(texture)
}

fn clear_all_levels(context: &CurrentContext<'_>, texture: &gl::Texture, color: [f32; 4]) {
    for level in 0..texture.level_count {
        context.clear_texture(texture, level, color);
    }
}

/// Generates Iris's square white noise texture: one `java.util.Random` value per texel, from seed 0, in column-major
/// order.
fn generate_noise(resolution: u32) -> Image {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    let states = std::iter::successors(Some(MULTIPLIER), |state| Some(state.wrapping_mul(MULTIPLIER).wrapping_add(11)));
    let texel_count = (resolution * resolution) as usize;
    let texels: Vec<_> = states.skip(1).take(texel_count).map(|state| (state >> 16) as u32 | 0xff << 24).collect();
    Image::from_fn(resolution, resolution, |x, y| texels[(x * resolution + y) as usize].to_le_bytes())
}

fn create_read_error(path: &str, cause: impl Display, location: &Option<Place>) -> Error {
    create_error(Code::UnreadableFile, format!("cannot read `{path}`: {cause}"), location)
}

fn create_allocation_error(name: impl Display, cause: GlError, location: &Option<Place>) -> Error {
    create_error(Code::GlError, format!("cannot create `{name}`: {cause}"), location)
}

fn create_error(code: Code, message: String, location: &Option<Place>) -> Error {
    Error::Pack(vec![Diagnostic { place: location.clone(), ..code.error(message) }])
}
