//! Tests complete scenes through the interface that the renderer uses.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{IVec2, IVec3, Mat4, UVec2, Vec3, Vec4, Vec4Swizzles, vec3};
use strum::VariantArray;

use super::*;
use crate::base::vfs::FileTree;
use crate::gpu_types::{Type, Value};
use crate::minecraft::class::{Category, Projection};
use crate::minecraft::ids::IdMaps;
use crate::minecraft::uniforms::{FRAME_UNIFORMS, find_frame_uniform};
use crate::minecraft::{CloudMode, GeometryClass, Loader, PackRenderSettings, TerrainSettings, TextureId};

const VIEWPORT_SIZE: UVec2 = UVec2::new(1600, 900);

/// A world and its most recent frame.
struct Fixture {
    world: World,
    settings: PackRenderSettings,
    input: FrameInput,
    frame: FrameState,
}

impl Fixture {
    fn new(text: &str) -> Self {
        Self::with_settings(text, PackRenderSettings::default())
    }

    fn with_settings(text: &str, settings: PackRenderSettings) -> Self {
        let source =
            SceneSource::InPack { files: FileTree::in_memory([("scene.toml", text)]), path: "scene.toml".into() };
        let scene = Scene::read(&SceneRequest { source, ..SceneRequest::default() }).unwrap();
        let world = World::build(scene).unwrap();
        let input = world.get_initial_input();
        Self { frame: FrameState::new(&world, &settings, &input, VIEWPORT_SIZE), world, settings, input }
    }

    fn advance_frame(&mut self, seconds: f32) {
        self.frame = self.frame.advance_frame(&self.world, &self.settings, &self.input, VIEWPORT_SIZE, seconds);
    }

    fn get_uniform(&self, name: &str) -> Value {
        uniforms::compute_value(find_frame_uniform(name).expect(name).id, &self.frame)
    }

    fn build_draws(&self) -> Vec<Draw> {
        self.world.build_draw_list(&self.frame, &self.settings)
    }

    fn find_draws(&self, class: GeometryClass) -> Vec<Draw> {
        self.build_draws().into_iter().filter(|draw| draw.class == class).collect()
    }

    fn get_classes(&self) -> HashSet<GeometryClass> {
        self.build_draws().iter().map(|draw| draw.class).collect()
    }

    #[track_caller]
    fn assert_uniform(&self, name: &str, expected: impl Into<Value>) {
        let actual = self.get_uniform(name);
        let expected = expected.into();
        let is_close = match (actual, expected) {
            (Value::Float(actual), Value::Float(expected)) => (actual - expected).abs() < 1e-5,
            (Value::Vec3(actual), Value::Vec3(expected)) => actual.abs_diff_eq(expected, 2e-3),
            _ => actual == expected,
        };
        assert!(is_close, "{name}: expected {expected:?}, found {actual:?}");
    }
}

fn is_sky(class: GeometryClass) -> bool {
    class.get_row().category == Category::Sky
}

fn compute_depth(projection: Mat4, distance: f32) -> f32 {
    projection.project_point3(Vec3::NEG_Z * distance).z * 0.5 + 0.5
}

#[track_caller]
fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() < 2e-6, "expected {expected}, found {actual}");
}

#[test]
fn a_world_can_be_shared_between_threads() {
    let fixture = Fixture::new("");
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| fixture.world.get_initial_input()).join().unwrap()),
        fixture.input
    );
}

#[test]
fn each_uniform_value_has_its_declared_type() {
    let fixture = Fixture::new("");
    for uniform in FRAME_UNIFORMS {
        assert_eq!(Type::from(fixture.get_uniform(uniform.name)), uniform.ty, "{}", uniform.name);
    }
}

#[test]
fn celestial_positions_are_in_view_space() {
    let fixture = Fixture::new("time = 0\ncamera = { yaw = -90, pitch = 30 }");
    let rows = [[0.0, 0.0, 1.0], [0.5, 0.866, 0.0], [-0.866, 0.5, 0.0]];
    assert!((0..3).all(|row| fixture.frame.model_view.row(row).xyz().abs_diff_eq(rows[row].into(), 1e-3)));
    fixture.assert_uniform("upPosition", vec3(0.0, 86.603, 50.0));
    fixture.assert_uniform("sunPosition", vec3(0.0, 67.464, -73.814));
    fixture.assert_uniform("moonPosition", vec3(0.0, -67.464, 73.814));
    fixture.assert_uniform("playerLookVector", vec3(0.866, -0.5, 0.0));
}

#[test]
fn projection_matrices_match_the_loaders() {
    let FrameState { projection, hand_projection, shadow_projection, far, .. } = Fixture::new("").frame;
    assert_eq!(far, 128.0);
    assert_near(projection.x_axis.x, 0.803333);
    assert_near(projection.y_axis.y, 1.428148);
    assert_near(projection.z_axis.z, -1.000195);
    assert_near(projection.w_axis.z, -0.100010);
    assert_near(compute_depth(projection, 10.0), 0.995097);
    assert_near(compute_depth(hand_projection, 0.5), 0.550011);
    assert_near(compute_depth(hand_projection, 1.0), 0.556262);
    assert_near(shadow_projection.x_axis.x, 1.0 / 160.0);
    assert_near(shadow_projection.z_axis.z, -0.007811);
    assert_near(compute_depth(shadow_projection, 0.0), 0.390744);
    assert_eq!(Fixture::new("camera.fov = 30").frame.hand_projection, hand_projection);
}

#[test]
fn only_optifine_exposes_a_perspective_shadow_projection() {
    for loader in [Loader::Iris, Loader::Optifine] {
        let fixture = Fixture::with_settings(
            "",
            PackRenderSettings { loader, shadow_fov: Some(90.0), ..PackRenderSettings::default() },
        );
        assert_eq!(fixture.frame.shadow_projection.z_axis.w, -1.0);
        assert_eq!(fixture.frame.shadow_projection.w_axis.w, if loader == Loader::Iris { 1.0 } else { 0.0 });
        let matches_shadow_pass = fixture.get_uniform("shadowProjection") == fixture.frame.shadow_projection.into();
        assert_eq!(matches_shadow_pass, loader == Loader::Optifine);
    }
}

#[test]
fn current_and_previous_camera_positions_wrap_together() {
    let mut fixture = Fixture::new("camera.position = [29990, 70, -0.25]");
    fixture.assert_uniform("previousCameraPosition", vec3(29990.0, 70.0, -0.25));
    fixture.input.camera.position.x += 20.0;
    fixture.advance_frame(0.1);
    fixture.assert_uniform("cameraPosition", vec3(10.0, 70.0, -0.25));
    fixture.assert_uniform("previousCameraPosition", vec3(-10.0, 70.0, -0.25));
    fixture.assert_uniform("cameraPositionInt", IVec3::new(30010, 70, -1));
    fixture.assert_uniform("cameraPositionFract", vec3(0.0, 0.0, 0.75));
    fixture.input.camera.position.x -= 20.0;
    fixture.advance_frame(0.1);
    fixture.assert_uniform("cameraPosition", vec3(-10.0, 70.0, -0.25));
}

#[test]
fn frame_counters_wrap_to_zero() {
    let mut fixture = Fixture::new("");
    fixture.frame.frame_counter = 720_718;
    fixture.advance_frame(3599.99);
    fixture.assert_uniform("frameCounter", 720_719);
    fixture.assert_uniform("frameTimeCounter", 3599.99);
    fixture.advance_frame(0.016);
    fixture.assert_uniform("frameCounter", 0);
    fixture.assert_uniform("frameTimeCounter", 0.0);
}

#[test]
fn wetness_uses_separate_half_lives_for_rising_and_falling() {
    for (initial_rain, final_rain, seconds) in [(0.0, 1.0, 60.0), (1.0, 0.0, 20.0)] {
        let mut fixture = Fixture::new(&format!("rain = {initial_rain}"));
        fixture.assert_uniform("wetness", initial_rain);
        fixture.input.rain = final_rain;
        for _ in 0..10 {
            fixture.advance_frame(seconds / 10.0);
        }
        fixture.assert_uniform("wetness", 0.5);
    }
    Fixture::new("rain = 1\ndimension = 'end'").assert_uniform("rainStrength", 0.0);
}

#[test]
fn eye_brightness_and_center_depth_are_smoothed() {
    let mut fixture = Fixture::new("");
    fixture.advance_frame(0.013);
    fixture.assert_uniform("eyeBrightnessSmooth", IVec2::new(0, 240));
    fixture.frame.eye_light_smooth.y = 0.0;
    fixture.advance_frame(0.5);
    fixture.assert_uniform("eyeBrightnessSmooth", IVec2::new(0, 70));
    fixture.advance_frame(1.0);
    fixture.assert_uniform("eyeBrightnessSmooth", IVec2::new(0, 155));

    fixture.frame.observe_center_depth(0.0);
    fixture.advance_frame(FrameState::HEADLESS_FRAME_TIME);
    fixture.assert_uniform("centerDepthSmooth", 0.0);
    fixture.frame.observe_center_depth(1.0);
    fixture.assert_uniform("centerDepthSmooth", 0.109101);
}

#[test]
fn a_scene_with_no_base_has_only_objects() {
    let fixture = Fixture::new("[[object]]\nmesh = 'cube'");
    assert_eq!(fixture.frame.model_view, Mat4::IDENTITY);
    assert!(
        fixture.get_classes().is_empty()
            && fixture.world.mesh_terrain(&TerrainSettings::default()).unwrap().count() == 0
    );
}

#[test]
fn each_built_in_scene_has_the_expected_light_fog_type_and_sky() {
    for (name, fog_type, has_sky_light, held_light, ambient_light, sky_class) in [
        ("valley", 0, true, 0, 0.0, Some(GeometryClass::Horizon)),
        ("cave", 0, false, 14, 0.0, Some(GeometryClass::Void)),
        ("underwater", 1, true, 0, 0.0, Some(GeometryClass::Horizon)),
        ("nether", 0, false, 0, 0.1, None),
        ("end", 0, false, 0, 0.0, Some(GeometryClass::EndSky)),
    ] {
        let fixture = Fixture::new(&format!("base = '{name}'"));
        fixture.assert_uniform("isEyeInWater", fog_type);
        fixture.assert_uniform("heldBlockLightValue", held_light);
        fixture.assert_uniform("ambientLight", ambient_light);
        fixture.assert_uniform("hasCeiling", name == "nether");
        assert_eq!(fixture.frame.eye_light[1] > 0, has_sky_light, "{name}");
        let classes = fixture.get_classes();
        match sky_class {
            Some(sky_class) => assert!(classes.contains(&sky_class), "{name}"),
            None => assert!(!classes.iter().any(|class| is_sky(*class)), "{name}"),
        }
        assert!(classes.contains(&GeometryClass::Entity) && classes.contains(&GeometryClass::Hand), "{name}");
        assert_eq!(fixture.world.get_warnings(), [], "{name}");
        for draw in fixture.build_draws() {
            assert!(fixture.world.load_material(&draw.texture).unwrap().is_some(), "{:?}", draw.texture);
        }
    }
}

#[test]
fn the_gallery_has_every_class_in_view() {
    let fixture = Fixture::new("base = 'gallery'\ntime = 13000\nrain = 0.5");
    let draws = fixture.build_draws();
    let sorted_draws = draws.iter().filter(|draw| draw.class.get_row().is_depth_sorted);
    assert!(sorted_draws.is_sorted_by_key(|draw| -draw.transform.w_axis.length_squared()));
    let classes = fixture.get_classes();
    let absent_classes: Vec<_> =
        GeometryClass::VARIANTS.iter().copied().filter(|class| !classes.contains(class)).collect();
    let terrain = [GeometryClass::TerrainSolid, GeometryClass::TerrainCutout, GeometryClass::TerrainTranslucent];
    assert_eq!(absent_classes, [[GeometryClass::EndSky, GeometryClass::Void].as_slice(), &terrain].concat());

    for draw in draws.iter().filter(|draw| !is_sky(draw.class) && draw.class != GeometryClass::Player) {
        let to_clip = match draw.class.get_row().projection {
            Projection::Hand => fixture.frame.hand_projection,
            Projection::Camera => fixture.frame.projection * fixture.frame.model_view,
        };
        let positions = draw.quads.as_flattened().iter().map(|vertex| Vec3::from(vertex.position).extend(1.0));
        let mut clip_positions = positions.map(|position| to_clip * draw.transform * position);
        let is_visible = clip_positions.any(|position| position.xyz().abs().max_element() < position.w);
        assert!(is_visible, "{} {:?}", draw.class, draw.texture);
        assert!(fixture.world.load_material(&draw.texture).unwrap().is_some(), "{:?}", draw.texture);
    }
}

#[test]
fn a_small_camera_move_reuses_all_quads_while_textures_scroll() {
    let mut fixture = Fixture::new("base = 'gallery'\ntime = 13000\nrain = 0.5");
    let previous_draws = fixture.build_draws();
    fixture.input.camera.position.x += 0.1;
    fixture.advance_frame(0.1);
    for (previous, current) in previous_draws.iter().zip(fixture.build_draws()) {
        assert!(Arc::ptr_eq(&previous.quads, &current.quads), "{}", current.class);
        let scrolls = matches!(
            current.class,
            GeometryClass::Glint | GeometryClass::BeaconCore | GeometryClass::BeaconShell | GeometryClass::Weather
        );
        assert_eq!(previous.texture_matrix != current.texture_matrix, scrolls, "{}", current.class);
    }
}

#[test]
fn entity_draws_reflect_glint_hurt_and_alpha() {
    let fixture = Fixture::new("base = 'gallery'");
    let entities = fixture.find_draws(GeometryClass::Entity);
    let glint = &fixture.find_draws(GeometryClass::Glint)[0];
    assert!(entities.iter().any(|draw| Arc::ptr_eq(&draw.quads, &glint.quads) && draw.transform == glint.transform));
    assert_eq!(entities.iter().filter(|draw| draw.entity_color == Vec4::new(1.0, 0.0, 0.0, 0.3)).count(), 1);
    assert!(entities.iter().all(|draw| draw.quads[0][0].color == [255; 4] && draw.quads[0][0].light[1] == 240));
    assert_eq!(fixture.find_draws(GeometryClass::Eyes)[0].quads[0][0].light, [240, 240]);

    let translucent = fixture.find_draws(GeometryClass::EntityTranslucent);
    assert!(translucent.iter().any(|draw| draw.quads[0][0].color[3] == 128));
    assert!(translucent.is_sorted_by_key(|draw| -draw.transform.w_axis.length()));
    for quad in fixture.find_draws(GeometryClass::BeaconShell)[0].quads.iter() {
        let normal = Vec3::from_slice(&quad[0].normal.map(f32::from));
        assert!(normal.dot(quad[0].position.into()) < 0.0, "the shell faces inward");
    }
}

#[test]
fn ids_use_the_id_maps_of_the_pack() {
    let to_owned_pairs =
        |pairs: &[(&str, &str)]| pairs.iter().map(|&(key, list)| (key.into(), list.into())).collect::<Vec<_>>();
    let blocks = to_owned_pairs(&[("block.7", "chest"), ("block.8", "oak_planks"), ("block.9", "torch")]);
    let items = to_owned_pairs(&[("item.3", "torch"), ("item.4", "apple")]);
    let entities = to_owned_pairs(&[("entity.5", "spider")]);
    let ids = IdMaps::new(Some(&blocks), Some(&items), Some(&entities));
    let terrain = TerrainSettings { ids, ..TerrainSettings::default() };
    let settings = PackRenderSettings { terrain, uses_old_hand_light: false, ..PackRenderSettings::default() };
    let text = "base = 'gallery'\nplayer = { main_hand = 'apple', off_hand = 'torch' }";
    let fixture = Fixture::with_settings(text, settings);
    for (name, id) in [
        ("heldItemId", 4),
        ("heldItemId2", 3),
        ("heldBlockLightValue", 0),
        ("heldBlockLightValue2", 14),
        ("currentSelectedBlockId", 8),
    ] {
        fixture.assert_uniform(name, id);
    }
    let hand_item_ids: Vec<_> = fixture.find_draws(GeometryClass::Hand).iter().map(|draw| draw.ids.item).collect();
    assert_eq!(hand_item_ids, [Some(4), Some(9)]);
    assert_eq!(fixture.find_draws(GeometryClass::BlockEntity)[0].ids.block_entity, Some(7));
    assert_eq!(fixture.find_draws(GeometryClass::Eyes)[0].ids.entity, Some(5));
}

#[test]
fn a_pack_can_disable_the_sky_and_the_weather() {
    let settings = PackRenderSettings {
        clouds: CloudMode::Off,
        draws_sun: false,
        draws_moon: false,
        draws_stars: false,
        draws_sky: false,
        draws_weather: false,
        ..PackRenderSettings::default()
    };
    let classes = Fixture::with_settings("base = 'valley'\ntime = 13000\nrain = 0.5", settings).get_classes();
    assert!(!classes.iter().any(|class| is_sky(*class)));
    assert!(!classes.contains(&GeometryClass::Clouds) && !classes.contains(&GeometryClass::Weather));
}

#[test]
fn the_biome_selects_the_precipitation() {
    for (biome, kind, textures) in [("plains", 1, &["rain"][..]), ("snowy_plains", 2, &["snow"]), ("desert", 0, &[])] {
        let fixture = Fixture::new(&format!("base = 'gallery'\nrain = 1\nbiome = '{biome}'"));
        fixture.assert_uniform("biome_precipitation", kind);
        let expected = textures.iter().map(|name| TextureId::Resource(format!("minecraft:environment/{name}").into()));
        assert!(
            fixture.find_draws(GeometryClass::Weather).into_iter().map(|draw| draw.texture).eq(expected),
            "{biome}"
        );
    }
}

#[test]
fn a_falling_entity_snaps_to_the_ground_and_an_unloaded_entity_is_omitted() {
    let bolts = "entity = [{ kind = 'lightning_bolt', position = [0.5, 3e7, 4.5], falls = true }, \
                 { kind = 'lightning_bolt', position = [900, 64, 0] }]";
    let fixture = Fixture::new(&format!("base = 'gallery'\ncamera.position = [0.5, 70, 8.5]\n{bolts}"));
    let positions: Vec<_> =
        fixture.find_draws(GeometryClass::Lightning).iter().map(|draw| draw.transform.w_axis).collect();
    fixture.assert_uniform("lightningBoltPosition", positions[0]);
    // The first bolt is from the gallery's scene file. The second is on top of the gallery's target block.
    assert_eq!(positions[1..], [Vec4::new(0.0, -5.0, -4.0, 1.0)]);
}

#[test]
fn a_block_fill_occludes_rain_and_sky_light() {
    let roof = "[[block]]\nstate = 'stone'\nposition = [-30, 90, -30]\nto = [30, 90, 30]";
    let mut fixture = Fixture::new(&format!("base = 'gallery'\nrain = 1\n{roof}"));
    assert!(fixture.find_draws(GeometryClass::Weather).is_empty() && fixture.frame.eye_light[1] == 0);
    fixture.input.camera.position.y = 92.5;
    fixture.advance_frame(0.1);
    let rain = &fixture.find_draws(GeometryClass::Weather)[0];
    let heights =
        rain.quads.as_flattened().iter().map(|vertex| rain.transform.transform_point3(vertex.position.into()).y);
    assert_eq!(heights.reduce(f32::min), Some(-1.5));
}
