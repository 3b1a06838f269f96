//! The textures, images and storage buffers that a pack declares in `shaders.properties`.

use serde::Deserialize;

use super::config::{Config, CustomImage, CustomTexture, TextureSource};
use super::rule::{ApplyResult, RuleInput};
use super::textures::{Extent, InitialContent, Size, StorageBufferDescriptor, TextureDescriptor};
use super::value::{Literal, ValueError, parse_array, parse_color_format, parse_enum};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::vfs::{CaseMatcher, FileError, FileTree};
use crate::glsl::ROOT;
use crate::gpu_types::{Format, PixelLayout, Sampler, TextureTarget};
use crate::minecraft::{Feature, ProgramGroup};
use crate::pack::Pack;

/// Adds the texture that `input` declares, for `sampler_name` in `stage`, or in every stage if that is `None`.
pub fn add_custom_texture(
    config: &mut Config,
    input: &RuleInput<'_>,
    stage: Option<ProgramGroup>,
    sampler_name: &str,
) -> ApplyResult {
    let location = (input.get_location)();
    let describe_texture = |target, format, size, content| TextureDescriptor {
        target,
        format,
        size,
        has_mipmaps: false,
        content,
        location: Some(location.clone()),
    };
    let tokens = input.split_tokens();
    let target_index = tokens.iter().position(|token| token.parse::<TextureTarget>().is_ok());
    let source = match target_index.map(|index| tokens.split_at(index)) {
        Some((path_tokens, [target, format, sizes @ .., channels, component])) => {
            let layout = PixelLayout { channels: parse_enum(channels)?, component: parse_enum(component)? };
            let target = parse_enum(target)?;
            let (implied_target, size) = parse_pixel_size(sizes)?;
            if target != implied_target
                && (target, implied_target) != (TextureTarget::Rectangle, TextureTarget::Texture2D)
            {
                return Err(ValueError::TargetMismatch { target, dimension_count: sizes.len() });
            }
            let content = InitialContent::Raw(to_pack_path(&path_tokens.join(" ")), layout);
            TextureSource::File(
                describe_texture(target, parse_color_format(format)?, size, content),
                Sampler { linear: true, ..Sampler::default() },
            )
        }
        Some(_) => {
            return Err(ValueError::from_mismatch(
                "a raw texture with a format, sizes and a pixel layout",
                input.value,
            ));
        }
        None if input.value.contains(':') => TextureSource::Game(input.value.to_owned()),
        None => {
            let content = InitialContent::Png(to_pack_path(input.value));
            let texture = describe_texture(TextureTarget::Texture2D, Format::RGBA8, Size::new_square(1), content);
            TextureSource::File(texture, Sampler { repeat: true, ..Sampler::default() })
        }
    };
    let sampler_name = sampler_name.to_owned();
    config.custom_textures.push(CustomTexture { key: input.name.into(), stage, sampler_name, source, location });
    Ok(())
}

pub fn add_image(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    const MAX_IMAGE_COUNT: usize = 16;
    if config.images.len() == MAX_IMAGE_COUNT {
        return Err(ValueError::TooManyImages(MAX_IMAGE_COUNT));
    }
    let [sampler_name, _, format, _, is_cleared, is_relative, sizes @ ..] = &input.split_tokens()[..] else {
        return Err(ValueError::from_mismatch("6 values and 1 to 3 sizes", input.value));
    };
    let (target, size) = if bool::parse_token(is_relative)? {
        (TextureTarget::Texture2D, parse_relative_size(sizes)?)
    } else {
        parse_pixel_size(sizes)?
    };
    let texture = TextureDescriptor {
        target,
        format: parse_color_format(format)?,
        size,
        has_mipmaps: false,
        content: InitialContent::Color([0.0; 4]),
        location: Some((input.get_location)()),
    };
    config.images.push(CustomImage {
        name: input.captures[0].into(),
        sampler_name: (*sampler_name).to_owned(),
        texture,
        is_cleared: bool::parse_token(is_cleared)?,
    });
    Ok(())
}

pub fn add_storage_buffer(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    const MAX_BINDING: usize = 8;
    let binding = u8::parse_token(input.captures[0])?;
    if usize::from(binding) > MAX_BINDING {
        return Err(ValueError::ExceedsLimit { quantity: "binding index", actual: binding.into(), limit: MAX_BINDING });
    }
    let (size_token, dimensions, data_path) = match input.split_tokens()[..] {
        [size_token] | [size_token, "false", ..] => (size_token, Size::new_square(1), None),
        [size_token, "true", ref sizes @ ..] => (size_token, parse_relative_size(sizes)?, None),
        [size_token, path] => (size_token, Size::new_square(1), Some(to_pack_path(path))),
        _ => return Err(ValueError::from_mismatch("a size, and optionally a file or a relative size", input.value)),
    };
    // A size below 1 disables the buffer.
    let element_size = if size_token.starts_with('-') { 0 } else { u64::parse_token(size_token)? };
    if element_size > 0 {
        let buffer = StorageBufferDescriptor {
            element_size,
            dimensions,
            initial_data_path: data_path,
            location: (input.get_location)(),
        };
        config.storage_buffers.insert(binding, buffer);
    }
    Ok(())
}

/// Parses 1 to 3 sizes in pixels, and returns the texture target with that number of dimensions.
fn parse_pixel_size(tokens: &[&str]) -> Result<(TextureTarget, Size), ValueError> {
    let (target, padded_tokens) = match *tokens {
        [width] => (TextureTarget::Texture1D, [width, "1", "1"]),
        [width, height] => (TextureTarget::Texture2D, [width, height, "1"]),
        [width, height, depth] => (TextureTarget::Texture3D, [width, height, depth]),
        _ => return Err(ValueError::WrongSizeCount(tokens.len())),
    };
    Ok((target, Size(parse_array(&padded_tokens, u32::parse_token)?.map(Extent::Pixels))))
}

fn parse_relative_size(tokens: &[&str]) -> Result<Size, ValueError> {
    let [width, height] = parse_array(tokens, f32::parse_token)?.map(Extent::Relative);
    Ok(Size::new_2d(width, height))
}

/// Converts `path`, which is relative to `shaders`, to a path relative to the root of the pack.
fn to_pack_path(path: &str) -> String {
    format!("{ROOT}/{}", path.trim_start_matches('/'))
}

/// Validates the resources in `config` against the files and feature flags of `pack`. As in Iris, a texture whose file
/// is missing is removed with a warning.
pub fn validate_resources(config: &mut Config, pack: &Pack, diagnostics: &mut Vec<Diagnostic>) {
    const MAX_TEXTURE_COUNT: usize = 256;
    let texture_locations = config.custom_textures.iter().map(|texture| &texture.location);
    let image_locations = config.images.iter().filter_map(|image| image.texture.location.as_ref());
    if let Some(location) = texture_locations.chain(image_locations).nth(MAX_TEXTURE_COUNT) {
        let error = Code::Limit.error(format!("the pack exceeds the limit of {MAX_TEXTURE_COUNT} textures and images"));
        diagnostics.push(error.with_location(location.clone()));
        config.custom_textures.clear();
        config.images.clear();
    }
    config.custom_textures.retain_mut(|texture| {
        let TextureSource::File(descriptor, sampler) = &mut texture.source else { return true };
        let Err(diagnostic) = validate_texture(&pack.files, descriptor, sampler) else { return true };
        diagnostics.push(diagnostic.with_location(texture.location.clone()));
        false
    });
    for buffer in config.storage_buffers.values() {
        if let Some(path) = &buffer.initial_data_path
            && let Err(cause) = pack.files.get_file_size(path)
        {
            let cause = CaseMatcher::for_pack(&pack.files).refine_error(path, cause);
            let error = Code::UnreadableFile.error(format!("cannot read `{path}`: {cause}"));
            diagnostics.push(error.with_location(buffer.location.clone()));
        }
    }
    let image_location = config.images.first().and_then(|image| image.texture.location.clone());
    let storage_location = config.storage_buffers.values().next().map(|buffer| buffer.location.clone());
    for (feature, first_use) in [(Feature::CustomImages, image_location), (Feature::Ssbo, storage_location)] {
        if let Some(location) = first_use
            && !pack.features.contains(&feature)
        {
            let error =
                Code::UnlistedFeature.error(format!("this key needs the feature `{feature}`")).with_location(location);
            diagnostics.push(error.with_help("list it in `iris.features.required` or `iris.features.optional`"));
        }
    }
}

/// Checks that the file of `texture` exists and is large enough, and applies its `.mcmeta` file to `sampler`.
fn validate_texture(
    files: &FileTree,
    texture: &TextureDescriptor,
    sampler: &mut Sampler,
) -> Result<(), Box<Diagnostic>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct TextureMetadata {
        texture: Sampling,
    }
    #[derive(Default, Deserialize)]
    struct Sampling {
        blur: Option<bool>,
        clamp: Option<bool>,
    }

    let (InitialContent::Png(path) | InitialContent::Raw(path, _)) = &texture.content else { return Ok(()) };
    let file_size = files.get_file_size(path).map_err(|cause| {
        let message =
            format!("cannot read `{path}`: {}", CaseMatcher::for_pack(files).refine_error(path, cause.clone()));
        if cause == FileError::Missing {
            Code::MissingTexture.warning(message)
        } else {
            Code::UnreadableFile.error(message)
        }
    })?;
    if let InitialContent::Raw(_, layout) = texture.content {
        let required_size =
            super::compute_total_size(layout.get_pixel_size(), texture.size.to_pixels(glam::UVec2::ONE));
        if file_size < required_size {
            let message = format!("`{path}` has {file_size} bytes, but this texture needs {required_size}");
            return Err(Code::UnreadableFile.error(message).into());
        }
    }
    let json = files.read_text(&format!("{path}.mcmeta")).unwrap_or_default();
    let Sampling { blur, clamp } = serde_json::from_str::<TextureMetadata>(&json).unwrap_or_default().texture;
    sampler.linear = blur.unwrap_or(sampler.linear) && !texture.format.is_integer();
    sampler.repeat = clamp.map_or(sampler.repeat, |clamp| !clamp) && texture.target != TextureTarget::Rectangle;
    Ok(())
}
