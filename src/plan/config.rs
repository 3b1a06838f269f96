//! The values of a pack's properties keys and const directives, with the loaders' defaults.

use std::collections::{BTreeMap, BTreeSet};

use glam::{UVec3, Vec2};
use ustr::Ustr;

use super::textures::{Size, StorageBufferDescriptor, TextureDescriptor};
use crate::base::diagnostic::Place;
use crate::expr::Definition;
use crate::gpu_types::{AlphaTest, BlendFactors, Format, Sampler, StencilState};
use crate::minecraft::{Loader, PackRenderSettings, ProgramGroup, RenderTarget, TerrainSettings};

#[derive(Default)]
pub struct Config {
    pub settings: PackRenderSettings,
    pub buffers: BTreeMap<RenderTarget, BufferConfig>,
    pub shadow: ShadowConfig,
    pub noise_resolution: Option<u32>,
    pub allows_frustum_culling: Option<bool>,
    /// Whether back faces are drawn, for solid, cutout and translucent terrain in that order.
    pub draws_back_faces: [bool; 3],
    pub rain_writes_depth: bool,
    pub beacon_writes_depth: bool,
    pub particle_order: Option<ParticleOrder>,
    pub has_separate_entity_draws: bool,
    pub skips_all_rendering: bool,
    /// Keyed by the name of a program or pass.
    pub program_keys: BTreeMap<String, ProgramKeys>,
    pub custom_textures: Vec<CustomTexture>,
    pub images: Vec<CustomImage>,
    /// Keyed by binding index.
    pub storage_buffers: BTreeMap<u8, StorageBufferDescriptor>,
    pub custom_uniforms: Vec<Definition>,
    /// The per-program directives of the program that is currently being read.
    pub program_directives: ProgramDirectives,
}

#[derive(Clone, Default)]
pub struct BufferConfig {
    pub format: Option<Format>,
    pub is_cleared: Option<bool>,
    pub clear_color: Option<[f32; 4]>,
    pub size: Option<(Size, Place)>,
    /// Whether filtering is nearest instead of linear. Set only for shadow buffers.
    pub is_nearest: bool,
    /// Whether mipmaps are generated after the shadow pass. Set only for shadow buffers.
    pub has_mipmaps: bool,
}

pub struct ShadowConfig {
    /// If `None`, the shadow pass runs if any program binds a shadow buffer.
    pub is_enabled: Option<bool>,
    pub resolution: u32,
    pub distance_multiplier: f32,
    pub entity_distance_multiplier: f32,
    pub voxel_distance: f32,
    pub culling: Option<ShadowCulling>,
    pub draws_terrain: bool,
    pub draws_translucent_terrain: bool,
    pub draws_entities: bool,
    pub draws_player: bool,
    pub draws_block_entities: bool,
}

impl Default for ShadowConfig {
    fn default() -> Self {
        Self {
            is_enabled: None,
            resolution: 1024,
            distance_multiplier: -1.0,
            entity_distance_multiplier: 1.0,
            voxel_distance: 0.0,
            culling: None,
            draws_terrain: true,
            draws_translucent_terrain: true,
            draws_entities: true,
            draws_player: false,
            draws_block_entities: true,
        }
    }
}

/// Whether the shadow pass culls terrain that cannot cast a shadow into the view frustum.
#[derive(Clone, Copy, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ShadowCulling {
    True,
    False,
    /// Culls only beyond `voxelDistance`.
    #[strum(to_string = "reversed", serialize = "safe_zone")]
    Reversed,
}

/// When particles are drawn, relative to the deferred passes.
#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum ParticleOrder {
    Before,
    Mixed,
    After,
}

#[derive(Clone, Default)]
pub struct ProgramKeys {
    pub alpha_test: Option<AlphaTest>,
    /// Keyed by buffer, or by `None` for all of the program's buffers. A value of `None` disables blending.
    pub blends: BTreeMap<Option<RenderTarget>, Option<BlendFactors>>,
    pub flips: BTreeMap<RenderTarget, bool>,
    pub viewport: Viewport,
    /// The binding index of a storage buffer, and the byte offset of the work group counts in it.
    pub indirect_dispatch: Option<(u8, u32)>,
    pub stencil: Option<StencilState>,
    pub back_stencil: Option<StencilState>,
    pub color_mask: Option<[bool; 4]>,
    pub depth_write: Option<bool>,
}

/// A viewport, in fractions of the render target's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub scale: f32,
    pub offset: Vec2,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { scale: 1.0, offset: Vec2::ZERO }
    }
}

#[derive(Clone, Default)]
pub struct ProgramDirectives {
    /// The buffer index for each output, or `None` for a discarded output, and the location of the directive.
    pub draw_buffers: Option<(Vec<Option<u8>>, Place)>,
    pub mipmapped_buffers: BTreeSet<RenderTarget>,
    pub work_groups: Option<UVec3>,
    pub work_groups_render: Option<Vec2>,
    pub instance_count: Option<u32>,
}

/// A texture that a properties key binds to a sampler.
pub struct CustomTexture {
    /// The properties key.
    pub key: Ustr,
    /// `None` if the texture applies to every stage.
    pub stage: Option<ProgramGroup>,
    pub sampler_name: String,
    pub source: TextureSource,
    pub location: Place,
}

pub enum TextureSource {
    /// A file in the shader pack, and its sampler state, which a `.mcmeta` file may override.
    File(TextureDescriptor, Sampler),
    /// A game texture, such as `minecraft:textures/atlas/blocks.png`.
    Game(String),
}

pub struct CustomImage {
    pub name: Ustr,
    pub sampler_name: String,
    pub texture: TextureDescriptor,
    pub is_cleared: bool,
}

impl Config {
    pub fn new(loader: Loader) -> Self {
        let terrain = TerrainSettings { loader, ..TerrainSettings::default() };
        Self { settings: PackRenderSettings { loader, terrain, ..PackRenderSettings::default() }, ..Self::default() }
    }

    pub fn is_iris(&self) -> bool {
        self.settings.loader == Loader::Iris
    }

    pub fn get_buffer_mut(&mut self, buffer: RenderTarget) -> &mut BufferConfig {
        self.buffers.entry(buffer).or_default()
    }

    pub fn get_program_keys_mut(&mut self, name: &str) -> &mut ProgramKeys {
        self.program_keys.entry(name.to_owned()).or_default()
    }

    pub fn get_program_keys(&self, name: &str) -> ProgramKeys {
        self.program_keys.get(name).cloned().unwrap_or_default()
    }
}
