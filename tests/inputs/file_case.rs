//! Paths that match a file only on a case-insensitive file system.

use std::io::Write;

use crate::common::create_temp_directory;
use crate::{GREEN_SHADER, assert_contains, run_expecting};

/// Asserts the exit code and the message of `inspect` for a directory and for a zip with `files`.
#[track_caller]
fn assert_reported(files: &[(&str, &str)], expected_code: i32, expected_message: &str) {
    let directory = create_temp_directory(files);
    assert_contains(&run_expecting(expected_code, &directory, "inspect .").stderr, expected_message);

    let mut archive = zip::ZipWriter::new(std::fs::File::create(directory.path().join("pack.zip")).unwrap());
    for (path, content) in files {
        archive.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    assert_contains(&run_expecting(expected_code, &directory, "inspect pack.zip").stderr, expected_message);
}

#[test]
fn miscased_include_gets_a_hint() {
    let shader = format!("{GREEN_SHADER}\n#include \"/lib/common.glsl\"");
    for actual_path in ["shaders/lib/Common.glsl", "shaders/LIB/common.GLSL"] {
        let files = [("shaders/final.fsh", &*shader), ("shaders/lib/other.glsl", ""), (actual_path, "")];
        assert_reported(&files, 1, &format!("`{actual_path}`, which differs only in case"));
    }
}

#[test]
fn miscased_shaders_directory_gets_a_hint() {
    for path in ["Shaders/final.fsh", "wrapper/Shaders/final.fsh"] {
        assert_reported(&[(path, GREEN_SHADER)], 2, "Shaders` differs only in case: rename it to `shaders`");
    }
    let directory = create_temp_directory(&[("Shaders/final.fsh", GREEN_SHADER)]);
    assert_contains(&run_expecting(2, &directory, "inspect Shaders").stderr, "`Shaders` differs only in case");
}

#[test]
fn miscased_textures_buffers_and_meshes_get_a_hint() {
    for (path, content, expected_code) in [
        ("shaders/shaders.properties", "texture.noise = data/file.obj", 0),
        ("shaders/shaders.properties", "iris.features.optional = SSBO\nbufferObject.0 = 16 data/file.obj", 1),
        ("scene.toml", "[[object]]\nmesh = './shaders/data/file.obj'", 2),
    ] {
        let files = [("shaders/final.fsh", GREEN_SHADER), ("shaders/Data/file.obj", ""), (path, content)];
        assert_reported(&files, expected_code, "shaders/Data/file.obj`, which differs only in case");
    }
}

#[test]
fn miscased_optional_file_gets_a_warning() {
    for path in ["shaders/Shaders.properties", "shaders/Block.properties", "Scene.toml"] {
        assert_reported(&[("shaders/final.fsh", GREEN_SHADER), (path, "")], 0, &format!("`{path}` is not read"));
    }
}

#[test]
fn miscased_program_or_manifest_gets_a_hint() {
    for path in ["shaders/Final.fsh", "shaders/World0/final.fsh"] {
        assert_reported(&[(path, GREEN_SHADER)], 2, &format!("`{path}` has the wrong case"));
    }
    let directory = create_temp_directory(&[("shaders/final.fsh", GREEN_SHADER), ("Shadebox.toml", "")]);
    assert_contains(&run_expecting(2, &directory, "test .").stderr, "`Shadebox.toml` has the wrong case");
}
