//! Tests of the keys and directives whose effect is visible in the plan.

use super::*;
use crate::base::diagnostic::Code;
use crate::minecraft::{GeometryClass, Loader};
use crate::pack::{Environment, OptionValues, Pack};

const EMPTY_STAGE: &str = "#version 430\nvoid main() {}";

/// Builds the plan of a pack with the given `shaders.properties`, global declarations in `final.fsh`, and other files.
fn build_plan(loader: Loader, properties: &str, declarations: &str, other_files: &[(&str, &str)]) -> Plan {
    let final_stage = format!("{EMPTY_STAGE}\n{declarations}");
    let files = [&[("shaders.properties", properties), ("final.fsh", &final_stage)], other_files].concat();
    let files = FileTree::in_memory(files.iter().map(|(path, text)| (format!("shaders/{path}"), *text)));
    let pack = Pack::load(files, Environment { loader, ..Environment::default() }, &[]).unwrap();
    Plan::new(&pack.configure(OptionValues::new()), Dimension::Overworld, &[]).unwrap()
}

/// Returns the view of the first pass that draws `class`, and its index among the passes.
fn find_geometry_pass(plan: &Plan, class: GeometryClass) -> (View, usize) {
    for (index, pass) in plan.passes.iter().enumerate() {
        if let PassKind::Geometry(_, drawn_class, view) = pass.kind
            && drawn_class == class
        {
            return (view, index);
        }
    }
    panic!("no pass draws {class}");
}

#[test]
fn particles_default_to_after_unless_separate_entity_draws_is_set() {
    for (loader, properties, expected_before_hand) in [
        (Loader::Iris, "", false),
        (Loader::Optifine, "", false),
        (Loader::Iris, "separateEntityDraws = false", true),
        (Loader::Optifine, "separateEntityDraws = false", false),
        (Loader::Iris, "particles.ordering = after\nseparateEntityDraws = true", true),
        (Loader::Iris, "separateEntityDraws = true\nparticles.ordering = after", false),
    ] {
        let plan = build_plan(loader, properties, "", &[]);
        let [particle_index, hand_index] =
            [GeometryClass::Particle, GeometryClass::Hand].map(|class| find_geometry_pass(&plan, class).1);
        assert_eq!(particle_index < hand_index, expected_before_hand, "{loader}: {properties}");
    }
}

#[test]
fn dryness_half_life_overwrites_wetness_half_life_under_iris_only() {
    let get_half_lives = |loader, declarations: [&str; 2]| {
        let settings = build_plan(loader, "", &declarations.join("\n"), &[]).settings;
        (settings.wetness_half_life, settings.dryness_half_life)
    };
    let (wetness, dryness) = ("const float wetnessHalflife = 70.0;", "const float drynessHalflife = 30.0;");
    assert_eq!(get_half_lives(Loader::Iris, [wetness, dryness]), (30.0, 200.0));
    assert_eq!(get_half_lives(Loader::Iris, [dryness, wetness]), (70.0, 200.0));
    assert_eq!(get_half_lives(Loader::Optifine, [wetness, dryness]), (70.0, 30.0));
}

#[test]
fn only_a_geometry_stage_disables_shadow_culling_by_default() {
    let properties = "shadow.enabled = true\niris.features.required = SSBO CUSTOM_IMAGES\nbufferObject.0 = 16\n\
                      image.voxels = none RGBA RGBA8 UNSIGNED_BYTE true false 4 4";
    let image_stage = "#version 430\nwriteonly uniform image2D voxels;\n\
                       void main() { imageStore(voxels, ivec2(0), vec4(1)); }";
    let get_view = |files: &[(&str, &str)]| {
        find_geometry_pass(&build_plan(Loader::Iris, properties, "", files), GeometryClass::TerrainSolid).0
    };
    assert_eq!(get_view(&[("shadow.fsh", image_stage)]), View::Shadow { range: f32::INFINITY, safe_zone_radius: 0.0 });
    assert_eq!(
        get_view(&[("shadow.fsh", EMPTY_STAGE), ("shadow.gsh", EMPTY_STAGE)]),
        View::Shadow { range: f32::INFINITY, safe_zone_radius: f32::INFINITY }
    );
}

#[test]
fn reversed_shadow_culling_defaults_to_the_shadow_distance() {
    let get_view = |culling: &str, multiplier: f32| {
        let declarations = format!(
            "const float shadowDistance = 64.0;\nconst float voxelDistance = 48.0;\n\
             const float shadowDistanceRenderMul = {multiplier:?};"
        );
        let properties = format!("shadow.enabled = true\nshadow.culling = {culling}");
        find_geometry_pass(&build_plan(Loader::Iris, &properties, &declarations, &[]), GeometryClass::TerrainSolid).0
    };
    assert_eq!(get_view("reversed", -1.0), View::Shadow { range: 64.0, safe_zone_radius: 48.0 });
    assert_eq!(get_view("reversed", 0.5), View::Shadow { range: 32.0, safe_zone_radius: 24.0 });
    assert_eq!(get_view("true", 0.5), View::Shadow { range: 32.0, safe_zone_radius: 0.0 });
}

#[test]
fn shadow_color_mipmaps_are_built_for_bound_buffers_only() {
    let composite = "#version 430\nconst bool generateShadowColorMipmap = true;\nuniform sampler2D shadowcolor3;\n\
                     void main() { gl_FragData[0] = texture(shadowcolor3, vec2(0)); }";
    let plan = build_plan(Loader::Iris, "", "", &[("composite.fsh", composite)]);
    let mipmap_passes = plan.passes.iter().filter(|pass| matches!(pass.kind, PassKind::Mipmaps(_)));
    assert_eq!(mipmap_passes.map(|pass| pass.name.as_str()).collect::<Vec<_>>(), ["mipmaps of shadowcolor3"]);
}

#[test]
fn images_after_the_sixteenth_are_dropped_with_a_warning() {
    let keys = (0..17).map(|index| format!("\nimage.image{index} = none RGBA RGBA8 UNSIGNED_BYTE true false 4 4"));
    let properties = "iris.features.required = CUSTOM_IMAGES".to_owned() + &keys.collect::<String>();
    let composite = "#version 430\nwriteonly uniform image2D image15, image16;\n\
                     void main() { imageStore(image15, ivec2(0), vec4(1)); imageStore(image16, ivec2(0), vec4(1)); }";
    let plan = build_plan(Loader::Iris, &properties, "", &[("composite.fsh", composite)]);
    let is_allocated = |name: &str| plan.textures.contains_key(&TextureKey::Image(name.into()));
    assert_eq!(["image15", "image16"].map(is_allocated), [true, false]);
    let [warning] = &plan.diagnostics[..] else { panic!("{:?}", plan.diagnostics) };
    assert_eq!((warning.code, warning.place.as_ref().unwrap().line), (Some(Code::BadValue), 18));
}

#[test]
fn dh_clouds_accepts_on_and_rejects_fast() {
    let count_warnings = |properties| build_plan(Loader::Iris, properties, "", &[]).diagnostics.len();
    assert_eq!(["dhClouds = on", "dhClouds = fast"].map(count_warnings), [0, 1]);
}
