//! Tests the `windows` pack: alpha-tested grass, and windows that are blended in sorted order.

use glam::{UVec2, uvec2};

use crate::harness::{
    COLOR, DEPTH, FrameCapture, NEAR_PLANE, TestPack, assert_texel_near, blend_over, load_bundled_image, to_rgb,
};

/// The alpha of the white pane in `window.png`.
const PANE_ALPHA: f32 = 0.4;
const RED: [f32; 3] = [1.0, 0.2, 0.2];
const BLUE: [f32; 3] = [0.1, 0.5, 1.0];
const YELLOW: [f32; 3] = [1.0, 0.8, 0.1];
const IMAGE_SIZE: UVec2 = uvec2(7, 7);
/// The index of the pixel at (3, 3), which lies on the view axis.
const CENTER_PIXEL: usize = 24;

#[test]
fn the_floor_cubes_and_windows_are_at_their_scene_positions() {
    const CAMERA_DISTANCE: f32 = 0.15;
    let window_positions = [[-1.5, -0.48], [1.5, 0.51], [0.0, 0.7], [-0.3, -2.3], [0.5, -0.6]];
    let window_cameras = window_positions.map(|[x, z]: [f32; 2]| {
        [-0.45, 0.45].map(|offset| format!("{},0.45,{},180,0", x + offset, z + CAMERA_DISTANCE))
    });
    let top_face_points = [[-1.0, 0.5, -1.0], [2.0, 0.5, 0.0], [4.0, -0.5, 4.0]];
    let overhead_cameras = top_face_points.map(|[x, y, z]: [f32; 3]| format!("{x},{},{z},0,90", y + CAMERA_DISTANCE));
    let mut renderer = TestPack::from_bundled("windows").create_renderer(IMAGE_SIZE);
    for camera in window_cameras.as_flattened().iter().chain(&overhead_cameras) {
        let depth = FrameCapture::record_from_camera(&mut renderer, camera).get_final_buffers()[DEPTH][CENTER_PIXEL][0];
        // At this distance, the far plane's effect on depth is negligible.
        let distance = NEAR_PLANE / (1.0 - depth);
        assert!((distance - CAMERA_DISTANCE).abs() < 0.002, "camera {camera}: the surface distance is {distance}");
    }
}

#[test]
fn grass_below_the_alpha_threshold_writes_neither_color_nor_depth() {
    let grass = load_bundled_image("windows/art/grass.png");
    let wall = "[camera]\nfov = 90\n[[object]]\nmesh = 'quad'\ncolor = [0, 0, 1]\nposition = [0, 0, -2]\nscale = 9\n";
    let capture_scene = |scene: &str| {
        TestPack::from_bundled("windows").with_file("scene.toml", scene).capture_frame(uvec2(grass.width, grass.height))
    };
    let without_grass = capture_scene(wall);
    for alpha in [1.0, 0.11, 0.09] {
        // The quad fills the viewport at one texel per pixel, and is drawn first.
        let quad = "[[object]]\nmesh = 'quad'\ntexture = 'art/grass.png'\nposition = [0, 0, -0.5]\norder = -1";
        let with_grass = capture_scene(&format!("{wall}{quad}\ncolor = [1, 1, 1, {alpha}]"));
        for (pixel, texel) in grass.pixels.iter().enumerate() {
            let passes_alpha_test = f32::from(texel[3]) / 255.0 * alpha >= 0.1;
            let is_changed = |buffer: &str| {
                with_grass.get_final_buffers()[buffer][pixel] != without_grass.get_final_buffers()[buffer][pixel]
            };
            assert_eq!([COLOR, DEPTH].map(is_changed), [passes_alpha_test; 2], "pixel {pixel} at alpha {alpha}");
        }
    }
}

/// Asserts that `pixel` is the result of blending panes of `pane_colors`, which are ordered back to front.
#[track_caller]
fn assert_blended_panes(frame: &FrameCapture, pixel: usize, pane_colors: &[[f32; 3]]) {
    let pass = frame.find_named_pass("translucent objects");
    let background = to_rgb(pass.before[COLOR][pixel]);
    let expected =
        pane_colors.iter().fold(background, |destination, color| blend_over(*color, PANE_ALPHA, destination));
    assert_texel_near(pass.after[COLOR][pixel], &expected, 0.008);
}

#[test]
fn windows_blend_back_to_front_as_the_camera_moves() {
    let mut renderer = TestPack::from_bundled("windows").create_renderer(IMAGE_SIZE);
    for (camera, pane_colors) in [("0.1,0.2,5,180,0", [YELLOW, BLUE, RED]), ("0.1,0.2,-5,0,0", [RED, BLUE, YELLOW])] {
        assert_blended_panes(&FrameCapture::record_from_camera(&mut renderer, camera), CENTER_PIXEL, &pane_colors);
    }
}

#[test]
fn two_windows_at_equal_distance_are_both_drawn() {
    let panes = [(-0.5, RED), (0.5, BLUE)];
    let objects = panes.map(|(x, color)| {
        format!(
            "[[object]]\nmesh = 'quad'\nprogram = 'gbuffers_window'\ntexture = 'art/window.png'\n\
             translucent = true\ncolor = {color:?}\nposition = [{x}, 0, -2]\n"
        )
    });
    let frame =
        TestPack::from_bundled("windows").with_file("scene.toml", &objects.concat()).capture_frame(uvec2(64, 64));
    for (x, color) in panes {
        assert_blended_panes(&frame, frame.get_pixel_index([x + 0.25, 0.25, -2.0]), &[color]);
    }
}
