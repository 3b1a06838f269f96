//! Uploads and caches the world's textures: [`MaterialCache`].

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use glam::UVec3;
use itertools::Itertools;
use parking_lot::Mutex;

use super::error::to_pack_error;
use crate::assets;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::image::Image;
use crate::gl::{self, CurrentContext};
use crate::gpu_types::{Format, MipmapFilter, PixelLayout, Sampler, TextureTarget};
use crate::minecraft::{MaterialMap, TextureId};
use crate::pack::is_lab_pbr;
use crate::scene::World;

/// Each material is uploaded on first use. A clone shares the materials that have been uploaded so far.
#[derive(Clone, Default)]
pub struct MaterialCache(HashMap<TextureId, Arc<Material>>);

pub struct Material {
    /// Indexed by [`MaterialMap`].
    textures: [gl::Texture; 3],
    sampler: Sampler,
    specular_sampler: Sampler,
    /// The game tick whose animation frames are in `textures`.
    animation_tick: Mutex<u64>,
    warnings: Vec<Diagnostic>,
    /// False for the white fallback of a missing texture.
    exists: bool,
}

impl Material {
    pub fn get_texture(&self, map: MaterialMap) -> &gl::Texture {
        &self.textures[map as usize]
    }

    pub fn get_sampler(&self, map: MaterialMap) -> Sampler {
        if map == MaterialMap::Specular { self.specular_sampler } else { self.sampler }
    }
}

impl MaterialCache {
    /// Uploads the material `texture_id` unless it is cached. Returns false if `world` has no such texture, so that
    /// the material is a white fallback.
    pub fn load_material(
        &mut self,
        context: &CurrentContext<'_>,
        world: &World,
        texture_id: &TextureId,
    ) -> Result<bool> {
        if let Some(material) = self.0.get(texture_id) {
            return Ok(material.exists);
        }
        let source = world.load_material(texture_id)?;
        let exists = source.is_some();
        let source = source.unwrap_or_else(|| Cow::Owned(assets::Material::from_albedo(create_solid_image([255; 4]))));
        let label = format!("{texture_id:?}");
        let upload_map = |levels: &[Image], map: MaterialMap| match levels {
            [] => upload_mip_chain(context, &label, &[create_solid_image(map.get_neutral_texel())]),
            levels => upload_mip_chain(context, &label, levels),
        };
        let textures = [
            upload_map(&source.albedo, MaterialMap::Albedo)?,
            upload_map(&source.normals, MaterialMap::Normals)?,
            upload_map(&source.specular, MaterialMap::Specular)?,
        ];
        let sampler = Sampler {
            linear: source.is_linear,
            mipmap_filter: MipmapFilter::Linear,
            repeat: !source.is_clamped,
            compare: false,
        };
        // LabPBR packs unrelated quantities into ranges of one channel, so the loaders never interpolate specular maps.
        let specular_sampler = match world.scene().read_texture_format()? {
            Some(format) if is_lab_pbr(&format) => {
                Sampler { linear: false, mipmap_filter: MipmapFilter::Nearest, ..sampler }
            }
            _ => sampler,
        };
        let warnings = source.warnings.clone();
        let material =
            Material { textures, sampler, specular_sampler, animation_tick: Mutex::new(0), warnings, exists };
        self.0.insert(texture_id.clone(), Arc::new(material));
        Ok(exists)
    }

    /// Appends the warnings of the loaded textures that `warnings` does not contain yet.
    pub fn append_warnings(&self, warnings: &mut Vec<Diagnostic>) {
        let all_warnings = self.0.values().flat_map(|material| &material.warnings);
        for warning in all_warnings.sorted_by_key(|warning| (&warning.place, &warning.message)) {
            if !warnings.contains(warning) {
                warnings.push(warning.clone());
            }
        }
    }

    /// Updates the block atlas to the animation frames at `tick`, and uploads only the sprites that change.
    pub fn animate_atlas(&self, context: &CurrentContext<'_>, world: &World, tick: u64) {
        let Some(atlas) = self.get_material(&TextureId::BlockAtlas) else { return };
        let previous_tick = std::mem::replace(&mut *atlas.animation_tick.lock(), tick);
        for sprite in world.get_animated_sprites() {
            let frame_blend = sprite.animation.get_frame_blend(tick);
            if frame_blend == sprite.animation.get_frame_blend(previous_tick) {
                continue;
            }
            for (level, (origin, image)) in (0..).zip(sprite.iter_mip_levels(frame_blend)) {
                context.write_texture_region(atlas.get_texture(sprite.map), level, origin, &image);
            }
        }
    }

    pub fn get_material(&self, texture_id: &TextureId) -> Option<&Material> {
        self.0.get(texture_id).map(Arc::as_ref)
    }
}

/// Creates an RGBA8 texture from the mip chain `levels`, which has the largest level first.
pub fn upload_mip_chain(context: &CurrentContext<'_>, label: &str, levels: &[Image]) -> Result<gl::Texture> {
    let size = UVec3::new(levels[0].width, levels[0].height, 1);
    let texture = context
        .create_texture(label, TextureTarget::Texture2D, Format::RGBA8, size, levels.len() as u32)
        .map_err(to_pack_error(label))?;
    for (level, image) in (0..texture.level_count).zip(levels) {
        context
            .write_texture_level(&texture, level, PixelLayout::RGBA8, image.pixels.as_flattened())
            .map_err(to_pack_error(label))?;
    }
    Ok(texture)
}

/// Returns a 1×1 image of `color`.
fn create_solid_image(color: [u8; 4]) -> Image {
    Image::from_fn(1, 1, |_, _| color)
}
