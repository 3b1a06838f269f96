//! Resolves the format, size and clear color of each texture from the pack's settings and the loaders' defaults.

use super::builder::PlanBuilder;
use super::config::TextureSource;
use super::pass::ClearColor;
use super::textures::{InitialContent, PingPongSlot, Size, TextureDescriptor, TextureKey};
use crate::gpu_types::{Format, TextureTarget};
use crate::minecraft::RenderTarget;

const DEFAULT_NOISE_RESOLUTION: u32 = 256;

impl PlanBuilder<'_> {
    /// Returns the descriptor of the texture `key`, or `None` if the plan does not allocate that texture.
    pub(super) fn describe_texture(&self, key: TextureKey) -> Option<TextureDescriptor> {
        match key {
            TextureKey::Buffer(buffer, _) => Some(self.describe_buffer(buffer)),
            TextureKey::Image(name) => {
                self.config.images.iter().find(|image| image.name == name).map(|image| image.texture.clone())
            }
            TextureKey::File(key) => {
                match &self.config.custom_textures.iter().find(|texture| texture.key == key)?.source {
                    TextureSource::File(descriptor, _) => Some(descriptor.clone()),
                    TextureSource::Game(_) => None,
                }
            }
            TextureKey::Noise => {
                let size = Size::new_square(self.config.noise_resolution.unwrap_or(DEFAULT_NOISE_RESOLUTION));
                Some(describe_2d_texture(Format::RGBA8, size, InitialContent::Noise))
            }
            TextureKey::Screen => {
                Some(describe_2d_texture(Format::RGBA8, Size::SCREEN, InitialContent::Color([0.0; 4])))
            }
        }
    }

    fn describe_buffer(&self, buffer: RenderTarget) -> TextureDescriptor {
        let config = self.config.buffers.get(&buffer).cloned().unwrap_or_default();
        let has_stencil = self.config.program_keys.values().any(|keys| keys.stencil.or(keys.back_stencil).is_some());
        let format = match buffer {
            RenderTarget::Color(_) | RenderTarget::ShadowColor(_) => config.format.unwrap_or(Format::RGBA8),
            RenderTarget::Depth(_) | RenderTarget::ShadowDepth(_) if has_stencil => Format::DEPTH32F_STENCIL8,
            RenderTarget::Depth(_) | RenderTarget::ShadowDepth(_) => Format::DEPTH_COMPONENT32F,
        };
        let initial_color = match self.get_buffer_clear_color(buffer) {
            ClearColor::Fixed(color) => color,
            ClearColor::Fog => [0.0, 0.0, 0.0, 1.0],
        };
        let keys = [PingPongSlot::Main, PingPongSlot::Alt].map(|slot| TextureKey::Buffer(buffer, slot));
        TextureDescriptor {
            has_mipmaps: keys.iter().any(|key| self.mipmapped_textures.contains(key)),
            location: config.size.map(|(_, location)| location),
            ..describe_2d_texture(format, self.get_buffer_size(buffer), InitialContent::Color(initial_color))
        }
    }

    pub(super) fn get_buffer_size(&self, buffer: RenderTarget) -> Size {
        if matches!(buffer, RenderTarget::ShadowDepth(_) | RenderTarget::ShadowColor(_)) {
            return Size::new_square(self.config.shadow.resolution);
        }
        let custom_size = self.config.buffers.get(&buffer).and_then(|config| config.size.as_ref());
        custom_size.map_or(Size::SCREEN, |(size, _)| *size)
    }

    /// Returns the color that the texture `key` is cleared to in each frame, or `None` if it is not cleared.
    pub(super) fn get_clear_color(&self, key: TextureKey) -> Option<ClearColor> {
        match key {
            // These are copies, which keep the previous frame's depth until they are overwritten.
            TextureKey::Buffer(RenderTarget::Depth(1..) | RenderTarget::ShadowDepth(1..), _) => None,
            TextureKey::Buffer(buffer, _) => {
                let is_cleared = self.config.buffers.get(&buffer).and_then(|config| config.is_cleared).unwrap_or(true);
                is_cleared.then(|| self.get_buffer_clear_color(buffer))
            }
            TextureKey::Image(name)
                if self.config.images.iter().any(|image| image.name == name && image.is_cleared) =>
            {
                Some(ClearColor::Fixed([0.0; 4]))
            }
            _ => None,
        }
    }

    fn get_buffer_clear_color(&self, buffer: RenderTarget) -> ClearColor {
        match (buffer, self.config.buffers.get(&buffer).and_then(|config| config.clear_color)) {
            (RenderTarget::Color(_) | RenderTarget::ShadowColor(_), Some(color)) => ClearColor::Fixed(color),
            (RenderTarget::Color(0), _) => ClearColor::Fog,
            (RenderTarget::Color(2..), _) => ClearColor::Fixed([0.0; 4]),
            _ => ClearColor::Fixed([1.0; 4]),
        }
    }
}

fn describe_2d_texture(format: Format, size: Size, content: InitialContent) -> TextureDescriptor {
    TextureDescriptor { target: TextureTarget::Texture2D, format, size, has_mipmaps: false, content, location: None }
}
