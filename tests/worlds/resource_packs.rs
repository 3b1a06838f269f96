//! Renders worlds with resource packs through the command line.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use shadebox::base::image::Image;
use shadebox::base::vfs::write_atomically;
use tempfile::TempDir;

use crate::common::{create_temp_directory, render_image, run_shadebox};
use crate::write::Terrain;
use crate::{FLAT_TERRAIN, save_chunks};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const STONE_TEXTURE: &str = "assets/minecraft/textures/block/stone";
/// The arguments that render one pixel of the terrain in `world`, from directly above.
pub const TOP_DOWN_ARGUMENTS: [&str; 9] =
    ["pack", "--world", "world", "--distance", "1", "--size", "1x1", "--camera", "8.5,6,8.5,0,90"];

/// Creates a directory with flat terrain in `world`, and a `pack` whose terrain color is the GLSL `color_expression`.
pub fn create_workspace(color_expression: &str) -> TempDir {
    let vertex_source =
        "#version 120\nvarying vec2 uv;\nvoid main() { gl_Position = ftransform(); uv = gl_MultiTexCoord0.xy; }";
    let uniforms = "uniform sampler2D gtexture, normals, specular, colortex1;\nuniform vec3 cameraPosition;\n\
                    uniform int worldTime, frameCounter;";
    let fragment_source = format!(
        "#version 120\n{uniforms}\nvarying vec2 uv;\nvoid main() {{ gl_FragData[0] =\n{color_expression}\n; }}"
    );
    let directory = create_temp_directory(&[
        ("pack/shaders/gbuffers_terrain.vsh", vertex_source),
        ("pack/shaders/gbuffers_terrain.fsh", &fragment_source),
    ]);
    save_chunks(&directory.path().join("world/region"), &FLAT_TERRAIN, [0, 0], [0, 0]);
    directory
}

/// Encodes a PNG with a vertical strip of square frames, one for each of `colors`.
pub fn encode_frame_strip(frame_size: u32, colors: &[[u8; 4]]) -> Vec<u8> {
    let height = frame_size * colors.len() as u32;
    Image::from_fn(frame_size, height, |_, y| colors[(y / frame_size) as usize]).to_opaque_png()
}

pub fn write_file(directory: &TempDir, path: &str, content: impl AsRef<[u8]>) {
    write_atomically(&directory.path().join(path), content.as_ref()).unwrap();
}

fn render_terrain_pixel(directory: &Path, resource_paths: &[&str]) -> [u8; 4] {
    let resource_arguments: Vec<_> = resource_paths.iter().flat_map(|path| ["--resources", path]).collect();
    render_image(directory, &[&TOP_DOWN_ARGUMENTS[..], &resource_arguments].concat()).unwrap().pixels[0]
}

#[test]
fn a_later_resource_pack_has_priority_as_a_directory_or_a_jar() {
    let directory = create_workspace("texture2D(gtexture, uv)");
    write_file(&directory, &format!("red/wrapper/{STONE_TEXTURE}.png"), encode_frame_strip(512, &[RED]));
    let mut jar = zip::ZipWriter::new(File::create(directory.path().join("client.jar")).unwrap());
    for (path, content) in [("a.class", vec![]), (&format!("{STONE_TEXTURE}.png"), encode_frame_strip(16, &[GREEN]))] {
        jar.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        jar.write_all(&content).unwrap();
    }
    jar.finish().unwrap();
    assert_eq!(render_terrain_pixel(directory.path(), &["red", "client.jar"]), GREEN);
    assert_eq!(render_terrain_pixel(directory.path(), &["client.jar", "red"]), RED);
}

#[test]
fn pbr_maps_format_macros_and_custom_textures_are_read_from_resource_packs() {
    let blue = "#if defined MC_TEXTURE_FORMAT_LAB_PBR && defined MC_TEXTURE_FORMAT_LAB_PBR_1_3\n\
                texture2D(colortex1, uv).b\n#else\n0.0\n#endif";
    let directory =
        create_workspace(&format!("vec4(texture2D(normals, uv).r, texture2D(specular, uv).g,\n{blue}\n, 1.0)"));
    let properties = "texture.gbuffers.colortex1 = minecraft:textures/misc/own.png";
    write_file(&directory, "pack/shaders/shaders.properties", properties);
    write_file(&directory, &format!("maps/{STONE_TEXTURE}_n.png"), encode_frame_strip(32, &[RED]));
    write_file(&directory, &format!("maps/{STONE_TEXTURE}_s.png"), encode_frame_strip(8, &[GREEN]));
    write_file(&directory, "maps/assets/minecraft/textures/misc/own.png", encode_frame_strip(1, &[[0, 0, 77, 255]]));
    write_file(&directory, "format/assets/minecraft/optifine/texture.properties", "format=lab-pbr/1.3");
    assert_eq!(render_terrain_pixel(directory.path(), &["maps"]), [255, 255, 0, 255]);
    assert_eq!(render_terrain_pixel(directory.path(), &["format", "maps"]), [255, 255, 77, 255]);
}

#[test]
fn one_warning_lists_all_blocks_with_fallback_models() {
    let directory = create_workspace("texture2D(gtexture, uv)");
    let layers = ["tuff", "mod:ruby", "stone", "red_concrete"];
    let get_block = |position: glam::IVec3| *layers.get(position.y as usize).unwrap_or(&"air");
    save_chunks(&directory.path().join("world/region"), &Terrain { block: &get_block, ..FLAT_TERRAIN }, [0, 0], [0, 0]);
    let run = run_shadebox(directory.path(), &[&["render", "-o", "out.png"], &TOP_DOWN_ARGUMENTS[..]].concat());
    assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    for expected in ["mod:ruby, red_concrete, tuff", "--resources", ".jar"] {
        assert!(run.stderr.contains(expected), "{}", run.stderr);
    }
    let [r, g, b, _] = Image::from_png(&fs::read(directory.path().join("out.png")).unwrap()).unwrap().pixels[0];
    assert!(r > 120 && g < 70 && b < 70, "{r} {g} {b}");
}

#[test]
fn a_shot_uses_the_world_and_the_resource_packs_of_its_scene() {
    let directory = create_workspace("texture2D(gtexture, uv)");
    fs::rename(directory.path().join("world"), directory.path().join("pack/world")).unwrap();
    write_file(&directory, &format!("pack/art/{STONE_TEXTURE}.png"), encode_frame_strip(16, &[BLUE]));
    write_file(
        &directory,
        "pack/scenes/a.toml",
        "world = '../world'\nresources = ['../art']\n[camera]\nposition = [8, 6, 8]\npitch = 90",
    );
    let project_file = "[[shot]]\nname = 'a'\nscene = 'scenes/a.toml'\nsize = '4x4'\ndistance = 1";
    write_file(&directory, "pack/shadebox.toml", project_file);
    let run = run_shadebox(directory.path(), &["test", "pack", "--update"]);
    assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
    let mut files = walkdir::WalkDir::new(directory.path()).into_iter().flatten();
    let reference = files.find(|entry| entry.file_name() == "a.png").unwrap();
    assert_eq!(Image::from_png(&fs::read(reference.path()).unwrap()).unwrap().pixels, [BLUE; 16]);
}
