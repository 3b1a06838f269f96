//! Tests the G-buffer, the three lights, shadows, ambient occlusion and fog.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::test_scene::*;
use crate::harness::{SampledBuffer, assert_near, assert_unchanged, iter_pixel_centers};

/// Returns the normal of a quad that is rotated by `degrees` about the X axis.
fn get_rotated_normal(degrees: f32) -> Vec3 {
    vec3(0.0, -degrees.to_radians().sin(), degrees.to_radians().cos())
}

#[test]
fn the_gbuffer_stores_normals_and_a_depth_that_reconstructs_positions() {
    let center = vec3(0.0, 0.0, -5.0);
    let normal = get_rotated_normal(-30.0);
    let mut scene = TestScene::empty().with_object("quad", center, "scale = 40\nrotation = [-30, 0, 0]");
    scene.camera.position = vec3(1.0, 0.5, 2.0);
    let [depth, normals, lit_scene] = scene.read_buffers("", ["depthtex0", "colortex2", "colortex4"]);
    for pixel in iter_pixel_centers(IMAGE_SIZE) {
        let view_depth = (center - scene.camera.position).dot(normal) / scene.get_ray(pixel).dot(normal);
        assert_near(depth.sample_nearest(pixel).x, (1.0 - 0.05 / view_depth) / (1.0 - 0.05 / 512.0), 1e-5, pixel);
        assert_near(lit_scene.sample_nearest(pixel).w, view_depth, 0.002 * view_depth, pixel);
        assert_near((normals.sample_rgb(pixel) * 2.0 - 1.0).distance(normal), 0.0, 0.01, pixel);
    }
}

/// Asserts that the light that `option` adds to white quads at eight angles is proportional to `get_intensity` of their
/// normals.
fn assert_light_is_proportional(option: &str, get_intensity: impl Fn(Vec3) -> f32) {
    let angles = [-60.0, -20.0, 20.0, 60.0, 120.0, 160.0, 200.0, 240.0];
    let quads = angles.iter().zip(0..).map(|(&angle, index)| (angle, vec3(index as f32 - 3.5, 0.0, -5.0)));
    let mut scene = TestScene::empty();
    for (angle, position) in quads.clone() {
        scene = scene.with_object("quad", position, &format!("rotation = [{angle}, 0, 0]"));
    }
    let with_light = scene.render_radiance("");
    let without_light = scene.render_radiance(&format!("{option}=false"));

    let get_delta = |position| {
        let pixel = scene.project_point(position);
        (with_light.sample_nearest(pixel) - without_light.sample_nearest(pixel)).y
    };
    let (deltas, intensities): (Vec<_>, Vec<_>) =
        quads.map(|(angle, position)| (get_delta(position), get_intensity(get_rotated_normal(angle)))).unzip();
    let strength = deltas.iter().sum::<f32>() / intensities.iter().sum::<f32>();
    assert!(strength > 0.1, "{option}: expected a strength above 0.1, found {strength}");
    for ((delta, expected), angle) in deltas.iter().zip(intensities).zip(angles) {
        assert_near(delta / strength, expected, 0.02, angle);
    }
    assert_unchanged(&without_light, &with_light, &select_pixels(|pixel| (pixel.y - 64.0).abs() > 16.0));
}

#[test]
fn direct_light_illuminates_surfaces_that_face_the_sun() {
    assert_light_is_proportional("SUN_LIGHT", |normal| normal.dot(NOON.sun_direction).max(0.0));
}

#[test]
fn back_light_illuminates_surfaces_that_face_away_from_the_sun() {
    assert_light_is_proportional("BACK_LIGHT", |normal| normal.dot(-NOON.sun_direction).max(0.0));
}

#[test]
fn sky_light_is_a_hemisphere_light() {
    assert_light_is_proportional("SKY_LIGHT", |normal| (1.0 + normal.y) / 2.0);
}

/// Returns a function from a pixel to its direct light, divided by the maximum over `floor_pixels`.
fn measure_sun_visibility(scene: &TestScene, options: &str, floor_pixels: &[Vec2]) -> impl Fn(Vec2) -> f32 + use<> {
    let [with_sun, albedo] = scene.read_buffers(options, ["colortex4", "colortex1"]);
    let [without_sun] = scene.read_buffers("SUN_LIGHT=false", ["colortex4"]);
    let get_direct_light = move |pixel| {
        (with_sun.sample_nearest(pixel).x - without_sun.sample_nearest(pixel).x)
            / albedo.sample_nearest(pixel).x.powf(2.2)
    };
    let maximum = floor_pixels.iter().map(|&pixel| get_direct_light(pixel)).fold(0.0, f32::max);
    move |pixel| get_direct_light(pixel) / maximum
}

/// Returns the pixels where the floor is within `max_distance` of the camera and is not covered by `occluders`.
fn select_floor_pixels(scene: &TestScene, occluders: &[BlockBox], max_distance: f32) -> Vec<Vec2> {
    select_pixels(|pixel| {
        let ray = scene.get_ray(pixel);
        ray.y < 0.0
            && scene.intersect_plane(pixel, FLOOR_HEIGHT).distance(scene.camera.position) < max_distance
            && !occluders.iter().any(|occluder| occluder.intersects_ray(scene.camera.position, ray, 0.2))
    })
}

/// Asserts that the shadows of `casters` on the floor match ray-traced shadows, except near their edges.
fn assert_shadows_match_ray_tracing(
    scene: &TestScene,
    options: &str,
    sun_direction: Vec3,
    casters: &[BlockBox],
    max_distance: f32,
) {
    let floor_pixels = select_floor_pixels(scene, casters, max_distance);
    let get_visibility = measure_sun_visibility(scene, options, &floor_pixels);
    let mut shadow_pixel_counts = vec![0; casters.len()];
    // The player also casts a shadow. This box bounds the player's model.
    let [x, y, z] = scene.camera.position.as_ivec3().to_array();
    let player = BlockBox::new([x - 1, y - 2, z - 1], [x, y, z]);
    for pixel in floor_pixels {
        let point = scene.intersect_plane(pixel, FLOOR_HEIGHT);
        let margin = 0.25 + 0.06 * point.distance(scene.camera.position);
        if let Some(index) = casters.iter().position(|caster| caster.intersects_ray(point, sun_direction, -margin)) {
            assert_near(get_visibility(pixel), 0.0, 0.03, point);
            shadow_pixel_counts[index] += 1;
        } else if !casters.iter().chain([&player]).any(|caster| caster.intersects_ray(point, sun_direction, margin)) {
            assert_near(get_visibility(pixel), 1.0, 0.03, point);
        }
    }
    assert!(shadow_pixel_counts.iter().all(|&count| count > 0), "pixels in each shadow: {shadow_pixel_counts:?}");
}

/// At noon, the roof's shadow is well north of the area below the roof, where the sky light level is reduced.
const ROOF: BlockBox = BlockBox::new([-3, 107, 0], [2, 109, 5]);

fn create_roof_scene(camera_position: Vec3) -> TestScene {
    TestScene::with_platform(camera_position, 90.0, 35.0).with_blocks("stone", ROOF)
}

#[test]
fn variance_shadows_match_ray_tracing() {
    let scene = create_roof_scene(vec3(8.0, 105.0, -1.0));
    assert_shadows_match_ray_tracing(&scene, "SHADOWS shadowDistance=32.0", NOON.sun_direction, &[ROOF], 20.0);
}

#[test]
fn the_variance_shadow_map_stores_blurred_moments_and_produces_a_penumbra() {
    let scene = create_roof_scene(vec3(8.0, 105.0, -1.0));
    let options = "SHADOWS shadowDistance=32.0";
    let [shadow_map, moments] = scene.read_buffers(options, ["shadowtex0", "shadowcolor0@shadowcomp"]);
    let binomial_weights = [1.0, 4.0, 6.0, 4.0, 1.0].map(|weight| weight / 16.0);
    for texel in iter_pixel_centers(shadow_map.get_size()).step_by(7) {
        let weighted_moments = iter_pixel_centers([5, 5].into()).map(|tap| {
            let depth = shadow_map.sample_nearest(texel + tap - 2.5).x * 2.0 - 1.0;
            vec2(depth, depth * depth) * binomial_weights[tap.x as usize] * binomial_weights[tap.y as usize]
        });
        assert_near(moments.sample_rgb(texel).xy().distance(weighted_moments.sum()), 0.0, 1e-3, texel);
    }
    let floor_pixels = select_floor_pixels(&scene, &[ROOF], 20.0);
    let get_visibility = measure_sun_visibility(&scene, options, &floor_pixels);
    let penumbra_count = floor_pixels.iter().filter(|&&pixel| (0.2..0.8).contains(&get_visibility(pixel))).count();
    assert!(penumbra_count > 40, "expected more than 40 penumbra pixels, found {penumbra_count}");
}

#[test]
fn shadows_fade_to_the_light_map_with_distance() {
    let scene = create_roof_scene(vec3(13.0, 105.0, -1.0));
    let floor_pixels = select_floor_pixels(&scene, &[ROOF], 25.0);
    let get_visibility = measure_sun_visibility(&scene, "SHADOWS shadowDistance=16.0", &floor_pixels);
    let get_floor_point = |pixel| scene.intersect_plane(pixel, FLOOR_HEIGHT);
    let get_fade = |pixel| {
        let t = ((get_floor_point(pixel).distance(scene.camera.position) / 16.0 - 0.8) / 0.18).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    };
    let shadow_pixels = select_pixels(|pixel| {
        floor_pixels.contains(&pixel) && ROOF.intersects_ray(get_floor_point(pixel), NOON.sun_direction, -1.0)
    });
    let pixels_below_roof = select_pixels(|pixel| {
        let point = get_floor_point(pixel);
        floor_pixels.contains(&pixel) && point.x.abs() < 1.5 && (2.0..4.5).contains(&point.z)
    });
    assert!(shadow_pixels.iter().any(|&pixel| get_fade(pixel) < 0.1));
    assert!(shadow_pixels.iter().any(|&pixel| get_fade(pixel) > 0.9));
    for pixel in shadow_pixels.into_iter().filter(|&pixel| get_floor_point(pixel).z < -1.0) {
        assert_near(get_visibility(pixel), get_fade(pixel), 0.04, get_floor_point(pixel));
    }
    for pixel in pixels_below_roof {
        assert_near(get_visibility(pixel), 1.0 - get_fade(pixel), 0.04, get_floor_point(pixel));
    }
}

#[test]
fn cascaded_shadows_match_ray_tracing_at_each_distance_and_sun_position() {
    let casters = [
        BlockBox::new([1, 102, -4], [3, 104, -2]),
        BlockBox::new([-4, 103, -14], [0, 107, -10]),
        BlockBox::new([6, 104, -34], [15, 112, -26]),
    ];
    let mut scene = TestScene::with_platform(vec3(-3.0, 106.0, 4.0), 180.0, 30.0);
    for caster in casters {
        scene = scene.with_blocks("stone", caster);
    }
    scene.distance = 3;
    let options = "SHADOWS SHADOW_CASCADES shadowDistance=64.0 shadowMapResolution=1024";
    for time_of_day in [NOON, MORNING] {
        scene.time = time_of_day.ticks;
        assert_shadows_match_ray_tracing(&scene, options, time_of_day.sun_direction, &casters, 48.0);
    }
    let [shadow_map] = scene.read_buffers(options, ["shadowtex0"]);
    for quadrant in iter_pixel_centers([2, 2].into()) {
        let covered_texels = iter_pixel_centers(shadow_map.get_size() / 2)
            .filter(|&texel| shadow_map.sample_nearest(texel + quadrant.floor() * 512.0).x < 1.0);
        assert!(covered_texels.count() > 1000, "the cascade in quadrant {quadrant} is empty");
    }
}

#[test]
fn ssao_darkens_corners_in_addition_to_baked_occlusion() {
    // The wall is terrain, so its base has baked occlusion. The cube is an entity, which has none.
    let scene = TestScene::with_platform(vec3(0.0, 102.5, 1.0), 180.0, 35.0)
        .with_blocks("white_wool", BlockBox::new([-8, 100, -4], [-1, 102, -4]))
        .with_object("cube", vec3(2.0, 101.0, -4.0), "scale = 2");
    let [without_ssao, albedo] = scene.read_buffers("SUN_LIGHT=false", ["colortex4", "colortex1"]);
    let [with_ssao] = scene.read_buffers("SUN_LIGHT=false SSAO", ["colortex4"]);

    let unoccluded_pixel = scene.project_point(vec3(0.0, FLOOR_HEIGHT, -1.0));
    let get_irradiance =
        |buffer: &SampledBuffer, pixel| buffer.sample_nearest(pixel).z / albedo.sample_nearest(pixel).z.powf(2.2);
    // The baked value increases from 0.6 at the wall to 1 at a distance of one block.
    for (x, baked_occlusion) in [(-2.5, 0.66), (2.0, 1.0)] {
        let pixel = scene.project_point(vec3(x, FLOOR_HEIGHT, -2.85));
        let irradiance = get_irradiance(&without_ssao, pixel);
        assert_near(irradiance / get_irradiance(&without_ssao, unoccluded_pixel), baked_occlusion, 0.04, x);
        // The wall occludes at most half of the hemisphere.
        assert_near(get_irradiance(&with_ssao, pixel) / irradiance, 0.7, 0.2, x);
    }
    let unoccluded_pixels = select_pixels(|pixel| (-1.3..1.0).contains(&scene.intersect_plane(pixel, FLOOR_HEIGHT).z));
    assert_unchanged(&without_ssao, &with_ssao, &unoccluded_pixels);
}

#[test]
fn fog_reduces_contrast_with_distance() {
    let create_floor_scene = |color: &str| {
        let keys = format!("scale = 400\nrotation = [-90, 0, 0]\ncolor = {color}");
        TestScene::empty().with_object("quad", vec3(0.0, -4.0, 0.0), &keys)
    };
    let white_scene = create_floor_scene("[1, 1, 1]");
    let without_fog = white_scene.render_radiance("");
    let with_fog = white_scene.render_radiance("FOG FOG_DENSITY=8.0");
    let fog_only = create_floor_scene("[0, 0, 0]").render_radiance("FOG FOG_DENSITY=8.0");
    let get_distance = |pixel| white_scene.intersect_plane(pixel, -4.0).length();
    for pixel in select_pixels(|pixel| pixel.y > 64.0 && get_distance(pixel) < 100.0) {
        let transmittance = (-8.0 * 0.0016 * (get_distance(pixel) - 12.0).max(0.0)).exp();
        let transmitted = with_fog.sample_nearest(pixel).y - fog_only.sample_nearest(pixel).y;
        assert_near(transmitted / without_fog.sample_nearest(pixel).y, transmittance, 0.005, pixel);
        // The fog color is the sky color at the horizon.
        let horizon_blue = without_fog.sample_nearest(vec2(pixel.x, 63.5)).z;
        assert_near(fog_only.sample_nearest(pixel).z, (1.0 - transmittance) * horizon_blue, 0.02, pixel);
    }
    assert_unchanged(&without_fog, &with_fog, &select_pixels(|pixel| pixel.y < 64.0 || get_distance(pixel) < 12.0));
}
