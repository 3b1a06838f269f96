//! Tests the post-processing effects: glow, light shafts and depth of field.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use super::test_scene::*;
use crate::harness::{assert_near, assert_unchanged, iter_pixel_centers, load_bundled_image};

#[test]
fn glow_adds_the_blurred_emission_of_the_specular_map() {
    let lamp = BlockBox::new([0, 100, 0], [0, 100, 0]);
    let scene = TestScene::with_platform(vec3(0.5, 101.5, 3.5), 180.0, 20.0).with_blocks("glowstone", lamp);
    let buffers = ["colortex3", "colortex7@composite", "colortex7", "colortex4"];
    let [light_data, emission, blurred, lit_scene] = scene.read_buffers("GLOW", buffers);

    let specular_map = load_bundled_image("resources/assets/minecraft/textures/block/glowstone_s.png");
    for texel in iter_pixel_centers([16, 16].into()) {
        let level = f32::from(specular_map.pixel(texel.x as u32, texel.y as u32)[3] % 255) / 254.0;
        let pixel = scene.project_point(vec3(texel.x / 16.0, 101.0 - texel.y / 16.0, 1.0));
        assert_near(light_data.sample_nearest(pixel).w, level * level, 0.005, texel);
    }

    // The standard deviation of the blur is 1/50 of the buffer's height.
    let sigma = emission.get_size().y as f32 / 50.0;
    for texel in iter_pixel_centers(emission.get_size()) {
        let get_weight = |tap: Vec2| (-tap.distance_squared(texel) / (2.0 * sigma * sigma)).exp();
        let sum: Vec4 =
            iter_pixel_centers(emission.get_size()).map(|tap| emission.sample_nearest(tap) * get_weight(tap)).sum();
        assert_near(blurred.sample_nearest(texel).x, sum.x / (2.0 * PI * sigma * sigma), 0.005, texel);
    }

    let without_glow = scene.render_image("");
    let with_glow = scene.render_image("GLOW");
    let get_delta = |pixel| with_glow.sample_nearest(pixel).x - without_glow.sample_nearest(pixel).x;
    for pixel in iter_pixel_centers(IMAGE_SIZE) {
        let expected = 0.6 * blurred.sample_linear(pixel / 4.0).x;
        assert_near(get_delta(pixel), expected, 0.01 * with_glow.sample_nearest(pixel).x, pixel);
    }
    let misses_lamp = |margin, pixel| !lamp.intersects_ray(scene.camera.position, scene.get_ray(pixel), margin);
    // The glow extends beyond the lamp's silhouette: `select_pixels` panics otherwise.
    select_pixels(|pixel| misses_lamp(0.02, pixel) && get_delta(pixel) > 0.05);
    assert_unchanged(&without_glow, &with_glow, &select_pixels(|pixel| misses_lamp(0.6, pixel)));
    // The glow does not affect the lighting of surfaces.
    assert_unchanged(&scene.read_buffers("", ["colortex4"])[0], &lit_scene, &select_pixels(|_| true));
}

#[test]
fn light_shafts_are_a_radial_blur_of_the_sky_mask() {
    let pillar = BlockBox::new([10, 100, 0], [10, 120, 1]);
    let create_scene = |yaw| {
        let mut scene = TestScene::with_platform(vec3(0.0, 102.0, 0.0), yaw, -36.0).with_blocks("stone", pillar);
        scene.time = MORNING.ticks;
        scene
    };
    let scene = create_scene(-80.0);
    let [shafts] = scene.read_buffers("LIGHT_SHAFTS", ["colortex8"]);
    let without_shafts = scene.render_image("");
    let with_shafts = scene.render_image("LIGHT_SHAFTS");
    let sun_pixel = scene.project_point(scene.camera.position + MORNING.sun_direction);
    for texel in iter_pixel_centers(shafts.get_size()) {
        let pixel = texel * 4.0;
        let rays = (0..200).map(|step| scene.get_ray(pixel.lerp(sun_pixel, (step as f32 + 0.5) / 200.0)));
        let sky_count = rays.filter(|&ray| !pillar.intersects_ray(scene.camera.position, ray, 0.0)).count();
        let falloff = (-2.5 * scene.get_ray(pixel).normalize().distance(MORNING.sun_direction)).exp();
        assert_near(shafts.sample_nearest(texel).x / falloff, sky_count as f32 / 200.0, 0.15, pixel);
    }

    let get_delta = |pixel| with_shafts.sample_nearest(pixel).x - without_shafts.sample_nearest(pixel).x;
    let sample_shafts = |pixel: Vec2| shafts.sample_linear(pixel / 4.0).x;
    let reference_pixel = (sun_pixel + vec2(8.0, 0.0)).floor() + 0.5;
    let strength = get_delta(reference_pixel) / sample_shafts(reference_pixel);
    assert!(strength > 0.5, "expected a light shaft strength above 0.5, found {strength}");
    for pixel in iter_pixel_centers(IMAGE_SIZE) {
        let tolerance = 0.02 * with_shafts.sample_nearest(pixel).x;
        assert_near(get_delta(pixel), strength * sample_shafts(pixel), tolerance, pixel);
    }
    let facing_away = create_scene(100.0);
    let all_pixels = select_pixels(|_| true);
    assert_unchanged(&facing_away.render_image(""), &facing_away.render_image("LIGHT_SHAFTS"), &all_pixels);
}

#[test]
fn depth_of_field_blurs_out_of_focus_pixels_with_a_disc_kernel() {
    // A card in focus is in front of a wall. Both are black to the left of the center and white to the right.
    let add_quad_pair = |scene: TestScene, size: f32, z: f32| {
        let format_keys = |gray| format!("scale = {size}\ncolor = [{gray}, {gray}, {gray}]");
        let offset = Vec3::X * size / 2.0;
        scene.with_object("quad", Vec3::Z * z - offset, &format_keys(0)).with_object(
            "quad",
            Vec3::Z * z + offset,
            &format_keys(1),
        )
    };
    let scene = add_quad_pair(add_quad_pair(TestScene::empty(), 3.0, -8.0), 100.0, -40.0);
    let sharp = scene.render_image("");
    let blurred = scene.render_image("DEPTH_OF_FIELD APERTURE=4.0");

    let radius = 0.008 * 4.0 * IMAGE_SIZE.y as f32 * 8.0 * (1.0 / 8.0 - 1.0 / 40.0);
    for pixel in select_pixels(|pixel| pixel.y < 30.0) {
        // The expected value is the fraction of the disc that lies on the white side of the edge.
        let offset = ((pixel.x - 96.0) / radius).clamp(-1.0, 1.0);
        let expected = 0.5 + (offset * (1.0 - offset * offset).sqrt() + offset.asin()) / PI;
        let white_level = sharp.sample_nearest(vec2(150.0, pixel.y)).y;
        assert_near(blurred.sample_nearest(pixel).y / white_level, expected, 0.05, pixel);
    }
    let is_on_card = |pixel| (scene.get_ray(pixel) * 8.0).truncate().abs().cmplt(vec2(2.9, 1.4)).all();
    assert_unchanged(&sharp, &blurred, &select_pixels(is_on_card));
}
