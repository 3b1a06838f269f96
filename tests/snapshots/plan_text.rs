//! Formats an entire plan.
//!
//! A field is omitted if it equals that of the default plan, and consecutive passes with equal fields share one entry.
//! The default of a geometry pass is the pass of the same view and class, and that of a full-screen pass is `final`.

use itertools::Itertools;
use shadebox::gpu_types::PixelLayout;
use shadebox::minecraft::{CloudMode, PackRenderSettings, RenderTarget, TerrainSettings};
use shadebox::plan::{
    FlipState, InitialContent, Pass, PingPongSlot, Plan, StorageBufferDescriptor, TextureDescriptor, TextureKey,
};

use crate::cases::Defaults;
use crate::pass_text::{Fields, PassText, describe_pass, format_color, format_list, format_option};

/// The fields that a plan is compared with. The default value omits nothing.
#[derive(Default)]
struct Baseline {
    settings: Fields,
    passes: Vec<PassText>,
}

pub fn format_defaults(defaults: &Defaults) -> String {
    let format_default =
        |plan: &Plan| format!("# {}\n{}", plan.settings.loader, format_changes(plan, &Baseline::default()));
    defaults.plans.iter().map(format_default).collect()
}

pub fn format_plan(plan: &Plan, defaults: &Defaults) -> String {
    let default_plan = defaults.get_plan(plan.settings.loader);
    let passes = default_plan.passes.iter().flat_map(|pass| describe_pass(default_plan, pass)).collect();
    format_changes(plan, &Baseline { settings: describe_settings(default_plan), passes })
}

fn format_changes(plan: &Plan, baseline: &Baseline) -> String {
    let mut lines = vec![format!("programs: {}", format_list(plan.programs.iter().map(|program| &program.label)))];
    for (name, value) in remove_defaults(describe_settings(plan), &baseline.settings) {
        lines.push(format!("{name}: {value}"));
    }
    for (key, texture) in &plan.textures {
        lines.push(format!("texture {key}: {}", format_texture(texture)));
    }
    for (binding, buffer) in &plan.storage_buffers {
        let StorageBufferDescriptor { element_size, dimensions, initial_data_path, location } = buffer;
        let file = format_option(initial_data_path.as_ref());
        lines.push(format!("storage {binding}: {element_size} bytes × {dimensions}, file {file}, at {location}"));
    }
    for (title, passes) in [("setup", &plan.setup_passes), ("frame", &plan.passes)] {
        if !passes.is_empty() {
            lines.push(format!("{title}:"));
            lines.extend(format_passes(plan, passes, baseline));
        }
    }
    lines.join("\n") + "\n"
}

fn format_passes(plan: &Plan, passes: &[Pass], baseline: &Baseline) -> Vec<String> {
    let mut entries = Vec::new();
    let mut previous_flips = FlipState::default();
    for pass in passes {
        for PassText { kind, subject, fields } in describe_pass(plan, pass) {
            let is_default =
                |entry: &&PassText| entry.kind == kind && (entry.subject == subject || kind == "full-screen");
            let mut fields = match baseline.passes.iter().find(is_default) {
                Some(default_pass) => remove_defaults(fields, &default_pass.fields),
                None => fields,
            };
            if pass.flips != previous_flips {
                fields.push(("flipped afterwards", format_flips(pass.flips)));
                previous_flips = pass.flips;
            }
            entries.push(PassText { kind, subject, fields });
        }
    }
    let mut lines = Vec::new();
    for group in entries.chunk_by(|left, right| left.kind == right.kind && left.fields == right.fields) {
        lines.push(format!("  {}: {}", group[0].kind, group.iter().map(|entry| &entry.subject).join(", ")));
        lines.extend(group[0].fields.iter().map(|(name, value)| format!("    {name}: {value}")));
    }
    lines
}

fn remove_defaults(mut fields: Fields, defaults: &Fields) -> Fields {
    fields.retain(|field| !defaults.contains(field));
    fields
}

fn format_flips(flips: FlipState) -> String {
    let buffers = (0..32).map(RenderTarget::Color).chain((0..8).map(RenderTarget::ShadowColor));
    format_list(
        buffers.filter(|buffer| flips.get_current_texture(*buffer) == TextureKey::Buffer(*buffer, PingPongSlot::Alt)),
    )
}

fn format_texture(texture: &TextureDescriptor) -> String {
    let TextureDescriptor { target, format, size, has_mipmaps, content, location } = texture;
    let content = match content {
        InitialContent::Color(color) => format_color(*color),
        InitialContent::Noise => "noise".to_owned(),
        InitialContent::Png(path) => format!("png {path}"),
        InitialContent::Raw(path, PixelLayout { channels, component }) => format!("raw {path} {channels} {component}"),
    };
    let mipmaps = if *has_mipmaps { " mipmapped" } else { "" };
    let location = location.as_ref().map(|location| format!(" at {location}")).unwrap_or_default();
    format!("{target} {format} {size}{mipmaps} {content}{location}")
}

fn describe_settings(plan: &Plan) -> Fields {
    let PackRenderSettings {
        loader,
        terrain:
            TerrainSettings {
                loader: terrain_loader,
                ids: _,
                uses_old_lighting: old_lighting,
                uses_separate_ao: separate_ao,
                ambient_occlusion_level: ambient_occlusion,
            },
        sun_path_rotation,
        shadow_distance,
        shadow_interval,
        shadow_planes,
        shadow_fov,
        wetness_half_life,
        dryness_half_life,
        eye_brightness_half_life,
        center_depth_half_life,
        uses_old_hand_light: old_hand_light,
        clouds,
        draws_sun: sun,
        draws_moon: moon,
        draws_stars: stars,
        draws_sky: sky,
        draws_weather: weather,
    } = &plan.settings;
    let clouds = match clouds {
        CloudMode::Off => "off",
        CloudMode::Fast => "fast",
        CloudMode::Fancy => "fancy",
    };
    vec![
        ("loader", loader.to_string()),
        ("terrain loader", terrain_loader.to_string()),
        ("oldLighting", old_lighting.to_string()),
        ("separateAo", separate_ao.to_string()),
        ("ambientOcclusionLevel", ambient_occlusion.to_string()),
        ("sunPathRotation", sun_path_rotation.to_string()),
        ("shadowDistance", shadow_distance.to_string()),
        ("shadowIntervalSize", shadow_interval.to_string()),
        ("shadow planes", format_list(shadow_planes)),
        ("shadowMapFov", format_option(*shadow_fov)),
        ("wetnessHalflife", wetness_half_life.to_string()),
        ("drynessHalflife", dryness_half_life.to_string()),
        ("eyeBrightnessHalflife", eye_brightness_half_life.to_string()),
        ("centerDepthHalflife", center_depth_half_life.to_string()),
        ("oldHandLight", old_hand_light.to_string()),
        ("clouds", clouds.to_owned()),
        ("sun", sun.to_string()),
        ("moon", moon.to_string()),
        ("stars", stars.to_string()),
        ("sky", sky.to_string()),
        ("weather", weather.to_string()),
        ("frustum.culling", plan.allows_frustum_culling.to_string()),
        ("has history", plan.has_history().to_string()),
        ("custom uniforms", format_list(plan.custom_uniforms.names())),
    ]
}
