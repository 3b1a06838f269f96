//! The table of the keys of `shaders.properties`.

use glam::Vec2;

use super::config::{Config, ParticleOrder, Viewport};
use super::resources::{add_custom_texture, add_image, add_storage_buffer};
use super::rule::Support::{Both, Ignored, Iris, Optifine, Shadebox};
use super::rule::{ApplyResult, BOOLEAN_SYNTAX, NO_OP, Rule, RuleInput, find_rule};
use super::textures::{Extent, Size};
use super::value::{Literal, ValueError, parse_array, parse_enum};
use crate::base::diagnostic::{Code, Diagnostic, Severity};
use crate::expr::Definition;
use crate::gpu_types::{AlphaTest, StencilState};
use crate::minecraft::samplers::NOISE_SAMPLER;
use crate::minecraft::{CloudMode, RenderTarget};
use crate::pack::Properties;

const MAX_KEY_COUNT: usize = 10_000;

/// Applies each key of `properties` to `config`. As in the game, a key with an invalid value is skipped with a warning.
/// For a key that only shadebox defines, an invalid value is an error.
pub fn apply_keys(properties: &Properties, config: &mut Config, diagnostics: &mut Vec<Diagnostic>) {
    if let Some(entry) = properties.iter().nth(MAX_KEY_COUNT) {
        let error = Code::Limit.error(format!("this file exceeds the limit of {MAX_KEY_COUNT} keys"));
        diagnostics.push(error.with_location(entry.get_location()));
        return;
    }
    for entry in properties.iter() {
        let Some((rule, captures)) = find_rule(KEYS, entry.key) else { continue };
        let input = RuleInput { name: entry.key, captures, value: entry.value, get_location: &|| entry.get_location() };
        if let Err(cause) = (rule.apply)(config, &input) {
            let severity = if rule.support == Shadebox { Severity::Error } else { Severity::Warning };
            let diagnostic = Code::BadValue.to_diagnostic(severity, format!("cannot apply `{}`: {cause}", entry.key));
            diagnostics.push(
                diagnostic
                    .with_location(entry.get_location())
                    .with_help(format!("the value's syntax is `{}`", rule.value_syntax)),
            );
        }
    }
}

const STENCIL: &str = "FUNC REF [FAIL DEPTH_FAIL PASS [READ_MASK WRITE_MASK]]";
const TEXTURE: &str = "PNG | minecraft:PATH | FILE SHAPE FORMAT SIZES PIXEL_FORMAT PIXEL_TYPE";

#[rustfmt::skip]
pub static KEYS: &[Rule] = &[
    Rule::new("clouds", "fast | fancy | off", Both, "The game's cloud geometry.", set_clouds),
    Rule::new("sun", BOOLEAN_SYNTAX, Both, "Draws the sun.", |config, input| input.parse_into(&mut config.settings.draws_sun)),
    Rule::new("moon", BOOLEAN_SYNTAX, Both, "Draws the moon.", |config, input| input.parse_into(&mut config.settings.draws_moon)),
    Rule::new("stars", BOOLEAN_SYNTAX, Iris, "Draws the stars.", |config, input| input.parse_into(&mut config.settings.draws_stars)),
    Rule::new("sky", BOOLEAN_SYNTAX, Iris, "Draws the horizon, sky, sunset and void. The End's sky is always drawn.", |config, input| input.parse_into(&mut config.settings.draws_sky)),
    Rule::new("weather", "GEOMETRY [SPLASHES]", Iris, "Draws rain and snow.", set_weather),
    Rule::new("oldLighting", BOOLEAN_SYNTAX, Both, "Darkens faces by their direction.", |config, input| input.parse_into(&mut config.settings.terrain.uses_old_lighting)),
    Rule::new("separateAo", BOOLEAN_SYNTAX, Both, "Moves ambient occlusion to the vertex alpha.", |config, input| input.parse_into(&mut config.settings.terrain.uses_separate_ao)),
    Rule::new("oldHandLight", BOOLEAN_SYNTAX, Both, "`heldBlockLightValue` is the maximum of both hands.", |config, input| input.parse_into(&mut config.settings.uses_old_hand_light)),
    Rule::new("shadowTerrain", BOOLEAN_SYNTAX, Both, "Opaque terrain casts shadows.", |config, input| input.parse_into(&mut config.shadow.draws_terrain)),
    Rule::new("shadowTranslucent", BOOLEAN_SYNTAX, Both, "Translucent terrain casts shadows.", |config, input| input.parse_into(&mut config.shadow.draws_translucent_terrain)),
    Rule::new("shadowEntities", BOOLEAN_SYNTAX, Both, "Entities and a scene's objects cast shadows.", |config, input| input.parse_into(&mut config.shadow.draws_entities)),
    Rule::new("shadowBlockEntities", BOOLEAN_SYNTAX, Both, "Block entities cast shadows.", |config, input| input.parse_into(&mut config.shadow.draws_block_entities)),
    Rule::new("shadowPlayer", BOOLEAN_SYNTAX, Iris, "The player casts a shadow even if entities do not.", |config, input| input.parse_into(&mut config.shadow.draws_player)),
    Rule::new("shadow.enabled", BOOLEAN_SYNTAX, Iris, "Forces the shadow pass on or off.", |config, input| input.parse_into(&mut config.shadow.is_enabled)),
    Rule::new("shadow.culling", "true | false | reversed", Both, "Culls casters that cannot cast a shadow into the view; if `reversed`, only beyond `voxelDistance`, and `shadowDistanceRenderMul` defaults to 1. The default is `true`, or `false` if the shadow program has a geometry stage.", set_shadow_culling),
    Rule::new("frustum.culling", BOOLEAN_SYNTAX, Both, "Culls terrain that is outside the view frustum.", |config, input| input.parse_into(&mut config.allows_frustum_culling)),
    Rule::new("backFace.solid", BOOLEAN_SYNTAX, Optifine, "Draws the back faces of solid terrain.", |config, input| input.parse_into(&mut config.draws_back_faces[0])),
    Rule::new("backFace.cutout", BOOLEAN_SYNTAX, Optifine, "Draws the back faces of cutout terrain.", set_cutout_back_faces),
    Rule::new("backFace.cutoutMipped", BOOLEAN_SYNTAX, Optifine, "An alias of `backFace.cutout`.", set_cutout_back_faces),
    Rule::new("backFace.translucent", BOOLEAN_SYNTAX, Optifine, "Draws the back faces of translucent terrain.", |config, input| input.parse_into(&mut config.draws_back_faces[2])),
    Rule::new("rain.depth", BOOLEAN_SYNTAX, Both, "Rain and snow write depth.", |config, input| input.parse_into(&mut config.rain_writes_depth)),
    Rule::new("beacon.beam.depth", BOOLEAN_SYNTAX, Optifine, "The outer layer of a beacon beam writes depth.", |config, input| input.parse_into(&mut config.beacon_writes_depth)),
    Rule::new("particles.before.deferred", BOOLEAN_SYNTAX, Both, "Equivalent to `particles.ordering = before`.", set_particles_before_deferred),
    Rule::new("particles.ordering", "before | mixed | after", Iris, "When particles are drawn, relative to the deferred passes. The default is `after`.", set_particle_order),
    Rule::new("separateEntityDraws", BOOLEAN_SYNTAX, Iris, "Draws translucent entities after the deferred passes. Under Iris, either value also sets `particles.ordering = mixed`, until a later line changes it.", set_separate_entity_draws),
    Rule::new("skipAllRendering", BOOLEAN_SYNTAX, Iris, "Draws no terrain, entities or block entities.", |config, input| input.parse_into(&mut config.skips_all_rendering)),
    Rule::new("alphaTest.<program>", "off | FUNC REF", Both, "Replaces the alpha test.", set_alpha_test),
    Rule::new("blend.<program>.<buffer>", "off | SRC DST SRC_ALPHA DST_ALPHA", Both, "Replaces blending in one buffer.", set_blend),
    Rule::new("blend.<program>", "off | SRC DST SRC_ALPHA DST_ALPHA", Both, "Replaces blending.", set_blend),
    Rule::new("scale.<pass>", "SCALE [X Y]", Both, "Sets the viewport, in fractions of the render target.", set_viewport),
    Rule::new("flip.<pass>.<buffer>", BOOLEAN_SYNTAX, Both, "Forces or cancels the buffer's flip after a pass, or with `<group>_pre` before a group.", set_flip),
    Rule::new("size.buffer.<buffer>", "WIDTH HEIGHT", Both, "The size of a colortex: in pixels, or as a fraction of the screen if the number has a decimal point.", set_buffer_size),
    Rule::new("texture.noise", "PNG", Both, "Replaces `noisetex`.", |config, input| add_custom_texture(config, input, None, NOISE_SAMPLER)),
    Rule::new("texture.<stage>.<sampler>", TEXTURE, Both, "Rebinds a sampler in one stage.", add_stage_texture),
    Rule::new("customTexture.<sampler>", TEXTURE, Iris, "Adds a sampler to every stage.", |config, input| add_custom_texture(config, input, None, input.captures[0])),
    Rule::new("image.<name>", "SAMPLER PIXEL_FORMAT FORMAT PIXEL_TYPE CLEAR RELATIVE SIZES", Iris, "Adds an image. Those after the 16th are dropped with a warning.", add_image),
    Rule::new("bufferObject.<n>", "BYTES [FILE] | BYTES true WIDTH HEIGHT", Iris, "Adds a storage buffer at a binding from 0 to 8.", add_storage_buffer),
    Rule::new("indirect.<pass>", "BUFFER OFFSET", Iris, "Reads a compute program's work group counts from a storage buffer.", set_indirect_dispatch),
    Rule::new("uniform.<type>.<name>", "EXPRESSION", Both, "A custom uniform.", add_custom_uniform),
    Rule::new("variable.<type>.<name>", "EXPRESSION", Both, "An intermediate value for custom uniforms.", add_custom_uniform),
    Rule::new("stencil.<program>.back", STENCIL, Shadebox, "The stencil test of back faces.", |config, input| set_stencil(input, &mut config.get_program_keys_mut(input.captures[0]).back_stencil)),
    Rule::new("stencil.<program>", STENCIL, Shadebox, "The stencil test. `REF` is 0 to 255, or `object`.", |config, input| set_stencil(input, &mut config.get_program_keys_mut(input.captures[0]).stencil)),
    Rule::new("colorMask.<program>", "RGBA | none", Shadebox, "The channels that are written: any of the letters.", set_color_mask),
    Rule::new("depthWrite.<program>", BOOLEAN_SYNTAX, Shadebox, "Whether depth is written.", |config, input| input.parse_into(&mut config.get_program_keys_mut(input.captures[0]).depth_write)),
    Rule::new("program.<program>.enabled", "EXPRESSION", Both, "Disables a program if the expression, which tests options, is false.", NO_OP),
    Rule::new("profile.<name>", "ITEMS", Both, "A set of option values. `!program.<name>` disables a program, and under OptiFine `program.<name>` enables it again.", NO_OP),
    Rule::new("iris.features.required", "FLAGS", Iris, "Features without which the pack is rejected.", NO_OP),
    Rule::new("iris.features.optional", "FLAGS", Iris, "Defines `IRIS_FEATURE_<flag>` for each listed flag.", NO_OP),
    Rule::new("supportsColorCorrection", BOOLEAN_SYNTAX, Iris, "Defines the `COLOR_SPACE_*` macros. The output colour space is sRGB.", NO_OP),
    Rule::new("screen", "ITEMS", Both, "The main screen of the options panel in `view`.", NO_OP),
    Rule::new("screen.<name>", "ITEMS", Both, "A screen that the item `[<name>]` opens. The panel has one column.", NO_OP),
    Rule::new("sliders", "OPTIONS", Both, "The options that the panel shows as sliders.", NO_OP),
    Rule::new("prepareBeforeShadow", BOOLEAN_SYNTAX, Ignored, "Iris parses and ignores it; `begin` runs before the shadow pass.", NO_OP),
    Rule::new("occlusion.culling", BOOLEAN_SYNTAX, Ignored, "Only an optimization; occluded terrain is always drawn.", NO_OP),
    Rule::new("allowConcurrentCompute", BOOLEAN_SYNTAX, Ignored, "Only an optimization; memory barriers are always issued.", NO_OP),
    Rule::new("shadowLightBlockEntities", BOOLEAN_SYNTAX, Ignored, "No block entity in a scene emits light.", NO_OP),
    Rule::new("voxelizeLightBlocks", BOOLEAN_SYNTAX, Ignored, "The scenes have no invisible light blocks.", NO_OP),
    Rule::new("endFlashShadows", BOOLEAN_SYNTAX, Ignored, "The End's flash is newer than the game version that shadebox follows.", NO_OP),
    Rule::new("underwaterOverlay", BOOLEAN_SYNTAX, Ignored, "The game draws it over the final image, as part of its user interface.", NO_OP),
    Rule::new("vignette", BOOLEAN_SYNTAX, Ignored, "The game draws it over the final image, as part of its user interface.", NO_OP),
    Rule::new("dynamicHandLight", BOOLEAN_SYNTAX, Ignored, "Disables OptiFine's dynamic lights, which shadebox never enables.", NO_OP),
    Rule::new("version.<game>", "RELEASE", Ignored, "The minimum OptiFine version that may load the pack.", NO_OP),
    Rule::new("breaksAnisotropy", BOOLEAN_SYNTAX, Ignored, "Disables anisotropic filtering, which shadebox never enables.", NO_OP),
    Rule::new("photonics.<name>", "VALUE", Ignored, "For the Photonics mod.", NO_OP),
    Rule::new("dhClouds", "on | fancy | off", Ignored, "For Distant Horizons, whose programs are not read.", validate_dh_clouds),
    Rule::new("dhShadow.enabled", BOOLEAN_SYNTAX, Ignored, "For Distant Horizons, whose programs are not read.", NO_OP),
];

fn set_clouds(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.settings.clouds = match input.value {
        "off" | "false" => CloudMode::Off,
        "fast" => CloudMode::Fast,
        "fancy" => CloudMode::Fancy,
        value => return Err(ValueError::from_mismatch("`fast`, `fancy` or `off`", value)),
    };
    Ok(())
}

fn validate_dh_clouds(_: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    match input.value {
        "on" | "fancy" | "off" => Ok(()),
        value => Err(ValueError::from_mismatch("`on`, `fancy` or `off`", value)),
    }
}

fn set_weather(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.settings.draws_weather = bool::parse_token(input.split_tokens().first().unwrap_or(&""))?;
    Ok(())
}

fn set_cutout_back_faces(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.draws_back_faces[1] |= bool::parse_token(input.value)?;
    Ok(())
}

fn set_particles_before_deferred(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    if bool::parse_token(input.value)? && config.particle_order.is_none() {
        config.particle_order = Some(ParticleOrder::Before);
    }
    Ok(())
}

fn set_separate_entity_draws(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    input.parse_into(&mut config.has_separate_entity_draws)?;
    if config.is_iris() {
        config.particle_order = Some(ParticleOrder::Mixed);
    }
    Ok(())
}

fn set_shadow_culling(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.shadow.culling = Some(parse_enum(input.value)?);
    Ok(())
}

fn set_particle_order(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    config.particle_order = Some(parse_enum(input.value)?);
    Ok(())
}

fn set_alpha_test(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let alpha_test = match input.split_tokens()[..] {
        ["off" | "false"] => AlphaTest::OFF,
        [function, reference, ..] => {
            AlphaTest { compare: parse_enum(function)?, reference: f32::parse_token(reference)? }
        }
        _ => return Err(ValueError::from_mismatch("a comparison function and a reference value", input.value)),
    };
    config.get_program_keys_mut(input.captures[0]).alpha_test = Some(alpha_test);
    Ok(())
}

fn set_blend(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let blend = match input.split_tokens()[..] {
        ["off"] => None,
        [source, destination] => Some(parse_array(&[source, destination, source, destination], parse_enum)?),
        ref factors => Some(parse_array(factors, parse_enum)?),
    };
    let buffer = if input.captures.len() == 2 { Some(input.parse_buffer(1)?) } else { None };
    config.get_program_keys_mut(input.captures[0]).blends.insert(buffer, blend);
    Ok(())
}

fn set_viewport(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let [scale, x, y] = match input.split_tokens()[..] {
        [scale] => parse_array(&[scale, "0", "0"], f32::parse_token)?,
        ref tokens => parse_array(tokens, f32::parse_token)?,
    };
    let viewport = Viewport { scale: scale.max(0.0), offset: Vec2::new(x, y) };
    config.get_program_keys_mut(input.captures[0]).viewport = viewport;
    Ok(())
}

fn set_flip(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let keys = config.get_program_keys_mut(input.captures[0]);
    keys.flips.insert(input.parse_buffer(1)?, bool::parse_token(input.value)?);
    Ok(())
}

fn set_buffer_size(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let parse_extent = |token: &str| {
        if token.contains('.') {
            f32::parse_token(token).map(Extent::Relative)
        } else {
            u32::parse_token(token).map(Extent::Pixels)
        }
    };
    let [width, height] = parse_array(&input.split_tokens(), parse_extent)?;
    let buffer @ RenderTarget::Color(_) = input.parse_buffer(0)? else {
        return Err(ValueError::from_mismatch("a colortex buffer in the key", input.captures[0]));
    };
    config.get_buffer_mut(buffer).size = Some((Size::new_2d(width, height), (input.get_location)()));
    Ok(())
}

fn add_stage_texture(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let stage_name = input.captures[0];
    let stage = stage_name.parse().map_err(|_| ValueError::from_mismatch("a stage name in the key", stage_name))?;
    // A suffix such as `.1` only makes the key unique.
    let sampler_name = input.captures[1].split('.').next().unwrap_or_default();
    add_custom_texture(config, input, Some(stage), sampler_name)
}

fn set_indirect_dispatch(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let [binding, offset] = parse_array(&input.split_tokens(), |token| Ok(token.to_owned()))?;
    let indirect_dispatch = (u8::parse_token(&binding)?, u32::parse_token(&offset)?);
    config.get_program_keys_mut(input.captures[0]).indirect_dispatch = Some(indirect_dispatch);
    Ok(())
}

fn add_custom_uniform(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let type_name = input.captures[0];
    config.custom_uniforms.push(Definition {
        name: input.captures[1].to_owned(),
        ty: type_name.parse().map_err(|_| ValueError::from_mismatch("a type name in the key", type_name))?,
        source: input.value.to_owned(),
        location: (input.get_location)(),
    });
    Ok(())
}

fn set_stencil(input: &RuleInput<'_>, field: &mut Option<StencilState>) -> ApplyResult {
    let tokens = input.split_tokens();
    let [function, reference, remaining_tokens @ ..] = &tokens[..] else {
        return Err(ValueError::from_mismatch("a comparison function and a reference value", input.value));
    };
    let reference = if *reference == "object" { None } else { Some(parse_byte(reference)?) };
    let mut stencil = StencilState { compare: parse_enum(function)?, reference, ..StencilState::IGNORE };
    let (operations, masks) = remaining_tokens.split_at(remaining_tokens.len().min(3));
    for (operation, token) in stencil.operations.iter_mut().zip(operations) {
        *operation = parse_enum(token)?;
    }
    if let Some(extra_token) = masks.get(2) {
        return Err(ValueError::from_mismatch("the end of the value", extra_token));
    }
    for (mask, token) in [&mut stencil.read_mask, &mut stencil.write_mask].into_iter().zip(masks) {
        *mask = parse_byte(token)?;
    }
    *field = Some(stencil);
    Ok(())
}

/// Parses `token` as a decimal integer, or as a hexadecimal integer with the prefix `0x`.
fn parse_byte(token: &str) -> Result<u8, ValueError> {
    if let Some(hex_digits) = token.strip_prefix("0x")
        && let Ok(byte) = u8::from_str_radix(hex_digits, 16)
    {
        return Ok(byte);
    }
    u8::parse_token(token)
}

fn set_color_mask(config: &mut Config, input: &RuleInput<'_>) -> ApplyResult {
    let channels = if input.value == "none" { String::new() } else { input.split_tokens().concat().to_uppercase() };
    if input.value.is_empty() || !channels.chars().all(|channel| "RGBA".contains(channel)) {
        return Err(ValueError::from_mismatch("any of the channels `RGBA`, or `none`", input.value));
    }
    let color_mask = ['R', 'G', 'B', 'A'].map(|channel| channels.contains(channel));
    config.get_program_keys_mut(input.captures[0]).color_mask = Some(color_mask);
    Ok(())
}
