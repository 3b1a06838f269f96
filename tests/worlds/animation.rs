//! Renders camera paths, the advancing clock and animated textures as frame sequences.

use std::fs;
use std::io::Cursor;

use shadebox::base::image::Image;
use tempfile::TempDir;

use crate::common::{render_image, run_shadebox};
use crate::resource_packs::{
    BLUE, GREEN, RED, STONE_TEXTURE, TOP_DOWN_ARGUMENTS, create_workspace, encode_frame_strip, write_file,
};
use crate::{FLAT_TERRAIN, save_chunks};

/// Runs `shadebox render <arguments>` with a numbered output sequence, and returns the first pixel of each frame.
fn render_sequence(directory: &TempDir, arguments: &[&str]) -> Vec<[u8; 4]> {
    let output_directory = TempDir::new().unwrap();
    let output_pattern = output_directory.path().join("f%03d.png");
    let run =
        run_shadebox(directory.path(), &[&["render", "-o", output_pattern.to_str().unwrap()], arguments].concat());
    assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
    let files = (0..).map_while(|frame| fs::read(output_directory.path().join(format!("f{frame:03}.png"))).ok());
    files.map(|file| Image::from_png(&file).unwrap().pixels[0]).collect()
}

#[test]
fn the_camera_and_the_clock_advance_and_chunks_are_reloaded() {
    let directory = create_workspace("vec4(cameraPosition.x, worldTime, frameCounter, 255) / 255.0");
    save_chunks(&directory.path().join("world/region"), &FLAT_TERRAIN, [0, 0], [7, 0]);
    let keyframes =
        "[[keyframe]]\nat = 0\nposition = [8, 6, 8]\npitch = 90\n[[keyframe]]\nat = 0.05\nposition = [98, 6, 8]";
    write_file(&directory, "fly.toml", format!("world = 'world'\ntime = 10\ntick_rate = 120\n{keyframes}"));
    let base_arguments = ["pack", "--scene", "fly.toml", "--distance", "1", "--size", "1x1"];
    let with_arguments = |extra_arguments: &[&'static str]| [&base_arguments, extra_arguments].concat();

    let expected =
        [[8, 10, 0], [38, 12, 1], [68, 14, 2], [98, 16, 3], [98, 18, 4]].map(|[x, time, frame]| [x, time, frame, 255]);
    assert_eq!(render_sequence(&directory, &base_arguments), expected[..4]);
    let frames_after_warm_up = render_sequence(&directory, &with_arguments(&["--frames", "2", "--warm-up", "5"]));
    assert_eq!(frames_after_warm_up, [[8, 10, 5, 255], [38, 12, 6, 255]]);
    assert_eq!(render_image(directory.path(), &with_arguments(&["--frames", "3"])).unwrap().pixels, [expected[2]]);
    assert_eq!(render_image(directory.path(), &base_arguments).unwrap().pixels[0][..2], [8, 10]);

    let apng_arguments = with_arguments(&["--frames", "5", "-o", "a.apng"]);
    let run = run_shadebox(directory.path(), &[&["render"], &apng_arguments[..]].concat());
    assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
    let mut reader =
        png::Decoder::new(Cursor::new(fs::read(directory.path().join("a.apng")).unwrap())).read_info().unwrap();
    assert_eq!(reader.info().animation_control.map(|control| (control.num_frames, control.num_plays)), Some((5, 0)));
    for pixel in expected {
        let mut samples = [0; 3];
        reader.next_frame(&mut samples).unwrap();
        let delay = reader.info().frame_control.map(|control| (control.delay_num, control.delay_den));
        assert_eq!((&samples[..], delay), (&pixel[..3], Some((1, 60))));
    }
}

#[test]
fn an_invalid_region_on_the_camera_path_is_reported() {
    let directory = create_workspace("vec4(1.0)");
    write_file(&directory, "world/region/r.1.0.mca", "short");
    write_file(&directory, "fly.toml", "world = 'world'\n[[keyframe]]\nat = 0.01\nposition = [600, 6, 8]");
    let run =
        run_shadebox(directory.path(), &["render", "pack", "--scene", "fly.toml", "--size", "1x1", "-o", "a.apng"]);
    assert!(run.exit_code == Some(0) && run.stderr.contains("r.1.0.mca` is skipped"), "{}", run.stderr);
}

#[test]
fn texture_animations_advance_at_20_ticks_per_second() {
    let directory = create_workspace("texture2D(gtexture, uv)");
    write_file(&directory, &format!("art/{STONE_TEXTURE}.png"), encode_frame_strip(16, &[RED, GREEN, BLUE]));
    let render_ticks = |animation: &str| {
        let metadata = format!(r#"{{"animation": {animation}}}"#);
        write_file(&directory, &format!("art/{STONE_TEXTURE}.png.mcmeta"), metadata);
        let arguments = [&TOP_DOWN_ARGUMENTS[..], &["--resources", "art", "--frames", "10"]].concat();
        let frames = render_sequence(&directory, &arguments);
        assert_eq!(frames[2], frames[0]);
        Vec::from_iter(frames.into_iter().step_by(3))
    };
    assert_eq!(render_ticks(r#"{"frames": [2, {"index": 0, "time": 2}]}"#), [BLUE, RED, RED, BLUE]);
    let expected = [RED, [128, 127, 0, 255], GREEN, [0, 128, 127, 255]];
    assert_eq!(render_ticks(r#"{"frametime": 2, "interpolate": true}"#), expected);
}

#[test]
fn a_pack_error_preserves_the_output_file_and_unordered_keyframes_are_rejected() {
    let directory = create_workspace("undeclared");
    write_file(&directory, "a.apng", "old");
    let run = run_shadebox(directory.path(), &[&["render", "-o", "a.apng"], &TOP_DOWN_ARGUMENTS[..]].concat());
    assert_eq!(run.exit_code, Some(1));
    assert_eq!(fs::read(directory.path().join("a.apng")).unwrap(), b"old");
    write_file(&directory, "back.toml", "[[keyframe]]\nat = 2\n[[keyframe]]\nat = 1");
    let error = render_image(directory.path(), &["pack", "--scene", "back.toml"]).unwrap_err();
    assert!(error.contains("back.toml:3") && error.contains("later than"), "{error}");
}
