//! End-to-end tests of `shadebox view`, in a real window under Xvfb.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod harness;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use harness::*;
use shadebox::base::image::Image;

/// A sky that is red in the first 250 columns of the image, and green in the others.
const SPLIT_SKY: &str = "gl_FragCoord.x < 250.0 ? vec3(1, 0, 0) : vec3(0, 1, 0)";

fn read_png(path: &Path) -> Image {
    Image::from_png(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn edit_reloads_and_invalid_edit_shows_an_error_over_the_last_image() {
    let viewer = TestViewer::new("vec3(1, 0, 0)", &[]);
    viewer.run_xdotool("key p");
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED), (CENTER_PIXEL, WHITE), (BANNER_PIXEL, RED)]);
    viewer.write_final_shader(&create_final_shader("vec3(0, 1, 0)"));
    viewer.wait_for_pixels(&[(SKY_PIXEL, GREEN), (BANNER_PIXEL, GREEN)]);

    viewer.write_final_shader(&create_final_shader("undeclared"));
    viewer.wait_for_pixels(&[(SKY_PIXEL, GREEN), (CENTER_PIXEL, WHITE), (BANNER_PIXEL, BANNER_COLOR)]);
    viewer
        .wait_until("the error location in the title", || viewer.get_title().contains("error at shaders/final.fsh:6"));
    assert!(viewer.read_log().contains("vec3 sky = undeclared;"), "{}", viewer.read_log());

    viewer.write_final_shader(&create_final_shader("vec3(0, 0, 1)"));
    viewer.wait_for_pixels(&[(SKY_PIXEL, BLUE), (BANNER_PIXEL, BLUE)]);
    viewer.wait_until("a title with no error", || viewer.get_title().trim() == format!("{PACK_NAME} - shadebox"));
}

#[test]
fn pack_that_fails_its_first_load_reloads_after_a_fix() {
    let viewer = TestViewer::new("undeclared", &[]);
    viewer.wait_for_pixels(&[(BANNER_PIXEL, BANNER_COLOR)]);
    viewer.write_final_shader(&create_final_shader("vec3(1, 0, 0)"));
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED), (BANNER_PIXEL, RED)]);
}

#[test]
fn image_resizes_with_the_window_even_while_the_pack_has_errors() {
    let viewer = TestViewer::new(SPLIT_SKY, &[]);
    viewer.wait_for_pixels(&[([430, 400], RED)]);
    viewer.run_xdotool(&format!("windowsize {} 1040 700", viewer.window_id));
    viewer.wait_for_pixels(&[([490, 650], RED), ([510, 650], GREEN), ([630, 40], GREEN), ([320, 350], WHITE)]);

    viewer.write_final_shader(&create_final_shader("undeclared"));
    viewer.wait_for_pixels(&[(BANNER_PIXEL, BANNER_COLOR)]);
    viewer.run_xdotool(&format!("windowsize {} 940 700", viewer.window_id));
    viewer.wait_for_pixels(&[
        ([490, 650], RED),
        ([510, 650], GREEN),
        ([250, 350], WHITE),
        (BANNER_PIXEL, BANNER_COLOR),
    ]);
}

#[test]
fn render_size_scales_with_the_display_scale_factor() {
    let viewer = TestViewer::with_scale_factor("500x300", "2", SPLIT_SKY, &[]);
    viewer.wait_for_pixels(&[([490, 500], RED), ([510, 500], GREEN), ([990, 500], GREEN)]);
}

#[test]
fn step_pause_resume_time_preset_and_quit_controls_work() {
    let sky = "abs(frameTime - 1.0 / 60.0) < 1e-7 ? vec3(0, 1, 0) \
        : frameTime == 0.001 ? vec3(step(0.5, sunAngle), 1, 1) : vec3(1, 0, 0)";
    let mut viewer = TestViewer::new(sky, &[]);
    viewer.run_xdotool("key p");
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);
    viewer.run_xdotool("key n");
    viewer.wait_for_pixels(&[(SKY_PIXEL, GREEN)]);
    viewer.click_until_sky_is(MIDNIGHT_BUTTON, WHITE);
    viewer.run_xdotool("key p");
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);

    viewer.run_xdotool("key ctrl+q");
    viewer.wait_until("the window to close", || viewer.get_title().is_empty());
    assert!(viewer.wait_for_exit().success(), "{}", viewer.read_log());
}

#[test]
fn literal_is_promoted_once_and_exact_programs_follow_each_edit() {
    let viewer = TestViewer::new("vec3(0.2)", &[]);
    viewer.wait_for_pixels(&[(SKY_PIXEL, [51, 51, 51, 255])]);
    for (recompile_count, gray) in [(1, 102), (2, 153), (3, 204)] {
        viewer.write_final_shader(&create_final_shader(&format!("vec3({})", f32::from(gray) / 255.0)));
        viewer.wait_for_pixels(&[(SKY_PIXEL, [gray, gray, gray, 255])]);
        assert_eq!(viewer.wait_for_exact_programs(recompile_count), 2, "{}", viewer.read_log());
    }
}

#[test]
fn keys_move_and_drag_rotates_the_camera_which_survives_a_reload() {
    let viewer = TestViewer::new("vec3(1, 0, 0)", &[]);
    viewer.wait_for_pixels(&[(CENTER_PIXEL, WHITE)]);
    // A drag of 100 points rotates the camera by 20 degrees.
    let left_pixel = [CENTER_PIXEL[0] - 115, CENTER_PIXEL[1]];
    viewer.run_xdotool("mousemove 100 400 mousedown 1");
    let mut move_count = 0;
    viewer.wait_until("the camera to rotate", || {
        viewer.run_xdotool(&format!("mousemove {} 400", 200 + move_count % 2));
        move_count += 1;
        viewer.read_pixel(CENTER_PIXEL) == RED
    });
    viewer.wait_for_pixels(&[(CENTER_PIXEL, RED), (left_pixel, WHITE)]);
    viewer.run_xdotool("mouseup 1");
    viewer.write_final_shader(&create_final_shader("vec3(0, 1, 0)"));
    viewer.wait_for_pixels(&[(CENTER_PIXEL, GREEN), (left_pixel, WHITE)]);

    viewer.run_xdotool("keydown e");
    viewer.wait_for_pixels(&[(left_pixel, GREEN)]);
}

#[test]
fn chunks_stream_in_as_the_camera_moves() {
    // The lava begins beyond the chunks of the initial load.
    let scene = "base = 'end'\n[camera]\nposition = [0, 70, 300]\nyaw = 0\npitch = 0\n\
                 [[block]]\nstate = 'lava'\nposition = [-1, 68, 450]\nto = [1, 72, 99999]";
    let lava = "#version 120\nuniform int isEyeInWater;\n\
                void main() { gl_FragColor = isEyeInWater == 2 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }";
    let viewer = TestViewer::new("", &[("scene.toml", scene), ("shaders/final.fsh", lava)]);
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);
    viewer.run_xdotool("keydown shift keydown w");
    viewer.wait_for_pixels(&[(SKY_PIXEL, GREEN)]);
}

#[test]
fn copied_command_reproduces_the_screenshot_which_overwrites_no_file() {
    let viewer = TestViewer::new("vec3(uv, TINT)", &[(&format!("../{PACK_NAME}.txt"), "TINT=1.0\n")]);
    fs::write(viewer.get_path("shadebox-1.png"), "existing").unwrap();
    viewer.wait_for_pixels(&[(CENTER_PIXEL, WHITE)]);
    viewer.run_xdotool("key F2 c");
    assert_eq!(viewer.wait_for_log_line("Saved "), "shadebox-2.png");
    assert_eq!(fs::read(viewer.get_path("shadebox-1.png")).unwrap(), b"existing");

    let script = format!("shadebox() {{ \"$0\" \"$@\"; }}; {}", viewer.wait_for_log_line("Copied: "));
    let run = common::run_command(Command::new("sh").args(["-c", &script, BINARY_PATH]).current_dir(&viewer.directory));
    assert_eq!(run.exit_code, Some(0), "{}", run.stderr);
    assert!(read_png(&viewer.get_path("view.png")) == read_png(&viewer.get_path("shadebox-2.png")));
}

#[test]
fn slider_option_is_promoted_once_saved_and_removable_from_the_pack() {
    let extra_files = [
        ("shaders/shaders.properties", "screen = TINT\nsliders = TINT\n"),
        (&format!("../{PACK_NAME}.txt"), "OLD=1\n"),
    ];
    let viewer = TestViewer::new("vec3(1, TINT, 0)", &extra_files);
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);
    viewer.run_xdotool("key 2");
    viewer.click_until_sky_is(OPTION_SLIDER_CENTER, [255, 102, 0, 255]);
    assert_eq!(viewer.wait_for_exact_programs(1), 2, "{}", viewer.read_log());
    viewer.click_until_sky_is(OPTION_SLIDER_END, YELLOW);
    assert_eq!(viewer.wait_for_exact_programs(2), 2, "{}", viewer.read_log());
    let read_settings = || fs::read_to_string(viewer.get_path(&format!("{PACK_NAME}.txt"))).unwrap();
    assert_eq!(read_settings(), "OLD=1\n");
    viewer.click_at(SAVE_BUTTON);
    viewer.wait_for_log_line("Saved ");
    assert_eq!(read_settings(), "TINT=1.0\nOLD=1\n");

    viewer.write_final_shader(&create_final_shader("vec3(0, 0, 1)").replace("TINT", "OTHER"));
    viewer.wait_for_pixels(&[(SKY_PIXEL, BLUE), (BANNER_PIXEL, BLUE)]);
}

#[test]
fn infinite_loop_is_an_error_at_its_line_until_the_next_save() {
    let viewer = TestViewer::new("vec3(1, 0, 0)", &[]);
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);
    viewer.write_final_shader(&create_final_shader(
        "vec3(0); while (sky.r < 1.0) sky += texture2D(depthtex0, uv + sky.xy).rgb * min(sunAngle, 0.0)",
    ));
    viewer.wait_until("the loop's location", || viewer.get_title().contains("error at shaders/final.fsh:6"));
    viewer.write_final_shader(&create_final_shader("vec3(0, 0, 1)"));
    viewer.wait_for_pixels(&[(SKY_PIXEL, BLUE), (BANNER_PIXEL, BLUE)]);
}

#[test]
fn inspector_selects_the_pass_that_wrote_nan() {
    for format in ["RGBA32F", "RGBA8"] {
        find_nan_with_inspector(format);
    }
}

fn find_nan_with_inspector(format: &str) {
    let create_shader = |color: &str| {
        format!(
            "#version 130\n/* DRAWBUFFERS:0 */\n/*\nconst int colortex0Format = {format};\n*/\n\
             uniform float rainStrength;\nvoid main() {{ gl_FragData[0] = vec4({color}); }}\n"
        )
    };
    let nan_shader = create_shader("sqrt(rainStrength - 1.0)");
    let finite_shader = create_shader("0.5");
    let extra_files = [
        ("shaders/composite.vsh", VERTEX_SHADER),
        ("shaders/composite.fsh", &nan_shader),
        ("shaders/composite1.vsh", VERTEX_SHADER),
        ("shaders/composite1.fsh", &finite_shader),
    ];
    let viewer = TestViewer::new("vec3(1, 0, 0)", &extra_files);
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);
    viewer.run_xdotool("key 3");
    viewer.click_until_sky_is(FIRST_NAN_BUTTON, NAN_COLOR);
    viewer.run_xdotool("key c");
    let command = viewer.wait_for_log_line("Copied: ");
    assert!(command.ends_with("--buffer colortex0 --after composite"), "{command}");
}

/// Opens the viewer and starts a frame that takes a software driver hours of CPU time.
fn start_slow_frame() -> TestViewer {
    let viewer = TestViewer::new("vec3(1, 0, 0)", &[]);
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);
    let loops = "for (int i = 0; i < 200; i++) for (int j = 0; j < 200; j++)";
    let statement = "x = sin(x + x.yzwx);";
    let body = format!("vec4 x = gl_FragCoord; {loops} {{ {} }} gl_FragColor = x;", statement.repeat(128));
    viewer.write_final_shader(&format!("#version 120\nvoid main() {{ {body} }}"));
    viewer.wait_until("the slow frame to be reported", || viewer.get_title().contains("(still rendering)"));
    viewer
}

#[test]
fn during_a_slow_frame_the_window_responds_and_quits() {
    let mut viewer = start_slow_frame();
    viewer.run_xdotool("key F2");
    assert_eq!(viewer.wait_for_log_line("Saved "), "shadebox-1.png");
    viewer.run_xdotool("key ctrl+q");
    assert!(viewer.wait_for_exit().success(), "{}", viewer.read_log());
}

#[test]
fn during_a_slow_frame_a_signal_ends_the_process() {
    let mut viewer = start_slow_frame();
    assert!(
        Command::new("sh").args(["-c", &format!("kill -TERM {}", viewer.get_process_id())]).status().unwrap().success()
    );
    assert_eq!(viewer.wait_for_exit().signal(), Some(signal_hook::consts::SIGTERM));
}

#[test]
fn a_draw_error_is_shown_until_a_save_fixes_it() {
    // The program is not compiled until a frame has rain.
    let weather = ("shaders/gbuffers_weather.fsh", "#version 120\nvoid main() { gl_FragData[0] = undeclared; }");
    let scene = ("scene.toml", "base = 'valley'\n[camera]\nposition = [0, 100, 0]\npitch = -60");
    let viewer = TestViewer::new(
        "vec3(1, 0, 0)",
        &[weather, scene, ("shaders/final.fsh", "#version 120\nvoid main() { gl_FragColor = vec4(1, 0, 0, 1); }")],
    );
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);
    // A slider can miss a click whose press and release arrive together.
    viewer.wait_until("the draw error", || {
        viewer.run_xdotool(&format!("mousemove {} {} mousedown 1 sleep 0.1 mouseup 1", RAIN_SLIDER[0], RAIN_SLIDER[1]));
        viewer.get_title().contains("(error at")
    });
    viewer.wait_for_pixels(&[(SKY_PIXEL, RED), (BANNER_PIXEL, BANNER_COLOR)]);
    assert!(viewer.read_log().contains("gbuffers_weather.fsh:2"), "{}", viewer.read_log());

    fs::remove_file(viewer.get_path(PACK_NAME).join(weather.0)).unwrap();
    viewer.write_final_shader("#version 120\nvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    viewer.wait_for_pixels(&[(SKY_PIXEL, GREEN), (BANNER_PIXEL, GREEN)]);
}

#[test]
fn process_exits_cleanly_when_another_client_destroys_the_window() {
    for is_paused in [true, false] {
        let mut viewer = TestViewer::new("vec3(1, 0, 0)", &[]);
        if !is_paused {
            viewer.run_xdotool("key p");
        }
        viewer.wait_for_pixels(&[(SKY_PIXEL, RED)]);
        viewer.run_xdotool(&format!("windowclose {}", viewer.window_id));
        assert!(viewer.wait_for_exit().success() && !viewer.read_log().contains("panicked"), "{}", viewer.read_log());
    }
}

#[test]
fn missing_display_error_suggests_render_watch() {
    let mut command = Command::new(BINARY_PATH);
    let run = common::run_command(command.arg("view").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
    assert_eq!(run.exit_code, Some(2));
    assert!(run.stderr.contains("no display") && run.stderr.contains("--watch"), "{}", run.stderr);
}
