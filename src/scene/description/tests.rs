//! Parsing and validation of scene files.

use glam::{DVec3, Vec4};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::base::image::Image;
use crate::minecraft::{TextureId, Vertex};
use crate::scene::object::{ObjectMesh, Primitive};

const SQUARE_OBJ: &str = "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0.25\nf 1/1 2/1 3/1 4/1\n";

fn read_scene_with_obj(text: &str, obj: &str) -> Result<Scene> {
    let png = Image::from_fn(2, 1, |x, _| [x as u8, 0, 0, 255]).to_opaque_png();
    let files = FileTree::in_memory([
        ("scenes/scene.toml", text.as_bytes()),
        ("scenes/model.obj", obj.as_bytes()),
        ("art/window.png", &png),
        ("art/broken.png", b"text"),
    ]);
    let source = SceneSource::InPack { files, path: "scenes/scene.toml".to_owned() };
    Scene::read(&SceneRequest { source, ..SceneRequest::default() })
}

fn read_scene(text: &str) -> Result<Scene> {
    read_scene_with_obj(text, SQUARE_OBJ)
}

fn create_request(name: &str) -> SceneRequest {
    SceneRequest { source: SceneSource::Named(name.to_owned()), ..SceneRequest::default() }
}

fn get_vertices(object: &Object) -> &[Vertex] {
    let ObjectMesh::Triangles(vertices) = &object.mesh else { panic!("{:?}", object.mesh) };
    vertices
}

#[test]
fn the_scene_and_the_dimension_default_to_each_other() {
    let resolve_request = |request: SceneRequest| {
        let scene = Scene::read(&request).unwrap();
        let Some(Base::Landscape(landscape)) = scene.base else { panic!("the base is not a landscape") };
        (landscape, scene.dimension)
    };
    assert_eq!(resolve_request(SceneRequest::default()), (Landscape::Valley, Dimension::Overworld));
    assert_eq!(resolve_request(create_request("nether")), (Landscape::Nether, Dimension::Nether));
    let dimension = Some(Dimension::End);
    let default_in_end = SceneRequest { dimension, ..SceneRequest::default() };
    assert_eq!(resolve_request(default_in_end), (Landscape::End, Dimension::End));
    let nether_in_end = SceneRequest { dimension, ..create_request("nether") };
    assert_eq!(resolve_request(nether_in_end), (Landscape::Nether, Dimension::End));
    let error = Scene::read(&create_request("galery")).err().unwrap().to_string();
    assert_eq!(error, "error: there is no built-in scene `galery`, and no such file (did you mean `gallery`?)");
}

#[test]
fn the_documented_examples_are_valid() {
    let examples = include_str!("../../../docs/scenes.md").split("```").filter_map(|block| block.strip_prefix("toml"));
    assert_eq!(examples.map(|text| read_scene(text).unwrap().objects.len()).collect::<Vec<_>>(), [1, 1, 0]);
}

#[test]
fn a_scene_file_extends_its_base() {
    let text = "base = 'cave'\nplayer.off_hand = 'air'\n[[entity]]\nkind = 'pig'\nposition = [1, 2, 3]";
    let scene = read_scene(text).unwrap();
    assert_eq!(scene.entities.len(), Scene::read(&create_request("cave")).unwrap().entities.len() + 1);
    let held_item_names = scene.player.get_held_items().map(|item| item.map(Item::get_name));
    assert_eq!(held_item_names, [Some("minecraft:iron_pickaxe"), None]);
}

#[test]
fn a_file_on_disk_may_reference_any_path_and_the_request_overrides_it() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("scenes/scene.toml");
    let text =
        "\u{feff}time = 1\r\nrain = 0.25\r\ncamera = { fov = 45, yaw = 9 }\r\n[[object]]\r\nmesh = '../a.obj'\r\n";
    crate::base::vfs::write_atomically(&path, text.as_bytes()).unwrap();
    crate::base::vfs::write_atomically(&directory.path().join("a.obj"), SQUARE_OBJ.as_bytes()).unwrap();
    let camera: Camera = "1,2,3,4,5".parse().unwrap();
    let request =
        SceneRequest { time: Some(2), camera: Some(camera.clone()), ..create_request(path.to_str().unwrap()) };
    let scene = Scene::read(&request).unwrap();
    assert_eq!((scene.time, scene.rain), (2, 0.25));
    assert_eq!(scene.camera_overrides.apply_to(Camera::default()), Camera { fov: 45.0, ..camera });
    assert_eq!(scene.watch_paths, [path, directory.path().join("scenes/../a.obj")]);
}

#[test]
fn an_object_is_scaled_then_rotated_then_translated() {
    let text = "[[object]]\nmesh = 'quad'\nprogram = 'gbuffers_water'\nposition = [0, 0, 5]\nrotation = [90, 90, 0]\n\
                scale = [1, 2, 1]\ncolor = [1, 0.5, 0]\ntexture = '../art/window.png'";
    let scene = read_scene(text).unwrap();
    let object = &scene.objects[0];
    assert!(object.transform.transform_point3(DVec3::Y).abs_diff_eq(DVec3::new(2.0, 0.0, 5.0), 1e-9));
    assert_eq!((object.color, object.source_location.line), (Vec4::new(1.0, 0.5, 0.0, 1.0), 3));
    let top_left = get_vertices(object)[0];
    assert_eq!((top_left.position, top_left.uv, top_left.normal), ([-0.5, 0.5, 0.0], [0.0, 0.0], [0, 0, 127, 0]));
    let TextureId::Scene(path) = &object.texture else { panic!("{:?}", object.texture) };
    assert_eq!(scene.textures[path].albedo[0].pixel(1, 0), [1, 0, 0, 255]);
}

#[test]
fn an_obj_file_is_triangulated_and_its_v_coordinate_is_flipped() {
    let scene = read_scene("[[object]]\nmesh = 'model.obj'").unwrap();
    let vertices = get_vertices(&scene.objects[0]);
    assert_eq!(vertices.len(), 6);
    assert!(vertices.iter().all(|vertex| vertex.uv == [0.0, 0.75] && vertex.normal == [0, 0, 127, 0]));
    let obj_with_normals = "v 0 0 0\nv 1 0 0\nv 1 1 0\nvn 0 2 0\nf 1//1 2//1 3//1";
    let scene = read_scene_with_obj("[[object]]\nmesh = 'model.obj'", obj_with_normals).unwrap();
    assert_eq!(get_vertices(&scene.objects[0])[2].normal, [0, 127, 0, 0]);
}

#[test]
fn raw_vertex_data_is_unmodified() {
    let text = "[[object]]\nprimitive = 'lines'\nattributes = [2, 1]\nvertices = [[1, 2.5, 3], [4, 5, 6]]";
    let scene = read_scene(text).unwrap();
    let ObjectMesh::Raw { primitive: Primitive::Lines, attributes, floats } = &scene.objects[0].mesh else { panic!() };
    assert_eq!((&attributes[..], &floats[..]), (&[2, 1][..], &[1.0, 2.5, 3.0, 4.0, 5.0, 6.0][..]));
}

#[test]
fn each_error_is_reported_at_its_line() {
    let block_prefix = "base = 'valley'\n[[block]]\nposition = [0, 0, 0]\n";
    let raw_prefix = "[[object]]\nattributes = [2]\nvertices = [\n[0, 0],\n[1, 1],\n";
    let cube_prefix = "[[object]]\nmesh = 'cube'\n";
    for (prefix, last_line, expected) in [
        ("time = 1\n", "rian = 1", "did you mean `rain`?"),
        ("time = 1\n", "rain = = 1", ""),
        ("time = 1\n", "rain = 2", "from 0 to 1, found 2.0"),
        ("rain = 1\n", "time = -5", "-5"),
        ("future = 1\n", "version = 2", "a newer shadebox may read it"),
        ("time = 1\n", "base = 'vally'", "did you mean `valley`?"),
        ("time = 1\n", "biome = 'dessert'", "did you mean `desert`?"),
        ("time = 1\n", "dimension = 'neither'", "did you mean `nether`?"),
        ("[camera]\n", "positon = [0, 0, 0]", "unknown key `positon`"),
        ("[camera]\n", "position = [0, nan, 0]", "found NaN"),
        ("[camera]\n", "position = [0, 0, 0, 0]", "expected 3 numbers, found 4"),
        ("[camera]\n", "fov = 180", "from 1 to 179"),
        ("time = 1\n", "entity = [{ kind = 'pig', position = [0, 0, 0] }]", "needs a `base`"),
        ("base = 'end'\n[[entity]]\n", "kind = 'shep'", "did you mean `sheep`?"),
        ("base = 'end'\n", "[[entity]]", "missing field `kind`"),
        ("base = 'end'\n[player]\n", "main_hand = 'aple'", "did you mean `apple`?"),
        ("base = 'end'\n", "player.breaking = true", "needs a `target`"),
        (block_prefix, "state = 'glowston'", "did you mean `glowstone`?"),
        (block_prefix, "state = 'oak_log[axis'", "is not a block state"),
        ("base = 'end'\n", "block = [{ state = 'air', position = [0, 0, 0], to = [3e7, 3e7, 3e7] }]", "the limit of"),
        ("time = 1\n", "[[object]]", "needs a `mesh`"),
        ("[[object]]\n", "mesh = 'qaud'", "did you mean `quad`?"),
        ("[[object]]\n", "mesh = 'modle.obj'", "no such file (did you mean `model.obj`?)"),
        (cube_prefix, "texture = '../art/windo.png'", "did you mean `../art/window.png`?"),
        (cube_prefix, "texture = '../../secret.png'", "leads outside the pack"),
        (cube_prefix, "texture = '/art/window.png'", "leads outside the pack"),
        (cube_prefix, "texture = '../art/broken.png'", "not a valid PNG"),
        (cube_prefix, "texture = 'minecraft:block/nothing'", "no resource pack has"),
        (cube_prefix, "scale = [1, 0, 1]", "cannot be 0"),
        (cube_prefix, "scale = inf", "a finite number"),
        (cube_prefix, "stencil_ref = 256", "256"),
        (cube_prefix, "vertices = []", "has a `mesh`"),
        (raw_prefix, "[2, 2, 2]]", "has 3 numbers, but `attributes` adds up to 2"),
        (raw_prefix, "[2, nan]]", "not finite"),
        ("[[object]]\nattributes = [1]\n", "vertices = [[0], [1]]", "triangles need 3 vertices each, found 2"),
        ("[[object]]\nvertices = []\n", "attributes = [5]", "each of 1 to 4 floats"),
    ] {
        let error = read_scene(&format!("{prefix}{last_line}")).err().expect(last_line).to_string();
        let location = format!("scenes/scene.toml:{}: ", prefix.lines().count() + 1);
        assert!(error.starts_with(&location) && error.contains(expected), "{last_line}: {error}");
    }
}

#[test]
fn an_obj_error_names_the_file() {
    for (obj, location, cause) in [
        ("", "scenes/scene.toml:2", "no faces"),
        ("\u{feff}# a\r\nv 0 0 nan\r\nf 1 1 1", "scenes/model.obj:2", "not finite"),
        ("v 0 0 0\n\nf 1 2 3", "scenes/model.obj:3", "out of range"),
    ] {
        let error = read_scene_with_obj("[[object]]\nmesh = 'model.obj'", obj).err().expect(obj).to_string();
        let prefix = format!("{location}: error: cannot read `model.obj`: ");
        assert!(error.starts_with(&prefix) && error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mutated_file_is_accepted_or_rejected_with_a_location(
        offset in 0..260usize,
        deleted_length in 0..6usize,
        replacement in "[\\[\\]=,.'\n0-9eé-]{0,3}",
    ) {
        let mut text = "base = 'end'\nrain = 0.5\n[camera]\nposition = [1, 2, 3]\n[[block]]\nstate = 'stone'\n\
            position = [0, 0, 0]\n[[entity]]\nkind = 'pig'\nposition = [0, 1, 0]\n[[object]]\nmesh = 'model.obj'\n\
            scale = 2\n[[object]]\nprimitive = 'points'\nattributes = [2]\nvertices = [[1, 2], [3, 4]]\n".to_owned();
        text.replace_range(offset.min(text.len())..(offset + deleted_length).min(text.len()), &replacement);
        if let Err(error) = read_scene(&text) {
            prop_assert!(matches!(&error, Error::Input(diagnostic) if diagnostic.place.is_some()), "{error}");
        }
    }

    #[test]
    fn any_obj_file_yields_complete_triangles_or_an_error(
        obj in "(v [01] [01] [01]\n){3}(vt 1 0\n|vn 0 [01] 0\n|o a\n|[fl]( -?[0-3](/[01]?(/[01])?)?){1,4}\n){1,4}",
    ) {
        match read_scene_with_obj("[[object]]\nmesh = 'model.obj'", &obj) {
            Ok(scene) => prop_assert_eq!(get_vertices(&scene.objects[0]).len() % 3, 0),
            Err(error) => prop_assert!(error.to_string().contains("`model.obj`"), "{error}"),
        }
    }
}
