//! Tests the forward-rendered materials: glass, water and crystal.

use glam::{Vec2, Vec3, Vec4, vec3};

use super::test_scene::*;
use crate::harness::{assert_near, assert_unchanged, iter_pixel_centers, load_bundled_image};

/// The pool is one block deep in its western half and three blocks deep elsewhere.
const POOL: BlockBox = BlockBox::new([-6, 100, 1], [5, 102, 9]);
const WATER_HEIGHT: f32 = 102.0 + 8.0 / 9.0;

fn create_pool_scene() -> TestScene {
    TestScene::with_platform(vec3(0.0, 107.0, 0.0), 0.0, 45.0)
        .with_blocks("white_wool", BlockBox::new([-7, 100, 0], [6, 102, 10]))
        .with_blocks("water[level=0]", POOL)
        .with_blocks("white_wool", BlockBox::new([-6, 100, 1], [-1, 101, 9]))
}

/// Returns the pixels inside the top face of `blocks` and the pixels outside their silhouette, both with a margin.
fn select_inside_and_outside(scene: &TestScene, blocks: BlockBox) -> (Vec<Vec2>, Vec<Vec2>) {
    let top_height = blocks.max[1] as f32 + 0.5;
    let is_inside = |pixel| {
        scene.get_ray(pixel).y < 0.0 && blocks.intersects_ray(scene.intersect_plane(pixel, top_height), Vec3::Y, -0.4)
    };
    let is_outside = |pixel| !blocks.intersects_ray(scene.camera.position, scene.get_ray(pixel), 0.1);
    (select_pixels(is_inside), select_pixels(is_outside))
}

/// Returns the midpoint and the half-width of the range of `get_value` over the texture of `block`.
fn get_texture_range(block: &str, get_value: impl Fn(Vec4) -> f32) -> (f32, f32) {
    let texture = load_bundled_image(&format!("resources/assets/minecraft/textures/block/{block}.png"));
    let values = texture.pixels.iter().map(|texel| get_value(Vec4::from(texel.map(f32::from)) / 255.0));
    let minimum = values.clone().fold(1.0, f32::min);
    let maximum = values.fold(0.0, f32::max);
    ((minimum + maximum) / 2.0, (maximum - minimum) / 2.0)
}

#[test]
fn glass_is_blended_over_the_lit_scene_and_is_not_written_to_the_gbuffer() {
    let pane = BlockBox::new([-2, 102, 2], [1, 102, 5]);
    let create_scene = |floor_block| {
        TestScene::with_platform(vec3(0.0, 107.0, 0.0), 0.0, 45.0)
            .with_blocks(floor_block, BlockBox::new([-9, 99, 0], [9, 99, 16]))
            .with_blocks("red_stained_glass", pane)
    };
    let scene = create_scene("white_wool");
    let buffers = ["colortex0@deferred2", "colortex0@gbuffers_water", "colortex4"];
    let [white_before, white_after, lit_scene] = scene.read_buffers("", buffers);
    let [black_before, black_after, _] = create_scene("obsidian").read_buffers("", buffers);
    let (alpha, alpha_deviation) = get_texture_range("red_stained_glass", |texel| texel.w);

    let (inside_pixels, outside_pixels) = select_inside_and_outside(&scene, pane);
    for pixel in inside_pixels {
        let transmittance = (white_after.sample_nearest(pixel).y - black_after.sample_nearest(pixel).y)
            / (white_before.sample_nearest(pixel).y - black_before.sample_nearest(pixel).y);
        assert_near(1.0 - transmittance, alpha, alpha_deviation + 0.01, pixel);
        let floor_depth = (FLOOR_HEIGHT - scene.camera.position.y) / scene.get_ray(pixel).y;
        assert_near(lit_scene.sample_nearest(pixel).w, floor_depth, 0.03, pixel);
    }
    assert_unchanged(&white_before, &white_after, &outside_pixels);
}

#[test]
fn water_color_depends_on_its_depth() {
    let scene = create_pool_scene();
    let without_absorption = scene.render_radiance("");
    let with_absorption = scene.render_radiance("WATER_DEPTH_COLOR");
    // The floor's color is attenuated by Beer's law. The remainder is the water color, which is constant.
    let get_water_color = |point: Vec3| {
        let pixel = scene.project_point(point).floor() + 0.5;
        let thickness = scene.intersect_plane(pixel, point.y).distance(scene.intersect_plane(pixel, WATER_HEIGHT));
        let transmittance = (-vec3(0.42, 0.16, 0.11) * thickness).exp();
        (with_absorption.sample_rgb(pixel) - without_absorption.sample_rgb(pixel) * transmittance)
            / (1.0 - transmittance)
    };
    let expected = get_water_color(vec3(2.5, FLOOR_HEIGHT, 8.0));
    assert!(expected.z > 2.0 * expected.x.abs() && expected.z < 0.3, "the water color {expected} is not dark blue");
    for point in [vec3(-3.0, 102.0, 3.0), vec3(-2.0, 102.0, 8.0), vec3(2.0, FLOOR_HEIGHT, 4.0)] {
        assert_near(get_water_color(point).distance(expected), 0.0, 0.03, point);
    }
    assert_unchanged(&without_absorption, &with_absorption, &select_inside_and_outside(&scene, POOL).1);
}

#[test]
fn waves_refract_the_floor_and_flat_water_does_not() {
    let scene = create_pool_scene().with_blocks("obsidian", BlockBox::new([3, 99, 1], [5, 99, 9]));
    let unrefracted = scene.render_radiance("");
    let refracted = scene.render_radiance("WATER_REFRACTION WAVE_HEIGHT=3.0");
    let (water_pixels, land_pixels) = select_inside_and_outside(&scene, POOL);
    assert_unchanged(&unrefracted, &scene.render_radiance("WATER_REFRACTION WAVE_HEIGHT=0.0"), &water_pixels);
    assert_unchanged(&unrefracted, &refracted, &land_pixels);

    // The maximum wave slope of 0.2 displaces the floor by less than one block, so pixels switch between black and
    // white only near the boundary between the two colors.
    let get_floor_point = |pixel| scene.intersect_plane(pixel, FLOOR_HEIGHT);
    let is_switched = |pixel| (unrefracted.sample_nearest(pixel).y < 0.1) != (refracted.sample_nearest(pixel).y < 0.1);
    let switched_pixels = select_pixels(|pixel| {
        let point = get_floor_point(pixel);
        (4.5..9.0).contains(&point.z) && point.x < 5.0 && is_switched(pixel)
    });
    for pixel in switched_pixels {
        assert_near(get_floor_point(pixel).x, 3.0, 0.8, pixel);
    }
}

#[test]
fn water_has_a_specular_highlight_at_the_reflection_of_the_sun() {
    let scene = create_pool_scene();
    let without_glint = scene.render_radiance("");
    let with_glint = scene.render_radiance("WATER_GLINT WAVE_HEIGHT=0.0");
    let get_glint = |pixel| with_glint.sample_nearest(pixel).x - without_glint.sample_nearest(pixel).x;
    let reflected_sun = NOON.sun_direction * vec3(1.0, -1.0, 1.0);
    let peak_pixel =
        iter_pixel_centers(IMAGE_SIZE).max_by(|&left, &right| get_glint(left).total_cmp(&get_glint(right))).unwrap();
    assert_near(peak_pixel.distance(scene.project_point(scene.camera.position + reflected_sun)), 0.0, 1.5, peak_pixel);
    let peak_glint = get_glint(peak_pixel);
    assert!(peak_glint > 2.0, "expected a peak above 2, found {peak_glint}");
    for pixel in select_pixels(|pixel| scene.get_ray(pixel).angle_between(reflected_sun) > 0.5) {
        assert_near(get_glint(pixel), 0.0, 0.005 * peak_glint, pixel);
    }
    assert_unchanged(&without_glint, &with_glint, &select_inside_and_outside(&scene, POOL).1);
}

#[test]
fn crystal_refracts_by_snells_law() {
    let slab = BlockBox::new([-3, 101, 3], [2, 101, 7]);
    let mut scene = TestScene::with_platform(vec3(0.0, 106.0, 0.0), 0.0, 45.0).with_blocks("ice", slab);
    for z in (3..14).step_by(2) {
        scene = scene.with_blocks("obsidian", BlockBox::new([-9, 99, z], [9, 99, z]));
    }
    let [lit_scene] = scene.read_buffers("", ["colortex4"]);
    let unrefracted = scene.render_radiance("");
    let refracted = scene.render_radiance("CRYSTAL_REFRACTION");
    let (inside_pixels, outside_pixels) = select_inside_and_outside(&scene, slab);

    let (blue_albedo, blue_deviation) = get_texture_range("ice", |texel| texel.z.powf(2.2));
    let mut displaced_count = 0;
    for pixel in inside_pixels {
        let tangential = scene.get_ray(pixel).normalize().with_y(0.0) / 1.5;
        let refracted_ray = tangential.with_y(-(1.0 - tangential.length_squared()).sqrt());
        let exit_point = scene.intersect_plane(pixel, 102.0) + refracted_ray;
        let delta = lit_scene.sample_linear(scene.project_point(exit_point)).z - lit_scene.sample_nearest(pixel).z;
        // The crystal transmits 80 % of the light, tinted by its albedo.
        let actual = (refracted.sample_nearest(pixel).z - unrefracted.sample_nearest(pixel).z) / 0.8;
        assert_near(actual, blue_albedo * delta, 0.04 + (blue_deviation + 0.02) * delta.abs(), pixel);
        displaced_count += usize::from(delta.abs() > 0.5);
    }
    assert!(displaced_count > 200, "expected more than 200 pixels to show another stripe, found {displaced_count}");
    assert_unchanged(&unrefracted, &refracted, &outside_pixels);
}
