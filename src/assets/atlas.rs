//! Stitches block textures into one atlas with mip levels and LabPBR maps: [`Atlas::stitch`].

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use glam::{UVec2, Vec2, Vec3, uvec2};
use rayon::prelude::*;

use super::material::Material;
use super::resources::{FrameBlend, SpriteAnimation, Texture};
use crate::base::diagnostic::{Error, Result};
use crate::base::image::{Image, MAX_IMAGE_DIMENSION};
use crate::minecraft::MaterialMap;

/// The index of the smallest mip level.
const MAX_MIP_LEVEL: u32 = 4;
/// The size of the game's atlas, which the calculations of shader packs are tuned for.
const MIN_ATLAS_SIZE: UVec2 = uvec2(1024, 512);
/// The minimum coverage, out of 255, at which a texel in a cutout sprite's mip level is opaque.
const CUTOUT_COVERAGE_THRESHOLD: u8 = 80;

type Pixel = [u8; 4];

pub struct Atlas {
    /// The atlas images at tick 0.
    pub material: Material,
    pub sprites: BTreeMap<String, Sprite>,
    pub animated_sprites: Vec<AnimatedSprite>,
}

/// One animated map of one sprite.
pub struct AnimatedSprite {
    pub map: MaterialMap,
    pub animation: SpriteAnimation,
    tile: Tile,
    /// The mip chain of each frame, which is built on first use.
    mip_chains: Vec<OnceLock<Vec<Image>>>,
}

impl AnimatedSprite {
    /// Returns each mip level of the sprite for `blend`, with its origin in that level of the atlas.
    pub fn iter_mip_levels(&self, blend: FrameBlend) -> impl Iterator<Item = (UVec2, Image)> {
        let FrameBlend { frame_index, next_frame_index, next_weight } = blend;
        // Alpha is never interpolated, nor are the specular channels whose value ranges encode different properties.
        let channel_count = if self.map == MaterialMap::Specular { 1 } else { 3 };
        let level_pairs = self.get_mip_chain(frame_index).iter().zip(self.get_mip_chain(next_frame_index));
        (0u32..).zip(level_pairs).map(move |(level, (current_image, next_image))| {
            let mut image = current_image.clone();
            for (pixel, next_pixel) in image.pixels.iter_mut().zip(&next_image.pixels) {
                for (value, next_value) in pixel.iter_mut().zip(next_pixel).take(channel_count) {
                    let difference = i32::from(*next_value) - i32::from(*value);
                    *value = (i32::from(*value) + difference * i32::from(next_weight) / 256) as u8;
                }
            }
            (self.tile.origin >> level, image)
        })
    }

    fn get_mip_chain(&self, frame_index: usize) -> &[Image] {
        self.mip_chains[frame_index]
            .get_or_init(|| self.map.build_mip_chain(&self.animation.frames[frame_index], self.tile))
    }
}

/// A texture's rectangle in the atlas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub min: Vec2,
    pub max: Vec2,
}

impl Sprite {
    /// Converts `uv`, from 0 to 1 within the sprite, to atlas coordinates.
    pub fn to_atlas_uv(&self, uv: Vec2) -> Vec2 {
        self.min + (self.max - self.min) * uv
    }

    /// Converts a quad's `uvs` to atlas coordinates, with a small inset so that rounding never samples another sprite.
    pub fn to_inset_atlas_uvs(&self, uvs: [Vec2; 4]) -> [Vec2; 4] {
        let center = uvs.iter().sum::<Vec2>() / 4.0;
        uvs.map(|uv| self.to_atlas_uv(uv.lerp(center, 1.0 / 512.0)))
    }
}

/// The square that one texture occupies in the atlas. `side_length` is a power of two and `origin` is aligned to it, so
/// that no mip level mixes two textures.
#[derive(Clone, Copy)]
struct Tile {
    texture_size: UVec2,
    side_length: u32,
    origin: UVec2,
}

impl Atlas {
    pub fn stitch(textures: BTreeMap<String, Texture>) -> Result<Self> {
        let tiles = textures.into_iter().map(|(id, Texture { albedo, normals, specular, .. })| {
            let first_frame = albedo.get_first_frame();
            let texture_size = uvec2(first_frame.width, first_frame.height);
            let side_length = texture_size.max_element().next_power_of_two().max(1 << MAX_MIP_LEVEL);
            (Tile { texture_size, side_length, origin: UVec2::ZERO }, id, [Some(albedo), normals, specular])
        });
        let mut tiles: Vec<_> = tiles.collect();

        // Squares in descending order of size fill a Z-order curve without gaps.
        tiles.sort_by_key(|(tile, ..)| Reverse(tile.side_length));
        let mut area = 0u64;
        for (tile, ..) in &mut tiles {
            tile.origin = uvec2(extract_even_bits(area), extract_even_bits(area >> 1));
            area += u64::from(tile.side_length).pow(2);
        }
        if area > u64::from(MAX_IMAGE_DIMENSION).pow(2) {
            let message = format!(
                "the block textures exceed the atlas size limit of {MAX_IMAGE_DIMENSION}×{MAX_IMAGE_DIMENSION} pixels"
            );
            return Err(Error::input(message));
        }
        let area_log2 = area.next_power_of_two().ilog2();
        let atlas_size = MIN_ATLAS_SIZE.max(uvec2(1 << area_log2.div_ceil(2), 1 << (area_log2 / 2)));

        let mut animated_sprites = Vec::new();
        let [albedo, normals, specular] =
            [MaterialMap::Albedo, MaterialMap::Normals, MaterialMap::Specular].map(|map| {
                let animations =
                    tiles.iter_mut().filter_map(|(tile, _, maps)| Some((*tile, maps[map as usize].take()?)));
                let animations: Vec<_> = animations.collect();
                let levels = map.stitch_levels(&animations, atlas_size);
                for (tile, animation) in animations {
                    if animation.is_animated() {
                        let mip_chains = vec![OnceLock::new(); animation.frames.len()];
                        animated_sprites.push(AnimatedSprite { map, animation, tile, mip_chains });
                    }
                }
                levels
            });
        let sprites = tiles.into_iter().map(|(tile, id, _)| {
            let corners = [tile.origin, tile.origin + tile.texture_size];
            let [min, max] = corners.map(|texel| texel.as_vec2() / atlas_size.as_vec2());
            (id, Sprite { min, max })
        });
        let material =
            Material { albedo, normals, specular, is_linear: false, is_clamped: false, warnings: Vec::new() };
        Ok(Self { material, sprites: sprites.collect(), animated_sprites })
    }
}

/// Decodes the x coordinate of `morton_code`.
fn extract_even_bits(morton_code: u64) -> u32 {
    (0..32).fold(0, |bits, index| bits | (morton_code >> (2 * index) & 1) << index) as u32
}

impl MaterialMap {
    /// Builds each mip level of this map's atlas from the first frame of each of `animations`.
    fn stitch_levels(self, animations: &[(Tile, SpriteAnimation)], atlas_size: UVec2) -> Vec<Image> {
        let mip_chains: Vec<_> = animations
            .par_iter()
            .map(|(tile, animation)| (tile.origin, self.build_mip_chain(animation.get_first_frame(), *tile)))
            .collect();
        let levels = (0..=MAX_MIP_LEVEL).map(|level| {
            let UVec2 { x: width, y: height } = atlas_size >> level;
            let mut pixels = vec![self.get_neutral_texel(); (width * height) as usize];
            for (origin, mip_chain) in &mip_chains {
                let origin = *origin >> level;
                let tile_image = &mip_chain[level as usize];
                for (row, y) in tile_image.pixels.chunks(tile_image.width as usize).zip(origin.y..) {
                    pixels[(y * width + origin.x) as usize..][..row.len()].copy_from_slice(row);
                }
            }
            Image { width, height, pixels }
        });
        levels.collect()
    }

    fn build_mip_chain(self, source: &Image, tile: Tile) -> Vec<Image> {
        // Level 0 is `source` scaled to the albedo's size, with its edge texels repeated to fill the tile.
        let mut mip_chain = vec![Image::from_fn(tile.side_length, tile.side_length, |x, y| {
            let texel = uvec2(x, y).min(tile.texture_size - 1) * uvec2(source.width, source.height) / tile.texture_size;
            source.pixel(texel.x, texel.y)
        })];
        for level in 0..MAX_MIP_LEVEL as usize {
            let previous_level = &mip_chain[level];
            mip_chain.push(Image::from_fn(previous_level.width / 2, previous_level.height / 2, |x, y| {
                let offsets = [(0, 0), (1, 0), (0, 1), (1, 1)];
                self.downsample_pixels(offsets.map(|(dx, dy)| previous_level.pixel(2 * x + dx, 2 * y + dy)))
            }));
        }
        if matches!(self, Self::Albedo) && source.pixels.iter().all(|pixel| matches!(pixel[3], 0 | 255)) {
            for level in &mut mip_chain {
                for pixel in &mut level.pixels {
                    pixel[3] = if pixel[3] >= CUTOUT_COVERAGE_THRESHOLD { 255 } else { 0 };
                }
            }
        }
        mip_chain
    }

    /// Averages a 2×2 block of `pixels` into one texel of the next mip level.
    fn downsample_pixels(self, pixels: [Pixel; 4]) -> Pixel {
        if pixels[1..] == pixels[..3] {
            return pixels[0];
        }
        let mut average = std::array::from_fn(|channel| {
            let values = pixels.map(|pixel| pixel[channel]);
            if self != Self::Specular || channel == 0 {
                return ((values.map(u32::from).iter().sum::<u32>() + 2) / 4) as u8;
            }
            // LabPBR encodes different properties in value ranges of one channel. Only the values in the most frequent
            // range are averaged.
            let get_range_id = |value: u8| match channel {
                1 => value.max(229),
                2 => u8::from(value > 64),
                _ => u8::from(value == 255),
            };
            let iter_same_range = |reference: u8| {
                values.into_iter().filter(move |&value| get_range_id(value) == get_range_id(reference)).map(u32::from)
            };
            let reference =
                values.into_iter().min_by_key(|&value| Reverse(iter_same_range(value).count())).unwrap_or_default();
            let value_count = iter_same_range(reference).count() as u32;
            ((iter_same_range(reference).sum::<u32>() + value_count / 2) / value_count) as u8
        });
        if matches!(self, Self::Albedo) && average[3] > 0 {
            average[..3].copy_from_slice(&compute_mean_color(pixels));
        }
        average
    }
}

/// Returns the alpha-weighted mean color of `pixels`, computed in linear space.
fn compute_mean_color(pixels: [Pixel; 4]) -> [u8; 3] {
    const GAMMA: f32 = 2.2;
    static TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|value| (value as f32).powf(GAMMA)));
    let weighted_colors =
        pixels.map(|[r, g, b, a]| Vec3::from([r, g, b].map(|value| TO_LINEAR[usize::from(value)])) * f32::from(a));
    let total_weight: f32 = pixels.iter().map(|pixel| f32::from(pixel[3])).sum();
    (weighted_colors.iter().sum::<Vec3>() / total_weight).powf(1.0 / GAMMA).round().to_array().map(|value| value as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_texture(width: u32, height: u32, get_pixel: impl FnMut(u32, u32) -> Pixel) -> Texture {
        Texture::from_albedo(Image::from_fn(width, height, get_pixel))
    }

    #[test]
    fn sprites_of_mixed_sizes_do_not_bleed_in_any_mip_level() {
        let sizes = [(16, 16), (512, 512), (5, 3), (48, 32), (512, 512), (16, 16)];
        let textures = sizes
            .iter()
            .zip(1u8..)
            .map(|(&(width, height), id)| (id.to_string(), create_texture(width, height, |_, _| [id * 40, 0, 0, 255])));
        let atlas = Atlas::stitch(textures.collect()).unwrap();
        let level_sizes: Vec<_> = atlas.material.albedo.iter().map(|level| (level.width, level.height)).collect();
        assert_eq!(level_sizes, [(1024, 1024), (512, 512), (256, 256), (128, 128), (64, 64)]);
        assert_eq!((atlas.sprites["4"].max - atlas.sprites["4"].min) * 1024.0, Vec2::new(48.0, 32.0));
        for (sprite, id) in atlas.sprites.values().zip(1u8..) {
            for (level, uv) in atlas.material.albedo.iter().flat_map(|level| [(level, 0.001), (level, 0.999)]) {
                let texel = (sprite.to_atlas_uv(Vec2::splat(uv)) * level.width as f32).as_uvec2();
                assert_eq!(level.pixel(texel.x, texel.y), [id * 40, 0, 0, 255]);
            }
        }
    }

    #[test]
    fn transparent_texels_do_not_darken_cutout_mip_levels() {
        let stripes = create_texture(16, 16, |x, _| if x % 2 == 0 { [200, 100, 50, 255] } else { [0; 4] });
        let material = Atlas::stitch([("a".to_owned(), stripes)].into()).unwrap().material;
        assert_eq!(material.albedo[4].pixel(0, 0), [200, 100, 50, 255]);
        assert_eq!(material.normals[4].pixel(0, 0), [127, 127, 255, 255]);
    }

    #[test]
    fn downsampling_respects_the_encoding_of_each_map() {
        // A linear value of 0.5 is encoded as 255 × 0.5^(1/2.2).
        let albedo_pixels = [[255; 4], [255; 4], [0, 0, 0, 255], [0, 0, 0, 255]];
        assert_eq!(MaterialMap::Albedo.downsample_pixels(albedo_pixels), [186, 186, 186, 255]);
        let specular_pixels = [[0, 231, 200, 100], [100, 10, 10, 255], [100, 20, 20, 255], [200, 30, 30, 255]];
        assert_eq!(MaterialMap::Specular.downsample_pixels(specular_pixels), [100, 20, 20, 255]);
    }
}
