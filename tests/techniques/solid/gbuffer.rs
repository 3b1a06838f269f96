//! Tests the contents of the G-buffer and the output of the deferred pass.

use shadebox::minecraft::{GeometryClass, Loader};

use super::{GALLERY_FRAME, GEOMETRY_ID, IMAGE_SIZE, LIGHT_LEVELS, NORMAL, create_gallery_pack};
use crate::harness::{COLOR, DEPTH, PROPERTIES_PATH, assert_near, assert_texel_near, to_rgb};

#[test]
fn format_directives_in_a_comment_set_the_buffer_formats() {
    let formats = [COLOR, NORMAL, LIGHT_LEVELS, GEOMETRY_ID]
        .map(|buffer| GALLERY_FRAME.get_final_buffers().get_readback(buffer).format.to_string());
    assert_eq!(formats, ["RGBA16F", "RGB16_SNORM", "RG8", "R8UI"]);

    // The camera faces north with a pitch of 11°. The two points are on an open floor and on the west face of a wall.
    let terrain_buffers = GALLERY_FRAME.find_class_pass(GeometryClass::TerrainSolid).after;
    let floor_pixel = GALLERY_FRAME.get_pixel_index([2.0, 64.0, 2.0]);
    let wall_pixel = GALLERY_FRAME.get_pixel_index([5.0, 65.0, -0.5]);
    let (sin, cos) = 11f32.to_radians().sin_cos();
    assert_texel_near(terrain_buffers[NORMAL][floor_pixel], &[0.0, cos, sin], 0.0001);
    assert_texel_near(terrain_buffers[NORMAL][wall_pixel], &[-1.0, 0.0, 0.0], 0.0001);
    assert_eq!(terrain_buffers[LIGHT_LEVELS][floor_pixel][1], 1.0);
    let glint_texels = &GALLERY_FRAME.find_class_pass(GeometryClass::Glint).after[COLOR];
    assert!(glint_texels.iter().any(|texel| texel[2] > 1.0), "{COLOR} is clamped to 1");
}

/// This is undefined behavior in OpenGL, but packs rely on it.
#[test]
fn a_signed_id_round_trips_through_an_unsigned_buffer() {
    let signed_frame = create_gallery_pack("")
        .with_replacement("shaders/lib/gbuffer.glsl", "out uint outId", "out int outId")
        .with_replacement("shaders/lib/gbuffer.glsl", "outId = id", "outId = int(id)")
        .with_replacement("shaders/programs/deferred.glsl", "usampler2D", "isampler2D")
        .capture_frame(IMAGE_SIZE);
    for buffer in [GEOMETRY_ID, COLOR] {
        assert!(signed_frame.get_final_buffers()[buffer] == GALLERY_FRAME.get_final_buffers()[buffer], "{buffer}");
    }
}

#[test]
fn each_class_writes_its_geometry_id() {
    let table = [
        (GeometryClass::TerrainSolid, 1.0),
        (GeometryClass::TerrainCutout, 1.0),
        (GeometryClass::Entity, 1.0),
        (GeometryClass::BlockEntity, 1.0),
        (GeometryClass::Hand, 1.0),
        (GeometryClass::Leash, 1.0),
        (GeometryClass::EntityGlowing, 3.0),
        (GeometryClass::ChunkBorder, 4.0),
        (GeometryClass::Outline, 4.0),
        (GeometryClass::BeaconCore, 4.0),
    ];
    let iris_frame = create_gallery_pack("").with_loader(Loader::Iris).capture_frame(IMAGE_SIZE);
    for (class, optifine_id) in table {
        // Iris has no program for glowing entities.
        let iris_id = if class == GeometryClass::EntityGlowing { 1.0 } else { optifine_id };
        for (frame, expected_id) in [(&*GALLERY_FRAME, optifine_id), (&iris_frame, iris_id)] {
            let pass = frame.find_class_pass(class);
            let pixels = pass.get_changed_pixels(DEPTH);
            assert!(pixels.iter().all(|&pixel| pass.after[GEOMETRY_ID][pixel][0] == expected_id), "{class:?}");
        }
    }
    let sky_pixel = GALLERY_FRAME.get_pixel_index([-4.0, 74.0, -10.0]);
    assert_eq!(GALLERY_FRAME.get_final_buffers()[GEOMETRY_ID][sky_pixel][0], 0.0, "the geometry id of the sky");
}

#[test]
fn the_deferred_pass_lights_only_ids_1_and_3() {
    let pass = GALLERY_FRAME.find_named_pass("deferred");
    let ids = &pass.before[GEOMETRY_ID];
    let is_changed = |pixel: usize| to_rgb(pass.before[COLOR][pixel]) != to_rgb(pass.after[COLOR][pixel]);
    for (id, is_lit) in [(0.0, false), (1.0, true), (2.0, false), (3.0, true), (4.0, false)] {
        let pixels: Vec<_> = (0..ids.len()).filter(|&pixel| ids[pixel][0] == id).collect();
        let changed_fraction = pixels.iter().filter(|&&pixel| is_changed(pixel)).count() as f32 / pixels.len() as f32;
        assert!(
            if is_lit { changed_fraction > 0.95 } else { changed_fraction == 0.0 },
            "id {id}: the fraction of changed pixels is {changed_fraction}"
        );
    }
}

#[test]
fn buffers_are_cleared_to_the_fog_color_white_and_zero() {
    // Below the horizon, the pack draws the sky in `fogColor`.
    let sky_pass = GALLERY_FRAME.find_class_pass(GeometryClass::Horizon);
    let fog_color = to_rgb(*sky_pass.after[COLOR].last().unwrap());
    assert!(fog_color[2] > fog_color[0], "{fog_color:?} is not a daytime fog color");
    let clear_colors = [(COLOR, &fog_color[..]), (NORMAL, &[1.0; 3]), (LIGHT_LEVELS, &[0.0; 2]), (GEOMETRY_ID, &[0.0])];
    for (buffer, clear_color) in clear_colors {
        for texel in &sky_pass.before[buffer] {
            assert_texel_near(*texel, clear_color, 0.001);
        }
    }
}

#[test]
fn only_terrain_has_ambient_occlusion() {
    // A vertex that touches one block has the value 0.8, so the center of the face next to the isolated block has 0.9.
    let terrain_buffers = GALLERY_FRAME.find_class_pass(GeometryClass::TerrainSolid).after;
    for (point, expected) in [([1.5, 64.0, 4.5], 0.9), ([2.5, 64.0, 4.5], 1.0)] {
        assert_near(terrain_buffers[COLOR][GALLERY_FRAME.get_pixel_index(point)][3], expected, 0.01, point);
    }
    for class in [GeometryClass::Hand, GeometryClass::BlockEntity] {
        let pass = GALLERY_FRAME.find_class_pass(class);
        assert!(pass.get_changed_pixels(DEPTH).iter().all(|&pixel| pass.after[COLOR][pixel][3] == 1.0));
    }
}

#[test]
fn shadow_entities_false_excludes_entities_from_the_shadow_map() {
    let excluded_by_key = create_gallery_pack("")
        .with_replacement(PROPERTIES_PATH, "shadowEntities = true", "shadowEntities = false")
        .capture_frame(IMAGE_SIZE);
    let replacement =
        "uniform int renderStage;\nvoid main() {\nif (renderStage == MC_RENDER_STAGE_ENTITIES) discard;\noutColor";
    let excluded_by_shader = create_gallery_pack("")
        .with_replacement("shaders/programs/shadow.glsl", "void main() {\n    outColor", replacement)
        .capture_frame(IMAGE_SIZE);
    let shadow_map = &excluded_by_key.get_final_buffers()["shadowtex0"];
    assert!(*shadow_map == excluded_by_shader.get_final_buffers()["shadowtex0"]);
    assert!(*shadow_map != GALLERY_FRAME.get_final_buffers()["shadowtex0"]);
}
