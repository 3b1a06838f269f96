//! Tests the `portal` pack, whose stencil masks select one of two objects at the same position.

use std::collections::BTreeSet;

use glam::uvec2;
use shadebox::render::Renderer;

use crate::harness::{COLOR, DEPTH, FrameCapture, PROPERTIES_PATH, TestPack};

const GEM_COLOR: [f32; 3] = [1.0, 0.15, 0.25];
const CUBE_COLOR: [f32; 3] = [0.2, 0.45, 1.0];
const FRONT_CAMERA: &str = "1,1.8,5,168,5";
const BACK_CAMERA: &str = "-1,1.8,-5,-12,5";

fn create_float_renderer(pack: TestPack) -> Renderer {
    pack.with_appended_line("shaders/lib/lit.fsh", "/*\nconst int colortex0Format = RGBA32F;\n*/")
        .create_renderer(uvec2(96, 96))
}

/// Returns whether `texel` has the hue of `color`. Diffuse lighting scales a color and a specular highlight adds gray,
/// so neither changes the hue.
fn has_hue(texel: [f32; 4], color: [f32; 3]) -> bool {
    let get_hue = |[r, g, b]: [f32; 3]| (r - g).atan2(b - g);
    (get_hue([texel[0], texel[1], texel[2]]) - get_hue(color)).abs() < 0.008
}

fn find_texels_with_hue(frame: &FrameCapture, color: [f32; 3]) -> Vec<[f32; 4]> {
    frame.get_final_buffers()[COLOR].iter().copied().filter(|texel| has_hue(*texel, color)).collect()
}

#[test]
fn each_side_of_the_portal_shows_one_lit_object() {
    let mut renderer = create_float_renderer(TestPack::from_bundled("portal"));
    let cases = [(FRONT_CAMERA, GEM_COLOR, CUBE_COLOR), (BACK_CAMERA, CUBE_COLOR, GEM_COLOR)];
    for (camera, visible_color, hidden_color) in cases {
        let frame = FrameCapture::record_from_camera(&mut renderer, camera);
        let center_texel = frame.get_final_buffers()[COLOR][frame.get_pixel_index([0.0, 1.3, 0.0])];
        assert!(has_hue(center_texel, visible_color), "camera {camera}");
        assert!(find_texels_with_hue(&frame, hidden_color).is_empty(), "camera {camera}");
        let brightness_levels: BTreeSet<_> =
            find_texels_with_hue(&frame, visible_color).iter().map(|texel| (texel[2] * 20.0) as u8).collect();
        assert!(brightness_levels.len() > 1, "camera {camera}: all faces have the same brightness");
    }
}

#[test]
fn both_objects_are_hidden_outside_the_portal() {
    // Viewed edge-on, the masks cover no pixels, and both objects extend beyond the portal's frame.
    let capture_edge_on = |pack| FrameCapture::record_from_camera(&mut create_float_renderer(pack), "5,1.3,0,90,0");
    let masked = capture_edge_on(TestPack::from_bundled("portal"));
    let unmasked = capture_edge_on(
        TestPack::from_bundled("portal").with_appended_line(PROPERTIES_PATH, "stencil.gbuffers_lit = ALWAYS 0"),
    );
    for color in [GEM_COLOR, CUBE_COLOR] {
        assert!(find_texels_with_hue(&masked, color).is_empty(), "{color:?}");
        assert!(!find_texels_with_hue(&unmasked, color).is_empty(), "{color:?}");
    }
}

#[test]
fn a_mask_writes_neither_color_nor_depth() {
    let scene = "[[object]]\nmesh = 'quad'\nprogram = 'gbuffers_mask'\nposition = [0, 0, -1]";
    let get_unchanged_flags = |properties: &str| {
        let frame = TestPack::from_bundled("portal")
            .with_file("scene.toml", scene)
            .with_appended_line(PROPERTIES_PATH, properties)
            .capture_frame(uvec2(8, 8));
        [COLOR, DEPTH].map(|buffer| frame.find_named_pass("objects").is_unchanged(buffer))
    };
    assert_eq!(get_unchanged_flags(""), [true, true]);
    assert_eq!(get_unchanged_flags("colorMask.gbuffers_mask = RGBA\ndepthWrite.gbuffers_mask = true"), [false, false]);
}
