//! The tables of const directives and of `/* KEY:value */` comment directives.

use glam::{UVec3, Vec2};

use super::config::{Config, ProgramDirectives};
use super::rule::Support::{Both, Ignored, Iris, Optifine};
use super::rule::{ApplyResult, NO_OP, Rule, RuleInput, find_rule};
use super::value::{Literal, ValueError, parse_array, parse_color_format};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::glsl::Translated;
use crate::gpu_types::{Format, Stage};
use crate::minecraft::{Loader, MAX_DRAW_BUFFERS, RenderTarget, SHADOW_COLOR_BUFFER_COUNT};

/// Applies the pack-wide directives of `program` to `config`, and returns its per-program directives. As in the game,
/// an invalid directive is skipped with a warning.
pub fn apply_directives(
    program: &Translated,
    config: &mut Config,
    diagnostics: &mut Vec<Diagnostic>,
) -> ProgramDirectives {
    let is_optifine = config.settings.loader == Loader::Optifine;
    for stage in &program.stages {
        let constants = stage.directives.constants.iter().map(|constant| {
            (CONST_DIRECTIVES, constant.name.as_str(), Some(constant.ty.as_str()), &*constant.value, constant.origin)
        });
        let comments = if is_optifine { &stage.directives.optifine_comments } else { &stage.directives.comments };
        let comments =
            comments.iter().map(|comment| (COMMENT_DIRECTIVES, comment.key, None, comment.value, comment.origin));
        for (rules, name, declared_type, value, origin) in constants.chain(comments) {
            if stage.stage != get_directive_stage(name) {
                continue;
            }
            let Some((rule, captures)) = find_rule(rules, name) else { continue };
            if rule.support == Optifine && !is_optifine {
                continue;
            }
            let result = if let Some(declared_type) = declared_type
                && declared_type != rule.value_syntax
            {
                Err(ValueError::WrongType { expected: rule.value_syntax, actual: declared_type.to_owned() })
            } else {
                let get_location = &|| stage.source_map.locate_line(origin);
                (rule.apply)(config, &RuleInput { name, captures, value, get_location })
            };
            if let Err(cause) = result {
                let warning = Code::BadDirective.warning(format!("`{name}` is ignored, as in the game: {cause}"));
                diagnostics.push(stage.source_map.attach_line(warning, origin));
            }
        }
        if is_optifine && stage.declared_uniforms.iter().any(|name| *name == "gdepth") {
            config.get_buffer_mut(RenderTarget::Color(1)).format.get_or_insert(Format::RGBA32F);
        }
    }
    std::mem::take(&mut config.program_directives)
}

/// Returns the only shader stage in which the loaders read the directive `name`.
fn get_directive_stage(name: &str) -> Stage {
    match name {
        "countInstances" => Stage::Vertex,
        "workGroups" | "workGroupsRender" => Stage::Compute,
        _ => Stage::Fragment,
    }
}

const HARDWARE_FILTERING_DOC: &str =
    "Accepted with no effect. A lookup compares depths whenever its sampler is a `sampler2DShadow`.";

#[rustfmt::skip]
pub static CONST_DIRECTIVES: &[Rule] = &[
    Rule::new("<buffer>Format", "int", Both, "The format of a colortex or shadowcolor.", |config, input| set_format(config, input.parse_buffer(0)?, input)),
    Rule::new("<buffer>Clear", "bool", Both, "Whether the buffer is cleared each frame.", |config, input| input.parse_into(&mut config.get_buffer_mut(input.parse_buffer(0)?).is_cleared)),
    Rule::new("<buffer>ClearColor", "vec4", Both, "The colour that the buffer is cleared to.", set_clear_color),
    Rule::new("<buffer>MipmapEnabled", "bool", Both, "Builds the buffer's mipmaps before this pass.", set_mipmap_enabled),
    Rule::new("shadowMapResolution", "int", Both, "The width and height of the shadow buffers.", |config, input| input.parse_into(&mut config.shadow.resolution)),
    Rule::new("shadowDistance", "float", Both, "Half the width of the shadow camera's frustum.", |config, input| input.parse_into(&mut config.settings.shadow_distance)),
    Rule::new("shadowIntervalSize", "float", Both, "The spacing of the grid that the shadow camera snaps to.", |config, input| input.parse_into(&mut config.settings.shadow_interval)),
    Rule::new("shadowMapFov", "float", Both, "Gives the shadow camera a perspective projection with this field of view.", |config, input| input.parse_into(&mut config.settings.shadow_fov)),
    Rule::new("shadowNearPlane", "float", Iris, "The shadow camera's near plane: −100.05 by default, and −1 means −`far`. OptiFine's is always 0.05.", |config, input| input.parse_into(&mut config.settings.shadow_planes[0])),
    Rule::new("shadowFarPlane", "float", Iris, "The shadow camera's far plane: 156 by default, and −1 means `far`. OptiFine's is always 256.", |config, input| input.parse_into(&mut config.settings.shadow_planes[1])),
    Rule::new("shadowDistanceRenderMul", "float", Both, "If positive, culls shadow casters beyond this multiple of `shadowDistance`.", |config, input| input.parse_into(&mut config.shadow.distance_multiplier)),
    Rule::new("entityShadowDistanceMul", "float", Iris, "Scales the range of `shadowDistanceRenderMul` for entities.", |config, input| input.parse_into(&mut config.shadow.entity_distance_multiplier)),
    Rule::new("voxelDistance", "float", Iris, "With `shadow.culling = reversed`, the range within which casters outside the view are not culled. `shadowDistanceRenderMul` scales it.", |config, input| input.parse_into(&mut config.shadow.voxel_distance)),
    Rule::new("shadowHardwareFiltering", "bool", Both, HARDWARE_FILTERING_DOC, NO_OP),
    Rule::new("shadowHardwareFiltering<n>", "bool", Both, HARDWARE_FILTERING_DOC, NO_OP),
    Rule::new("generateShadowMipmap", "bool", Both, "Builds mipmaps of both shadowtex.", |config, input| set_all_mipmaps(config, input, RenderTarget::ShadowDepth, 2)),
    Rule::new("generateShadowColorMipmap", "bool", Both, "Builds mipmaps of every shadowcolor.", |config, input| set_all_mipmaps(config, input, RenderTarget::ShadowColor, SHADOW_COLOR_BUFFER_COUNT)),
    Rule::new("shadowtexMipmap", "bool", Both, "Builds mipmaps of `shadowtex0`.", |config, input| input.parse_into(&mut config.get_buffer_mut(RenderTarget::ShadowDepth(0)).has_mipmaps)),
    Rule::new("shadowtex<n>Mipmap", "bool", Both, "Builds mipmaps of one shadowtex.", set_shadow_depth_mipmaps),
    Rule::new("shadowtexNearest", "bool", Both, "Disables linear filtering of `shadowtex0`.", |config, input| input.parse_into(&mut config.get_buffer_mut(RenderTarget::ShadowDepth(0)).is_nearest)),
    Rule::new("shadowtex<n>Nearest", "bool", Both, "Disables linear filtering of one shadowtex.", set_shadow_depth_nearest),
    Rule::new("shadow<n>MinMagNearest", "bool", Both, "An alias of `shadowtex<n>Nearest`.", set_shadow_depth_nearest),
    Rule::new("<buffer>Mipmap", "bool", Both, "Builds mipmaps of one shadowcolor.", set_shadow_color_mipmaps),
    Rule::new("<buffer>Nearest", "bool", Both, "Disables linear filtering of one shadowcolor. Under Iris, a `shadowcomp` pass that flips the buffer enables it again.", set_shadow_color_nearest),
    Rule::new("shadowColor<n>MinMagNearest", "bool", Both, "An alias of `shadowcolor<n>Nearest`.", set_shadow_color_nearest),
    Rule::new("sunPathRotation", "float", Both, "Tilts the sun's path, in degrees.", |config, input| input.parse_into(&mut config.settings.sun_path_rotation)),
    Rule::new("ambientOcclusionLevel", "float", Both, "The strength of the terrain's ambient occlusion.", set_ambient_occlusion),
    Rule::new("wetnessHalflife", "float", Both, "The half-life of `wetness` as it rises.", |config, input| input.parse_into(&mut config.settings.wetness_half_life)),
    Rule::new("drynessHalflife", "float", Both, "The half-life of `wetness` as it falls. Iris treats it as `wetnessHalflife` instead, and keeps the falling half-life at 200.", set_dryness_half_life),
    Rule::new("eyeBrightnessHalflife", "float", Both, "The half-life of `eyeBrightnessSmooth`.", |config, input| input.parse_into(&mut config.settings.eye_brightness_half_life)),
    Rule::new("centerDepthHalflife", "float", Both, "The half-life of `centerDepthSmooth`.", |config, input| input.parse_into(&mut config.settings.center_depth_half_life)),
    Rule::new("noiseTextureResolution", "int", Both, "The width and height of `noisetex`.", |config, input| input.parse_into(&mut config.noise_resolution)),
    Rule::new("workGroups", "ivec3", Both, "A compute program's work group counts.", set_work_groups),
    Rule::new("workGroupsRender", "vec2", Both, "The fraction of the screen that a compute program covers, if it has no `workGroups`.", set_work_groups_render),
    Rule::new("countInstances", "int", Optifine, "Repeats each draw this many times. `instanceId` is the index of the repeat.", set_instance_count),
    Rule::new("maxVerticesOut", "int", Optifine, "`max_vertices` for a geometry stage that has no layout.", NO_OP),
    Rule::new("superSamplingLevel", "int", Ignored, "It does nothing in either loader.", NO_OP),
];

#[rustfmt::skip]
pub static COMMENT_DIRECTIVES: &[Rule] = &[
    Rule::new("DRAWBUFFERS", "027", Both, "The buffer of each output, one digit each; `N` discards the output. Without a list, Iris draws output 0 to `colortex0`, and OptiFine each of the first 8 outputs to the colortex with the same index.", |config, input| set_draw_buffers(config, input, input.value.split("").collect())),
    Rule::new("RENDERTARGETS", "0,2,11", Both, "Like `DRAWBUFFERS`, with comma-separated indices.", |config, input| set_draw_buffers(config, input, input.value.split(',').collect())),
    Rule::new("SHADOWRES", "2048", Optifine, "An alias of `shadowMapResolution`.", |config, input| input.parse_into(&mut config.shadow.resolution)),
    Rule::new("SHADOWFOV", "90.0", Optifine, "An alias of `shadowMapFov`.", |config, input| input.parse_into(&mut config.settings.shadow_fov)),
    Rule::new("SHADOWHPL", "160.0", Optifine, "An alias of `shadowDistance`.", |config, input| input.parse_into(&mut config.settings.shadow_distance)),
    Rule::new("WETNESSHL", "600.0", Optifine, "An alias of `wetnessHalflife`.", |config, input| input.parse_into(&mut config.settings.wetness_half_life)),
    Rule::new("DRYNESSHL", "200.0", Optifine, "An alias of `drynessHalflife`.", |config, input| input.parse_into(&mut config.settings.dryness_half_life)),
    Rule::new("GAUX4FORMAT", "RGBA32F", Optifine, "An alias of `colortex7Format`.", |config, input| set_format(config, RenderTarget::Color(7), input)),
];

/// Parses `tokens` as buffer indices, where `N` discards an output.
fn set_draw_buffers(config: &mut Config, input: &RuleInput<'_>, tokens: Vec<&str>) -> ApplyResult {
    let mut indices = Vec::new();
    for token in tokens {
        match token.trim() {
            "" => {}
            "N" => indices.push(None),
            digits => indices.push(Some(u8::parse_token(digits)?)),
        }
    }
    let limit = MAX_DRAW_BUFFERS.into();
    if indices.len() > limit {
        return Err(ValueError::ExceedsLimit { quantity: "draw buffer count", actual: indices.len(), limit });
    }
    config.program_directives.draw_buffers = Some((indices, (input.get_location)()));
    Ok(())
}

fn set_format(config: &mut Config, buffer: RenderTarget, input: &RuleInput<'_>) -> ApplyResult {
    config.get_buffer_mut(buffer).format = Some(parse_color_format(input.value)?);
    Ok(())
}

fn set_clear_color(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.get_buffer_mut(input.parse_buffer(0)?).clear_color = Some(parse_vector(input.value)?);
    Ok(())
}

fn set_mipmap_enabled(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let buffer = input.parse_buffer(0)?;
    if bool::parse_token(input.value)? {
        config.program_directives.mipmapped_buffers.insert(buffer);
    } else {
        config.program_directives.mipmapped_buffers.remove(&buffer);
    }
    Ok(())
}

fn set_all_mipmaps(
    config: &mut Config,
    input: &RuleInput<'_>,
    create_buffer: fn(u8) -> RenderTarget,
    buffer_count: u8,
) -> ApplyResult {
    for index in 0..buffer_count {
        input.parse_into(&mut config.get_buffer_mut(create_buffer(index)).has_mipmaps)?;
    }
    Ok(())
}

fn set_shadow_depth_mipmaps(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let buffer = RenderTarget::ShadowDepth(u8::parse_token(input.captures[0])?);
    input.parse_into(&mut config.get_buffer_mut(buffer).has_mipmaps)
}

fn set_shadow_depth_nearest(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let buffer = RenderTarget::ShadowDepth(u8::parse_token(input.captures[0])?);
    input.parse_into(&mut config.get_buffer_mut(buffer).is_nearest)
}

fn set_shadow_color_mipmaps(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let Some(buffer) = parse_shadow_color(input.name) else { return Ok(()) };
    input.parse_into(&mut config.get_buffer_mut(buffer).has_mipmaps)
}

fn set_shadow_color_nearest(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let Some(buffer) = parse_shadow_color(input.name) else { return Ok(()) };
    input.parse_into(&mut config.get_buffer_mut(buffer).is_nearest)
}

/// Returns the numbered shadowcolor that `directive_name` starts with. The loaders ignore these directives for other
/// buffers.
fn parse_shadow_color(directive_name: &str) -> Option<RenderTarget> {
    match directive_name.trim_end_matches(char::is_alphabetic).parse() {
        Ok(buffer @ RenderTarget::ShadowColor(_)) => Some(buffer),
        _ => None,
    }
}

/// Reproduces a bug in Iris, which stores the value in the half-life of rising wetness.
fn set_dryness_half_life(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    if config.is_iris() {
        input.parse_into(&mut config.settings.wetness_half_life)
    } else {
        input.parse_into(&mut config.settings.dryness_half_life)
    }
}

fn set_ambient_occlusion(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.settings.terrain.ambient_occlusion_level = f32::parse_token(input.value)?.clamp(0.0, 1.0);
    Ok(())
}

fn set_instance_count(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    const MAX_INSTANCE_COUNT: usize = 1024;
    let instance_count = u32::parse_token(input.value)?;
    let actual = instance_count as usize;
    if actual > MAX_INSTANCE_COUNT {
        return Err(ValueError::ExceedsLimit { quantity: "instance count", actual, limit: MAX_INSTANCE_COUNT });
    }
    config.program_directives.instance_count = Some(instance_count);
    Ok(())
}

fn set_work_groups(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.program_directives.work_groups = Some(UVec3::from_array(parse_vector(input.value)?));
    Ok(())
}

fn set_work_groups_render(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.program_directives.work_groups_render = Some(Vec2::from_array(parse_vector(input.value)?));
    Ok(())
}

/// Parses `value` as a GLSL constructor with a literal for every component.
fn parse_vector<T: Literal, const N: usize>(value: &str) -> Result<[T; N], ValueError> {
    let Some(arguments) = value.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')')) else {
        return Err(ValueError::from_mismatch("a vector constructor", value));
    };
    parse_array(&arguments.split(',').collect::<Vec<_>>(), T::parse_token)
}
