//! Block tags in `block.properties`, as `render` and `check` resolve them.

use std::io::Write;

use zip::write::SimpleFileOptions;

use crate::common::{create_temp_directory, render_image, run_shadebox};

const PACK: [(&str, &str); 4] = [
    ("shaders/block.properties", "block.1 = %wooden_doors \\\n  %mod:masonry\nlayer.cutout = %leaves\n"),
    (
        "shaders/gbuffers_terrain.vsh",
        "#version 330 compatibility\nin vec4 mc_Entity;\nout float id;\n\
         void main() { gl_Position = ftransform(); id = mc_Entity.x; }",
    ),
    (
        "shaders/gbuffers_terrain.fsh",
        "#version 330 compatibility\nin float id;\nvoid main() { gl_FragData[0] = vec4(1, 0, step(0.0, id), 1); }",
    ),
    (
        "scene.toml",
        "base = 'gallery'\ncamera = { position = [0.5, 100.5, 0.5], yaw = 0, pitch = 0 }\n\
         block = [{ state = 'bricks', position = [0, 100, 2] }]",
    ),
];

#[test]
fn an_unresolved_tag_is_reported_at_its_line() {
    let directory = create_temp_directory(&PACK);
    for arguments in [&["check", "."][..], &["render", ".", "-o", "out.png", "--size", "16x16", "--distance", "2"]] {
        let run = run_shadebox(directory.path(), arguments);
        let output = run.stdout + &run.stderr;
        assert_eq!((run.exit_code, output.matches("warning[unresolved-tag]").count()), (Some(0), 2), "{output}");
        for expected in ["`mod:masonry` is unknown", "block.properties:2", "`layer.cutout` accepts no tags"] {
            assert!(output.contains(expected), "{expected}: {output}");
        }
    }
}

#[test]
fn a_jar_defines_tags() {
    let directory = create_temp_directory(&PACK);
    let mut jar = zip::ZipWriter::new(std::fs::File::create(directory.path().join("mod.jar")).unwrap());
    for (path, text) in [("assets/mod/icon.txt", ""), ("data/mod/tags/block/masonry.json", r#"{"values": ["bricks"]}"#)]
    {
        jar.start_file(path, SimpleFileOptions::default()).unwrap();
        jar.write_all(text.as_bytes()).unwrap();
    }
    jar.finish().unwrap();

    let get_center_pixel = |extra_arguments: &[&str]| {
        let arguments = [&[".", "--size", "16x16", "--distance", "2"], extra_arguments].concat();
        render_image(directory.path(), &arguments).unwrap().pixel(8, 8)
    };
    assert_eq!(get_center_pixel(&[]), [255, 0, 0, 255]);
    assert_eq!(get_center_pixel(&["--resources", "mod.jar"]), [255, 0, 255, 255]);
}
