//! Tests the program and the blend state of each geometry class. Each program is replaced by one that writes a unique
//! constant color.

use glam::{Vec4, vec4};
use shadebox::minecraft::GeometryClass;

use super::{DUSK_SCENE, IMAGE_SIZE, create_gallery_pack};
use crate::harness::{FrameCapture, PROPERTIES_PATH, TestPack, is_near};

const PROGRAMS: &str = "basic line terrain block entities entities_glowing hand beaconbeam damagedblock spidereyes \
                        armor_glint skybasic skytextured";
const FIRST_TARGET: &str = "colortex4";
const SECOND_TARGET: &str = "colortex5";

/// Computes the blended color from the source and destination colors.
type BlendFunction = fn(Vec4, Vec4) -> Vec4;

const REPLACE: BlendFunction = |src, _| src;
const ALPHA_BLEND: BlendFunction = |src, dst| src * src.w + dst * (1.0 - src.w);
const ADD: BlendFunction = |src, dst| (src * src.w + dst).with_w(src.w);
const ADD_PRESERVING_ALPHA: BlendFunction = |src, dst| (src * src.w + dst).with_w(dst.w);

fn get_program_color(program: &str) -> Vec4 {
    let index = PROGRAMS.split(' ').position(|name| name == program).unwrap() as f32;
    vec4(0.1 + index / 16.0, 0.9 - index / 20.0, 0.3, 0.25 + index / 32.0)
}

fn create_constant_color_pack(scene_toml: &str) -> TestPack {
    PROGRAMS.split(' ').fold(create_gallery_pack(scene_toml), |pack, program| {
        let [r, g, b, a] = get_program_color(program).to_array();
        let shader = format!(
            "#version 330 core\n/* DRAWBUFFERS:45 */\nlayout(location = 0) out vec4 first;\n\
             layout(location = 1) out vec4 second;\nvoid main() {{ first = second = vec4({r}, {g}, {b}, {a}); }}\n\
             /*\nconst int colortex4Format = RGBA32F;\nconst int colortex5Format = RGBA32F;\n*/\n"
        );
        pack.with_file(&format!("shaders/gbuffers_{program}.fsh"), &shader)
    })
}

/// Asserts that each pixel of `buffer` that a class in `table` changes is the color of its program, blended once for
/// each face that covers the pixel.
#[track_caller]
fn assert_blend_functions(frame: &FrameCapture, buffer: &str, table: &[(GeometryClass, &str, BlendFunction)]) {
    for &(class, program, blend) in table {
        let pass = frame.find_class_pass(class);
        let source = get_program_color(program);
        let layer_counts = pass.get_changed_pixels(buffer).into_iter().map(|pixel| {
            let before = pass.before[buffer][pixel];
            let after = pass.after[buffer][pixel];
            let layers =
                std::iter::successors(Some(Vec4::from(before)), |destination| Some(blend(source, *destination)));
            let index = layers.skip(1).take(16).position(|layer| is_near(after, &layer.to_array(), 0.0001));
            1 + index.unwrap_or_else(|| panic!("{class:?}: blending {source} over {before:?} produced {after:?}"))
        });
        // Repeated alpha blending converges to the unblended color, so at least one pixel must have a single layer.
        assert_eq!(layer_counts.min(), Some(1), "{class:?}");
    }
}

#[test]
fn each_class_has_the_default_blend_state_of_optifine() {
    let world_classes: [(_, _, BlendFunction); _] = [
        (GeometryClass::TerrainSolid, "terrain", REPLACE),
        (GeometryClass::TerrainCutout, "terrain", REPLACE),
        (GeometryClass::BlockEntity, "block", REPLACE),
        (GeometryClass::Leash, "basic", REPLACE),
        (GeometryClass::ChunkBorder, "basic", REPLACE),
        (GeometryClass::Entity, "entities", ALPHA_BLEND),
        (GeometryClass::EntityTranslucent, "entities", ALPHA_BLEND),
        (GeometryClass::EntityGlowing, "entities_glowing", ALPHA_BLEND),
        (GeometryClass::Hand, "hand", ALPHA_BLEND),
        (GeometryClass::Outline, "line", ALPHA_BLEND),
        (GeometryClass::Cracks, "damagedblock", |src, dst| (2.0 * src * dst).with_w(src.w)),
        (GeometryClass::Eyes, "spidereyes", ADD_PRESERVING_ALPHA),
        (GeometryClass::Glint, "armor_glint", |src, dst| (src * src + dst).with_w(dst.w)),
        (GeometryClass::BeaconCore, "beaconbeam", REPLACE),
        (GeometryClass::BeaconShell, "beaconbeam", |src, dst| {
            ALPHA_BLEND(src, dst).with_w(src.w + dst.w * (1.0 - src.w))
        }),
    ];
    let sky_classes = [
        (GeometryClass::Horizon, "skybasic", REPLACE),
        (GeometryClass::Sun, "skytextured", ADD),
        (GeometryClass::Stars, "skybasic", ADD),
    ];
    for (scene_toml, table) in [("", &world_classes[..]), (DUSK_SCENE, &sky_classes)] {
        let frame = create_constant_color_pack(scene_toml).with_file(PROPERTIES_PATH, "").capture_frame(IMAGE_SIZE);
        assert_blend_functions(&frame, FIRST_TARGET, table);
        assert_blend_functions(&frame, SECOND_TARGET, table);
    }
}

#[test]
fn blend_keys_override_the_default_per_program_and_per_buffer() {
    let frame = create_constant_color_pack("")
        .with_replacement(PROPERTIES_PATH, "gbuffers_entities.colortex0", "gbuffers_entities.colortex4")
        .capture_frame(IMAGE_SIZE);
    let table: [(_, _, BlendFunction); _] = [
        (GeometryClass::Hand, "hand", REPLACE),
        (GeometryClass::Outline, "line", REPLACE),
        (GeometryClass::Eyes, "spidereyes", ADD_PRESERVING_ALPHA),
        (GeometryClass::Glint, "armor_glint", ADD_PRESERVING_ALPHA),
        (GeometryClass::Cracks, "damagedblock", |src, dst| (2.0 * src * dst).with_w(dst.w)),
        (GeometryClass::Entity, "entities", |src, dst| ALPHA_BLEND(src, dst).with_w(src.w + dst.w * (1.0 - src.w))),
    ];
    assert_blend_functions(&frame, FIRST_TARGET, &table);
    assert_blend_functions(&frame, SECOND_TARGET, &[(GeometryClass::Entity, "entities", REPLACE)]);
}

#[test]
fn a_missing_program_falls_back_to_its_parent() {
    let frame = ["gbuffers_textured", "gbuffers_water", "gbuffers_hand_water"]
        .into_iter()
        .fold(create_constant_color_pack(""), TestPack::without_program)
        .with_appended_line(PROPERTIES_PATH, "blend.gbuffers_basic = off\nblend.gbuffers_terrain = off")
        .capture_frame(IMAGE_SIZE);
    let table = [
        (GeometryClass::ParticleTranslucent, "basic", REPLACE),
        (GeometryClass::TerrainTranslucent, "terrain", REPLACE),
        (GeometryClass::HandTranslucent, "hand", REPLACE),
    ];
    assert_blend_functions(&frame, FIRST_TARGET, &table);
}
