//! Resolves each sampler and image name to a binding, at the current point in the frame.

use super::builder::PlanBuilder;
use super::config::{CustomTexture, TextureSource};
use super::pass::{Binding, BoundProgram};
use super::textures::{InitialContent, PingPongSlot, TextureKey};
use crate::glsl::{Uniform, get_loader_name};
use crate::gpu_types::{MipmapFilter, Sampler, TextureTarget};
use crate::minecraft::samplers::{self, Resource};
use crate::minecraft::{MaterialMap, ProgramGroup, RenderTarget, TextureId, split_id};

/// Identifies a sampler independently of which alias a program uses.
#[derive(PartialEq)]
enum SamplerId<'a> {
    Buffer(RenderTarget),
    MaterialMap(MaterialMap),
    Lightmap,
    Noise,
    DistantHorizonsDepth(&'a str),
    /// A name that the loaders do not define.
    Custom(&'a str),
}

impl PlanBuilder<'_> {
    /// Resolves the samplers and images of the program at `program_index`, for a pass of `group`.
    pub(super) fn bind_program(&self, program_index: usize, group: ProgramGroup) -> BoundProgram {
        let uniforms = &self.programs[program_index].translation.uniforms;
        let bind_uniform = |uniform: &Uniform| {
            let uniform_names = uniforms.iter().map(|uniform| uniform.name.as_str());
            let name = samplers::resolve_alias(get_loader_name(&uniform.name), uniform_names);
            let target = TextureTarget::from_glsl_type(&uniform.ty);
            let matches_target = |key: &TextureKey| self.describe_texture(*key).map(|texture| texture.target) == target;
            let binding = if uniform.ty.contains("image") {
                Binding::Image(self.resolve_image(name).filter(matches_target))
            } else if uniform.ty.contains("sampler") {
                match self.resolve_sampler(name, &uniform.ty, group) {
                    Binding::Texture(key, _) if !matches_target(&key) => Binding::Unbound,
                    Binding::Material(..) | Binding::Lightmap if target != Some(TextureTarget::Texture2D) => {
                        Binding::Unbound
                    }
                    binding => binding,
                }
            } else {
                return None;
            };
            Some((uniform.name, binding))
        };
        BoundProgram { program_index, bindings: uniforms.iter().filter_map(bind_uniform).collect() }
    }

    fn resolve_image(&self, name: &str) -> Option<TextureKey> {
        if let Some(image) = self.config.images.iter().find(|image| image.name == name) {
            return Some(TextureKey::Image(image.name));
        }
        let Some(Resource::Image(buffer)) = samplers::find_image(name) else { return None };
        Some(self.flips.get_current_texture(buffer))
    }

    fn resolve_sampler(&self, name: &str, sampler_type: &str, group: ProgramGroup) -> Binding {
        let is_geometry = group.draws_geometry();
        if let Some(image) = self.config.images.iter().find(|image| image.sampler_name == name) {
            let sampler = Sampler { linear: !image.texture.format.is_integer(), ..Sampler::default() };
            return Binding::Texture(TextureKey::Image(image.name), sampler);
        }
        let sampler_id = identify_sampler(name, is_geometry);
        if let Some(binding) = self.bind_custom_texture(&sampler_id, sampler_type, group) {
            return binding;
        }
        match sampler_id {
            SamplerId::Buffer(RenderTarget::Color(0..4)) if is_geometry => Binding::Material(None, MaterialMap::Albedo),
            SamplerId::Buffer(buffer) => self.bind_buffer(buffer, sampler_type.ends_with("Shadow")),
            SamplerId::MaterialMap(map) => Binding::Material(None, map),
            SamplerId::Lightmap => Binding::Lightmap,
            SamplerId::Noise => {
                Binding::Texture(TextureKey::Noise, Sampler { linear: true, repeat: true, ..Sampler::default() })
            }
            SamplerId::DistantHorizonsDepth(_) if self.config.is_iris() => Binding::Unbound,
            // The loader does not set this sampler, so it reads texture unit 0.
            SamplerId::DistantHorizonsDepth(_) | SamplerId::Custom(_) => {
                self.resolve_sampler(samplers::get_default_sampler(is_geometry), sampler_type, group)
            }
        }
    }

    fn bind_buffer(&self, buffer: RenderTarget, is_shadow_sampler: bool) -> Binding {
        let key = self.flips.get_current_texture(buffer);
        let config = self.config.buffers.get(&buffer).cloned().unwrap_or_default();
        let is_integer = config.format.is_some_and(|format| format.is_integer());
        // Iris sets the filter of a shadowcolor's main texture only.
        let is_nearest =
            config.is_nearest && !(self.config.is_iris() && key == TextureKey::Buffer(buffer, PingPongSlot::Alt));
        let is_linear = !(is_integer || is_nearest || matches!(buffer, RenderTarget::Depth(_)));
        let mipmap_filter = match (self.mipmapped_textures.contains(&key), is_linear) {
            (false, _) => MipmapFilter::Disabled,
            (true, false) => MipmapFilter::Nearest,
            (true, true) => MipmapFilter::Linear,
        };
        let compares_depth =
            is_shadow_sampler && matches!(buffer, RenderTarget::Depth(_) | RenderTarget::ShadowDepth(_));
        let sampler = Sampler { linear: is_linear, mipmap_filter, repeat: false, compare: compares_depth };
        Binding::Texture(key, sampler)
    }

    /// Binds the pack's custom texture for `sampler_id`, if there is one. A raw texture applies only if its target
    /// matches `sampler_type`. Any other texture stops applying once a pass of the same stage has flipped the buffer
    /// that it replaces.
    fn bind_custom_texture(
        &self,
        sampler_id: &SamplerId<'_>,
        sampler_type: &str,
        group: ProgramGroup,
    ) -> Option<Binding> {
        let is_flipped = matches!(sampler_id, SamplerId::Buffer(buffer) if self.flipped_in_stage.contains(buffer));
        let candidates = self.config.custom_textures.iter().filter(|texture| {
            texture.stage.is_none_or(|stage| get_texture_stage(stage) == get_texture_stage(group))
                && identify_sampler(&texture.sampler_name, group.draws_geometry()) == *sampler_id
        });
        let raw_texture = candidates.clone().rfind(|texture| {
            get_raw_target(texture).is_some_and(|target| Some(target) == TextureTarget::from_glsl_type(sampler_type))
        });
        let other_texture = candidates
            .filter(|texture| get_raw_target(texture).is_none() && !is_flipped)
            .max_by_key(|texture| texture.stage.is_some());
        let texture = raw_texture.or(other_texture)?;
        Some(match &texture.source {
            TextureSource::File(_, sampler) => Binding::Texture(TextureKey::File(texture.key), *sampler),
            TextureSource::Game(path) => bind_game_texture(path),
        })
    }
}

/// Returns the texture target of `texture` if it is loaded from a raw file.
fn get_raw_target(texture: &CustomTexture) -> Option<TextureTarget> {
    match &texture.source {
        TextureSource::File(descriptor, _) if matches!(descriptor.content, InitialContent::Raw(..)) => {
            Some(descriptor.target)
        }
        _ => None,
    }
}

fn identify_sampler(name: &str, is_geometry: bool) -> SamplerId<'_> {
    match samplers::find_sampler(name, is_geometry) {
        Some(Resource::Buffer(buffer)) => SamplerId::Buffer(buffer),
        Some(Resource::ShadowAlias(index) | Resource::HardwareShadow(index)) => {
            SamplerId::Buffer(RenderTarget::ShadowDepth(index))
        }
        Some(Resource::MaterialMap(map)) => SamplerId::MaterialMap(map),
        Some(Resource::Lightmap) => SamplerId::Lightmap,
        Some(Resource::Noise) => SamplerId::Noise,
        Some(Resource::DistantHorizonsDepth) => SamplerId::DistantHorizonsDepth(name),
        Some(Resource::Image(_)) | None => SamplerId::Custom(name),
    }
}

/// Returns the `<stage>` of `texture.<stage>.<sampler>` that `group` belongs to.
fn get_texture_stage(group: ProgramGroup) -> ProgramGroup {
    match group {
        ProgramGroup::Shadow => ProgramGroup::Gbuffers,
        ProgramGroup::Final => ProgramGroup::Composite,
        _ => group,
    }
}

/// Binds the game texture at `resource_path`, such as `minecraft:textures/atlas/blocks_n.png`.
fn bind_game_texture(resource_path: &str) -> Binding {
    let (namespace, path) = split_id(resource_path);
    if path.starts_with("dynamic/light") {
        return Binding::Lightmap;
    }
    let stem = path.trim_start_matches("textures/").trim_end_matches(".png");
    let (stem, map) = match (stem.strip_suffix("_n"), stem.strip_suffix("_s")) {
        (Some(stem), _) => (stem, MaterialMap::Normals),
        (_, Some(stem)) => (stem, MaterialMap::Specular),
        _ => (stem, MaterialMap::Albedo),
    };
    let id = if stem == "atlas/blocks" {
        TextureId::BlockAtlas
    } else {
        TextureId::Resource(format!("{namespace}:{stem}").into())
    };
    Binding::Material(Some(id), map)
}
