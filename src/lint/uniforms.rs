//! Lints for uniforms, samplers and images that are never set, or that are declared with the wrong type.

use itertools::Itertools;

use super::ProgramContext;
use super::glsl::DeclaredUniform;
use crate::base::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK};
use crate::glsl::get_loader_name;
use crate::gpu_types::{SampleType, Type};
use crate::minecraft::samplers::{self, NamePattern, Resource};
use crate::minecraft::uniforms::{self, DRAW_UNIFORMS, FRAME_UNIFORMS};
use crate::minecraft::{Loader, RenderTarget};
use crate::pack::Properties;
use crate::plan::{Binding, TextureKey};

/// The prefixes of the uniforms that other mods set: Distant Horizons, Voxy, Vivecraft, Physics Mod and Colorwheel.
const MOD_UNIFORM_PREFIXES: &[&str] = &["dh", "vx", "vivecraft", "physics_", "clrwl_"];

pub fn check_uniforms(context: &ProgramContext<'_>) -> Vec<Diagnostic> {
    let declarations =
        context.stages.iter().flat_map(|lints| lints.uniforms.iter().map(move |uniform| (lints, uniform)));
    let diagnostics = declarations.filter_map(|(lints, uniform)| {
        let is_opaque = uniform.ty.contains("sampler") || uniform.ty.contains("image");
        let warning =
            if is_opaque { check_opaque_uniform(context, uniform) } else { check_value_uniform(context, uniform) };
        Some(lints.source_map.attach_span(warning?, &[uniform.declaration]))
    });
    diagnostics.take(MAX_DIAGNOSTICS_PER_CHECK).collect()
}

/// Checks a scalar, vector or matrix uniform.
fn check_value_uniform(context: &ProgramContext<'_>, uniform: &DeclaredUniform) -> Option<Diagnostic> {
    let name = uniform.name.as_str();
    let properties = &context.configured.properties;
    let iter_draw_uniforms = || DRAW_UNIFORMS.iter().filter(|definition| !definition.is_internal());
    let frame_uniform = uniforms::find_frame_uniform(name);
    let find_custom_type =
        || iter_custom_uniforms(properties).find(|(_, custom_name)| *custom_name == name).map(|(ty, _)| ty);
    let built_in_type = match frame_uniform {
        Some(definition) => Some(definition.ty),
        None => iter_draw_uniforms().find(|definition| definition.name == name).map(|definition| definition.ty),
    };
    let Some(expected_type) = built_in_type.or_else(find_custom_type) else {
        let known_names = FRAME_UNIFORMS
            .iter()
            .map(|definition| definition.name)
            .chain(iter_draw_uniforms().map(|definition| definition.name))
            .chain(iter_custom_uniforms(properties).map(|(_, name)| name));
        return create_unset_warning(name, "so it is always 0", known_names);
    };
    let loader = context.configured.pack.environment.loader;
    if let Some(required_loader) = frame_uniform.and_then(|definition| definition.exclusive_loader)
        && required_loader != loader
        && find_custom_type().is_none()
    {
        let message =
            format!("`{name}` is set by {}, not by {}", get_display_name(required_loader), get_display_name(loader));
        return Some(
            Code::OtherLoader.warning(message).with_help("guard its uses with `#ifdef IS_IRIS` or its `#else`"),
        );
    }
    let is_int_or_bool = |ty| matches!(ty, Type::Int | Type::Bool);
    let is_compatible = uniform
        .ty
        .parse()
        .is_ok_and(|ty: Type| ty == expected_type || is_int_or_bool(ty) && is_int_or_bool(expected_type));
    if is_compatible && !uniform.is_array {
        return None;
    }
    let brackets = if uniform.is_array { "[]" } else { "" };
    let message =
        format!("`{name}` is declared as `{}{brackets}` but set as `{expected_type}`, so it is always 0", uniform.ty);
    Some(Code::UniformType.warning(message).with_help(format!("declare it as `uniform {expected_type} {name};`")))
}

/// Checks a sampler or image uniform.
fn check_opaque_uniform(context: &ProgramContext<'_>, uniform: &DeclaredUniform) -> Option<Diagnostic> {
    let name = uniform.name.as_str();
    let is_image = uniform.ty.contains("image");
    let custom_names = list_custom_texture_names(&context.configured.properties, is_image);
    let is_custom = custom_names.contains(&name);
    let resource = if is_image { samplers::find_image(name) } else { samplers::find_sampler(name, true) };
    if matches!(resource, None | Some(Resource::DistantHorizonsDepth)) && !is_custom {
        if uniform.has_binding {
            return None;
        }
        let default_sampler = samplers::get_default_sampler(context.program.files.group.draws_geometry());
        let effect = if is_image {
            "so no image is bound to it".to_owned()
        } else {
            format!("so it samples `{default_sampler}`")
        };
        return create_unset_warning(name, &effect, list_suggestions(name, is_image, &custom_names).into_iter());
    }
    if let Some(feature) = resource.and_then(Resource::get_required_feature)
        && !context.configured.pack.features.contains(&feature)
        && !is_custom
    {
        let warning = Code::UnlistedFeature.warning(format!("Iris binds `{name}` only with the feature `{feature}`"));
        return Some(warning.with_help("list it in `iris.features.required` or `iris.features.optional`"));
    }
    check_binding_type(context, name, uniform.ty.as_str(), is_image)
}

/// Returns a warning if `ty`, the type of the sampler or image `name`, does not match the texture that is bound to it.
fn check_binding_type(context: &ProgramContext<'_>, name: &str, ty: &str, is_image: bool) -> Option<Diagnostic> {
    let plan = context.plan;
    let bound_programs =
        plan.iter_bound_programs().filter(|bound_program| bound_program.program_index == context.program_index);
    let mut bindings = bound_programs.flat_map(|bound_program| &bound_program.bindings);
    let mismatch = match bindings.find(|(uniform_name, _)| get_loader_name(uniform_name) == name)?.1 {
        // The missing file is already reported.
        Binding::Unbound if plan.diagnostics.iter().any(|diagnostic| diagnostic.code == Some(Code::MissingTexture)) => {
            return None;
        }
        Binding::Unbound | Binding::Image(None) => "has a different texture target".to_owned(),
        Binding::Texture(TextureKey::Buffer(RenderTarget::ShadowDepth(map_index), _), _) if ty.ends_with("Shadow") => {
            if is_depth_comparison_enabled(context, map_index) {
                return None;
            }
            let message = format!("`{name}` is a `{ty}`, but no directive enables depth comparison in Iris");
            let help = "add `const bool shadowHardwareFiltering = true;`";
            return Some(Code::ShadowSampler.warning(message).with_help(help));
        }
        Binding::Texture(key, _) | Binding::Image(Some(key)) => {
            let format = plan.textures.get(&key)?.format;
            let prefix = match format.get_sample_type() {
                SampleType::Signed => "i",
                SampleType::Unsigned => "u",
                _ => "",
            };
            // The format qualifier of an image may reinterpret the texels.
            if is_image || ty.starts_with(&format!("{prefix}sampler")) {
                return None;
            }
            format!("has the format {format}")
        }
        _ => return None,
    };
    Some(Code::UniformType.warning(format!("`{name}` is declared as `{ty}`, but its texture {mismatch}")))
}

/// Returns the names to suggest for the unknown sampler or image `name`: the loaders' names that are not a buffer's,
/// then `custom_names`, then each family of numbered buffers with the digits of `name`.
fn list_suggestions(name: &str, is_image: bool, custom_names: &[&str]) -> Vec<String> {
    let mut exact_names = Vec::new();
    let mut prefixes = Vec::new();
    for pattern in samplers::iter_patterns() {
        match *pattern {
            NamePattern::Numbered(prefix, _, create_resource) => {
                if matches!(create_resource(0), Resource::Image(_)) == is_image {
                    prefixes.push(prefix);
                }
            }
            NamePattern::Exact(_, Resource::Image(_) | Resource::DistantHorizonsDepth) => {}
            NamePattern::Exact(..) if is_image => {}
            NamePattern::Exact(exact_name, _) if exact_name.parse::<RenderTarget>().is_err() => {
                exact_names.push(exact_name)
            }
            NamePattern::Exact(buffer_name, _) => {
                if let Some(prefix) = buffer_name.strip_suffix(|character: char| character.is_ascii_digit()) {
                    prefixes.push(prefix);
                }
            }
        }
    }
    let digits = name.trim_start_matches(|character: char| !character.is_ascii_digit());
    let digits = if digits.is_empty() { "0" } else { digits };
    let prefixes = prefixes.into_iter().unique_by(|prefix| prefix.to_lowercase());
    let numbered_names = prefixes.map(|prefix| format!("{prefix}{digits}")).filter(|candidate| candidate != name);
    exact_names.iter().chain(custom_names).map(|candidate| (*candidate).to_owned()).chain(numbered_names).collect()
}

/// Returns a warning that the uniform `name` is never set, unless `name` belongs to another mod.
fn create_unset_warning<S: AsRef<str>>(
    name: &str,
    effect: &str,
    known_names: impl Iterator<Item = S>,
) -> Option<Diagnostic> {
    // A two-letter prefix must end at a word boundary, as in `dhFarPlane`.
    let has_prefix = |prefix: &&str| {
        name.strip_prefix(prefix).is_some_and(|suffix| prefix.len() > 2 || !suffix.starts_with(char::is_lowercase))
    };
    if MOD_UNIFORM_PREFIXES.iter().any(has_prefix) {
        return None;
    }
    Some(Code::UnsetUniform.warning(format!("nothing sets `{name}`, {effect}")).with_suggestion(name, known_names))
}

/// Returns whether a `shadowHardwareFiltering` directive enables depth comparison for the shadow map `map_index`.
fn is_depth_comparison_enabled(context: &ProgramContext<'_>, map_index: u8) -> bool {
    let stages = context.plan.programs.iter().flat_map(|program| &program.translation.stages);
    stages
        .flat_map(|metadata| &metadata.directives.constants)
        .filter(|constant| constant.value == "true")
        .filter_map(|constant| constant.name.as_str().strip_prefix("shadowHardwareFiltering"))
        .any(|suffix| suffix.is_empty() || suffix.parse() == Ok(map_index))
}

fn iter_custom_uniforms(properties: &Properties) -> impl Iterator<Item = (Type, &str)> {
    let keys = properties.iter_with_prefix("uniform.").chain(properties.iter_with_prefix("variable."));
    keys.filter_map(|(key, _)| key.split_once('.')).filter_map(|(ty, name)| Some((ty.parse().ok()?, name)))
}

/// Returns the names of the images that `properties` binds if `is_image`, and otherwise those of the samplers.
fn list_custom_texture_names(properties: &Properties, is_image: bool) -> Vec<&str> {
    if is_image {
        return properties.iter_with_prefix("image.").map(|(name, _)| name).collect();
    }
    let image_samplers =
        properties.iter_with_prefix("image.").filter_map(|(_, entry)| entry.value.split_whitespace().next());
    let stage_samplers =
        properties.iter_with_prefix("texture.").filter_map(|(key_suffix, _)| key_suffix.split('.').nth(1));
    image_samplers
        .chain(stage_samplers)
        .chain(properties.iter_with_prefix("customTexture.").map(|(name, _)| name))
        .collect()
}

fn get_display_name(loader: Loader) -> &'static str {
    match loader {
        Loader::Iris => "Iris",
        Loader::Optifine => "OptiFine",
    }
}
