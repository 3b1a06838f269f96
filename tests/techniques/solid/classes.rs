//! Tests the geometry classes that have special rules: entities, the beacon, the sky, cracks and lines.

use shadebox::minecraft::{GeometryClass, Loader};

use super::{DUSK_SCENE, GALLERY_FRAME, GEOMETRY_ID, IMAGE_SIZE, LIGHT_LEVELS, NORMAL, create_gallery_pack};
use crate::harness::{
    COLOR, DEPTH, FrameCapture, NEAR_PLANE, assert_near, assert_texel_near, blend_over, is_near, to_rgb,
};

/// A point in the torso of the translucent zombie, which is in front of the pool.
const TRANSLUCENT_ZOMBIE_POSITION: [f32; 3] = [-4.6, 65.1, 3.4];

/// Captures the gallery with `program` replaced by a fragment stage that discards every fragment.
fn capture_with_discarding_program(program: &str) -> FrameCapture {
    create_gallery_pack("")
        .without_program(program)
        .with_file(&format!("shaders/{program}.fsh"), "#version 330 core\nvoid main() { discard; }")
        .capture_frame(IMAGE_SIZE)
}

#[test]
fn entities_blend_only_the_color_buffer_and_are_tinted_red_when_hurt() {
    const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
    let frame = create_gallery_pack("")
        .with_replacement("shaders/programs/surface.glsl", "mix(color.rgb,", "mix(vec3(0, 1, 0),")
        .capture_frame(IMAGE_SIZE);
    let pass = frame.find_class_pass(GeometryClass::EntityTranslucent);
    let translucent_pixel = frame.get_pixel_index(TRANSLUCENT_ZOMBIE_POSITION);
    assert_eq!(pass.after[GEOMETRY_ID][translucent_pixel][0], 2.0);
    // The zombie's back face may be drawn before its front face, which blends the pixel twice.
    let one_layer = blend_over(GREEN, 0.5, to_rgb(pass.before[COLOR][translucent_pixel]));
    let two_layers = blend_over(GREEN, 0.5, one_layer);
    let actual = pass.after[COLOR][translucent_pixel];
    assert!(is_near(actual, &one_layer, 0.005) || is_near(actual, &two_layers, 0.005), "{actual:?}");
    for pixel in pass.get_changed_pixels(DEPTH) {
        assert_near(glam::Vec3::from(to_rgb(pass.after[NORMAL][pixel])).length(), 1.0, 0.001, pixel);
    }

    let pig_pixel = frame.get_pixel_index([-1.1, 64.7, 1.8]);
    let zombie_pixel = frame.get_pixel_index([0.5, 65.1, -1.5]);
    let opaque_buffers = frame.find_class_pass(GeometryClass::Entity).after;
    assert_texel_near(opaque_buffers[COLOR][pig_pixel], &[0.3, 0.7, 0.0], 0.001);
    assert_texel_near(opaque_buffers[COLOR][zombie_pixel], &GREEN, 0.001);
    assert_eq!(opaque_buffers[GEOMETRY_ID][zombie_pixel][0], 1.0);
}

#[test]
fn a_translucent_entity_occludes_the_water_behind_it() {
    let is_water_drawn = |frame: &FrameCapture| {
        let water_pixels = frame.find_class_pass(GeometryClass::TerrainTranslucent).get_changed_pixels(COLOR);
        water_pixels.contains(&frame.get_pixel_index(TRANSLUCENT_ZOMBIE_POSITION))
    };
    assert!(!is_water_drawn(&GALLERY_FRAME));
    assert!(is_water_drawn(&capture_with_discarding_program("gbuffers_entities")));
}

#[test]
fn a_fragment_only_program_that_discards_hides_its_class() {
    let frame = capture_with_discarding_program("gbuffers_water");
    for buffer in [COLOR, DEPTH] {
        assert!(frame.find_class_pass(GeometryClass::TerrainTranslucent).is_unchanged(buffer));
        assert!(!GALLERY_FRAME.find_class_pass(GeometryClass::TerrainTranslucent).is_unchanged(buffer));
    }
}

#[test]
fn a_glowing_entity_is_drawn_first_and_is_visible_through_a_wall() {
    let occluded_pixel = GALLERY_FRAME.get_pixel_index([6.2, 65.0, -2.2]);
    let pass = GALLERY_FRAME.find_class_pass(GeometryClass::EntityGlowing);
    assert!(pass.get_changed_pixels(GEOMETRY_ID).iter().all(|&pixel| pass.after[DEPTH][pixel][0] == 0.0));
    assert_eq!(GALLERY_FRAME.get_final_buffers()[GEOMETRY_ID][occluded_pixel][0], 3.0);
    assert_eq!(GALLERY_FRAME.find_class_pass(GeometryClass::Entity).before[GEOMETRY_ID][occluded_pixel][0], 3.0);

    // Iris draws a glowing entity like any other entity, which confirms that the wall occludes this pixel.
    let iris_frame = create_gallery_pack("").with_loader(Loader::Iris).capture_frame(IMAGE_SIZE);
    assert!(
        !iris_frame.find_class_pass(GeometryClass::EntityGlowing).get_changed_pixels(DEPTH).contains(&occluded_pixel)
    );
}

#[test]
fn only_the_back_faces_of_the_beacon_shell_are_drawn() {
    let mut renderer = create_gallery_pack("").create_renderer(IMAGE_SIZE);
    let frame = FrameCapture::record_from_camera(&mut renderer, "-9.5,72,-4.5,180,0");
    let core_pixels = frame.find_class_pass(GeometryClass::BeaconCore).get_changed_pixels(DEPTH);
    assert!(core_pixels.contains(&frame.get_pixel_index([-9.5, 72.0, -6.5])));
    let shell_pass = frame.find_class_pass(GeometryClass::BeaconShell);
    let shell_pixels = shell_pass.get_changed_pixels(COLOR);
    assert!(shell_pixels.contains(&frame.get_pixel_index([-9.28, 72.0, -6.75])));
    for pixel in shell_pixels {
        assert!(!core_pixels.contains(&pixel), "pixel {pixel}: a face of the shell is in front of the core");
        assert_texel_near(shell_pass.after[COLOR][pixel], &to_rgb(shell_pass.before[COLOR][pixel]), 32.0 / 255.0);
        assert_eq!(shell_pass.after[GEOMETRY_ID][pixel][0], 4.0);
    }
}

#[test]
fn one_shared_source_draws_the_sky_the_stars_and_the_sun() {
    let frame = create_gallery_pack(DUSK_SCENE).capture_frame(IMAGE_SIZE);
    let get_color_deltas = |class| {
        let pass = frame.find_class_pass(class);
        assert!([NORMAL, LIGHT_LEVELS, GEOMETRY_ID, DEPTH].iter().all(|buffer| pass.is_unchanged(buffer)), "{class:?}");
        let get_delta = |pixel: usize| {
            [0, 1, 2].map(|channel| pass.after[COLOR][pixel][channel] - pass.before[COLOR][pixel][channel])
        };
        pass.get_changed_pixels(COLOR).into_iter().map(get_delta).collect::<Vec<_>>()
    };
    // Stars add their gray vertex color. The other branch of `skybasic` would add the blue sky color.
    let star_deltas = get_color_deltas(GeometryClass::Stars);
    assert!(star_deltas.iter().all(|&[r, g, b]| r > 0.0 && is_near([r, g, b, 0.0], &[r; 3], 0.002)));

    // The sun texture is white at its center and fades to black.
    let red_deltas: Vec<_> = get_color_deltas(GeometryClass::Sun).iter().map(|delta| delta[0]).collect();
    assert!(red_deltas.iter().any(|red| *red > 0.9) && red_deltas.iter().any(|red| (0.0..0.1).contains(red)));

    let sky_texels = &frame.find_class_pass(GeometryClass::SkyDisc).after[COLOR];
    assert_ne!(sky_texels.first(), sky_texels.last(), "the sky has no gradient");
}

#[test]
fn cracks_darken_the_color_and_preserve_the_rest_of_the_gbuffer() {
    let pass = GALLERY_FRAME.find_class_pass(GeometryClass::Cracks);
    let crack_pixels = pass.get_changed_pixels(COLOR);
    for &pixel in &crack_pixels {
        assert_eq!(pass.after[COLOR][pixel][3], pass.before[COLOR][pixel][3]);
    }
    assert!(crack_pixels.iter().any(|&pixel| pass.after[COLOR][pixel][0] < 0.7 * pass.before[COLOR][pixel][0]));
    assert!([NORMAL, LIGHT_LEVELS, GEOMETRY_ID].iter().all(|buffer| pass.is_unchanged(buffer)));
}

/// A floating block with a selection outline. Its south face is at z = 1.
const OUTLINED_BLOCK_SCENE: &str = "[[block]]\nstate = 'stone'\nposition = [2, 100, 0]\n\
    [player]\ntarget = [2, 100, 0]\nbreaking = false\nchunk_borders = false\nhands = false";

#[test]
fn a_line_has_a_constant_pixel_width_and_is_offset_toward_the_camera() {
    let mut renderer = create_gallery_pack(OUTLINED_BLOCK_SCENE)
        .with_replacement("shaders/lib/settings.glsl", "LINE_WIDTH 3.0", "LINE_WIDTH 4.0")
        .create_renderer(IMAGE_SIZE);
    for distance in [2.0, 10.0] {
        // The block's west edge projects to the vertical center line of the viewport.
        let frame = FrameCapture::record_from_camera(&mut renderer, &format!("2,100.5,{},180,0", 1.0 + distance));
        let pass = frame.find_class_pass(GeometryClass::Outline);
        let center = (IMAGE_SIZE.x * (IMAGE_SIZE.y + 1) / 2) as usize;
        let coverage: Vec<_> = (center - 4..center + 4).map(|pixel| pass.after[GEOMETRY_ID][pixel][0] == 4.0).collect();
        assert_eq!(coverage, [false, false, true, true, true, true, false, false], "at distance {distance}");

        // Depth is proportional to 1 - near / distance.
        let [face_depth, line_depth] = [pass.before, pass.after].map(|snapshot| snapshot[DEPTH][center][0]);
        let line_distance = NEAR_PLANE / (1.0 - line_depth / face_depth * (1.0 - NEAR_PLANE / distance));
        assert_near(line_distance / distance, 255.0 / 256.0, 0.0002, distance);
    }
}

#[test]
fn a_line_can_sample_the_depth_buffer() {
    let replacement = "uniform sampler2D depthtex0;\nvoid main() {\n\
                       float sceneDepth = texelFetch(depthtex0, ivec2(gl_FragCoord.xy), 0).r;\n\
                       gl_FragDepth = sceneDepth;\nwriteUnlit(vec4(1.0 - sceneDepth));";
    let frame = create_gallery_pack("")
        .with_replacement("shaders/programs/line.glsl", "void main() {\n    writeUnlit(vec4(tint, 1.0));", replacement)
        .capture_frame(IMAGE_SIZE);
    let pass = frame.find_class_pass(GeometryClass::Outline);
    for pixel in pass.get_changed_pixels(GEOMETRY_ID) {
        let scene_depth = pass.before[DEPTH][pixel][0];
        assert_texel_near(pass.after[COLOR][pixel], &[1.0 - scene_depth], 0.00002);
        assert_texel_near(pass.after[DEPTH][pixel], &[scene_depth], 0.000001);
    }
}
