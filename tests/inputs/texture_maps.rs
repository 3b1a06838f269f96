//! Corrupt `_n` and `_s` maps in a resource pack.

use shadebox::base::image::Image;
use shadebox::base::vfs::write_atomically;

use crate::common::create_temp_directory;
use crate::{read_png, run_expecting};

const VERTEX_SHADER: &str = "#version 120
varying vec2 uv;
void main() { gl_Position = ftransform(); uv = gl_MultiTexCoord0.xy; }";
const FRAGMENT_SHADER: &str = "#version 120
uniform sampler2D gtexture, normals, specular;
varying vec2 uv;
void main() { gl_FragData[0] = texture2D(gtexture, uv) * texture2D(normals, uv).b + texture2D(specular, uv); }";
const SCENE: &str = "base = 'end'
[camera]
position = [0.5, 100.5, 0.5]
yaw = 0
pitch = 0
[[block]]
state = 'stone'
position = [2, 100, 3]
[[object]]
mesh = 'cube'
texture = 'minecraft:custom/cube'
position = [-1.5, 100.5, 3.5]";

#[test]
fn corrupt_map_is_ignored_with_one_warning() {
    let directory = create_temp_directory(&[
        ("pack/shaders/gbuffers_textured.vsh", VERTEX_SHADER),
        ("pack/shaders/gbuffers_textured.fsh", FRAGMENT_SHADER),
        ("pack/scene.toml", SCENE),
    ]);
    let write_texture = |name: &str, content: &[u8]| {
        write_atomically(&directory.path().join("resources/assets/minecraft/textures").join(name), content).unwrap();
    };
    let encode_png = |color: [u8; 4]| Image::from_fn(16, 16, |_, _| color).to_opaque_png();
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
    for (name, color) in ["block/stone.png", "custom/cube.png", "environment/end_sky.png"].into_iter().zip(colors) {
        write_texture(name, &encode_png(color));
    }
    let render = || {
        let run =
            run_expecting(0, &directory, "render pack --resources resources --distance 1 --size 48x24 -o out.png");
        (read_png(directory.path().join("out.png")), run.stderr)
    };
    let (expected_image, _) = render();
    assert!(colors.iter().all(|color| expected_image.pixels.contains(color)));

    write_texture("custom/cube_n.png", &encode_png([0; 4]));
    let corrupt_files =
        ["block/stone_n.png", "custom/cube_s.png", "custom/cube_n.png.mcmeta", "environment/end_sky_n.png"];
    for name in corrupt_files {
        write_texture(name, &encode_png([255; 4])[..40]);
    }
    let (image, stderr) = render();
    assert!(image == expected_image);
    for name in corrupt_files {
        assert_eq!(stderr.matches(name).count(), 1, "{name}: {stderr}");
    }
}
