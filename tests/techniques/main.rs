//! Compares the pixels and buffers of the bundled packs with independently computed values.

#[path = "../common/mod.rs"]
mod common;
mod deferred;
mod harness;
mod points;
mod portal;
mod solid;
mod stencil;
mod windows;

use std::collections::BTreeSet;

use shadebox::minecraft::Loader;

use self::harness::TestPack;

#[test]
fn each_bundled_pack_runs_by_name_without_warnings() {
    let empty_directory = tempfile::TempDir::new().unwrap();
    let assert_no_warnings = |arguments: &[&str]| {
        let output = common::run_shadebox(empty_directory.path(), arguments);
        assert!(output.exit_code == Some(0) && !output.stderr.contains("warning"), "{arguments:?}: {}", output.stderr);
    };
    for pack in ["solid", "portal", "points", "deferred", "windows"] {
        let render_arguments = ["render", pack, "-o", "out.png", "--size", "32x18", "--distance", "1"];
        for arguments in [&render_arguments[..], &["check", pack], &["check", pack, "--loader", "optifine"]] {
            assert_no_warnings(arguments);
        }
    }
    for profile in ["LOW", "CINEMATIC"] {
        assert_no_warnings(&["check", "deferred", "--profile", profile]);
    }
}

#[test]
fn solid_and_deferred_render_every_builtin_scene() {
    let loaders = [Loader::Iris, Loader::Optifine].into_iter().cycle();
    for (scene, loader) in ["valley", "gallery", "cave", "underwater", "nether", "end"].into_iter().zip(loaders) {
        for (pack_name, options) in [("solid", ""), ("deferred", "shadowMapResolution=512")] {
            let pack = TestPack::from_bundled(pack_name)
                .with_loader(loader)
                .with_file("scene.toml", &format!("base = '{scene}'"))
                .with_options(options)
                .with_distance(3);
            let mut renderer = pack.create_renderer(glam::uvec2(64, 36));
            renderer.render_frames(1, None, &()).unwrap();
            assert!(renderer.warnings().is_empty(), "{pack_name} on {scene}: {:?}", renderer.warnings());
            let color_count = BTreeSet::from_iter(renderer.read_output_image().unwrap().pixels).len();
            assert!(color_count > 100, "{pack_name} on {scene}: the image has only {color_count} distinct colors");
        }
    }
}
