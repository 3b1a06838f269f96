//! Tests `render --watch` through the binary.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;

use serde_json::{Value as Json, json};

use super::*;

/// The time to wait for an unexpected event, which is several times the watcher's debounce delay.
const IDLE_TIMEOUT: Duration = Duration::from_millis(200);

/// A running `render --watch` process, whose output image is inside the pack.
struct WatchProcess<'a> {
    working_directory: &'a Path,
    arguments: Vec<&'a str>,
    child: Child,
    stdout_lines: mpsc::Receiver<String>,
}

impl<'a> WatchProcess<'a> {
    const OUTPUT_PATH: &'static str = "pack/renders/out.png";

    fn start(workspace: &'a Workspace, arguments: &[&'a str]) -> Self {
        Self::start_in(workspace.0.path(), arguments)
    }

    fn start_in(working_directory: &'a Path, arguments: &[&'a str]) -> Self {
        let arguments = [arguments, &["--size", "8x8"]].concat();
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadebox"));
        command.current_dir(working_directory).args(["render", "--watch", "--format", "json", "-o", Self::OUTPUT_PATH]);
        let mut child = command.args(&arguments).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, stdout_lines) = mpsc::channel();
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { working_directory, arguments, child, stdout_lines }
    }

    fn receive_event(&self) -> Json {
        serde_json::from_str(
            &self.stdout_lines.recv_timeout(TIMEOUT).expect("an event should arrive before the timeout"),
        )
        .unwrap()
    }

    /// Suspends the process while `make_changes` runs, so that the changes form one burst even on a busy machine.
    fn batch_changes(&self, make_changes: impl FnOnce()) {
        let send_signal =
            |name: &str| Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]).status();
        assert!(send_signal("STOP").unwrap().success());
        make_changes();
        assert!(send_signal("CONT").unwrap().success());
    }

    fn read_output(&self) -> Image {
        Image::from_png(&fs::read(self.working_directory.join(Self::OUTPUT_PATH)).unwrap()).unwrap()
    }

    /// Asserts that the next event is a frame that compiled `expected_labels` and has the given color at its center.
    #[track_caller]
    fn expect_frame(&self, expected_labels: &[&str], [red, green, blue]: [u8; 3]) {
        let event = self.receive_event();
        assert_eq!((&event["event"], &event["compiled"]), (&json!("frame"), &json!(expected_labels)), "{event}");
        assert!(event["ms"].is_u64());
        assert_eq!(self.read_output().pixels[36], [red, green, blue, 255]);
    }

    /// Skips events until a frame's red channel equals `red`. Non-atomic changes can produce several events.
    #[track_caller]
    fn wait_for_red(&self, red: u8) {
        while self.receive_event()["event"] != "frame" || self.read_output().pixels[0][0] != red {}
    }

    #[track_caller]
    fn expect_error(&self) -> Json {
        let event = self.receive_event();
        assert_eq!(event["event"], "error", "{event}");
        event["diagnostics"][0].clone()
    }

    /// Asserts that the output image equals that of a new `render` process, and that no further event arrives.
    #[track_caller]
    fn expect_idle_and_up_to_date(&self) {
        assert_eq!(
            self.read_output().pixels,
            common::render_image(self.working_directory, &self.arguments).unwrap().pixels
        );
        assert_eq!(self.stdout_lines.recv_timeout(IDLE_TIMEOUT), Err(mpsc::RecvTimeoutError::Timeout));
    }
}

impl Drop for WatchProcess<'_> {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            _ = self.child.wait();
        }
    }
}

#[test]
fn each_shader_save_emits_one_event_and_compiles_only_the_affected_programs() {
    let workspace = Workspace::new();
    let watch = WatchProcess::start(&workspace, &["pack"]);
    watch.expect_frame(&["composite", "final"], [51, 0, 0]);

    fs::write(workspace.resolve_path(LIBRARY_PATH), create_library("0.4")).unwrap();
    watch.expect_frame(&["composite"], [102, 0, 0]);
    workspace.write_file(
        LIBRARY_PATH,
        format!("// A comment.\n\n{}float unused() {{ return 1.0; }}", create_library("\t 0.4 /* too */")),
    );
    watch.expect_frame(&[], [102, 0, 0]);

    workspace.write_file(LIBRARY_PATH, create_library("undeclared"));
    let error = watch.expect_error();
    assert_eq!((&error["file"], &error["line"]), (&json!(LIBRARY_PATH), &json!(3)));
    assert_eq!(watch.read_output().pixels[0], [102, 0, 0, 255]);
    workspace.write_file(LIBRARY_PATH, create_library("0.4"));
    watch.expect_frame(&[], [102, 0, 0]);

    // Saves as Vim does: renames the old file, writes a new file, and removes the old file.
    let backup = workspace.resolve_path("shaders/lib/tint.glsl~");
    watch.batch_changes(|| {
        fs::rename(workspace.resolve_path(LIBRARY_PATH), &backup).unwrap();
        fs::write(workspace.resolve_path(LIBRARY_PATH), create_library("0.6")).unwrap();
        fs::remove_file(backup).unwrap();
    });
    watch.expect_frame(&["composite"], [153, 0, 0]);

    let write_library = |tenths| {
        fs::write(workspace.resolve_path(LIBRARY_PATH), create_library(&format!("{tenths}.0 / 10.0"))).unwrap()
    };
    watch.batch_changes(|| (0..=10).for_each(write_library));
    watch.expect_frame(&["composite"], [255, 0, 0]);

    workspace.write_file("shaders/.final.fsh.swp", "an editor's swap file");
    let mut log_file = fs::File::create(workspace.resolve_path("events.log")).unwrap();
    log_file.write_all(b"a file that is still open").unwrap();
    watch.expect_idle_and_up_to_date();
}

#[test]
fn changed_properties_settings_and_textures_and_added_or_removed_files_trigger_a_reload() {
    let workspace = Workspace::new();
    fs::remove_dir_all(workspace.resolve_path("shaders/lib")).unwrap();
    let watch = WatchProcess::start(&workspace, &["pack"]);
    assert_eq!(watch.expect_error()["line"], 2);
    watch.batch_changes(|| workspace.write_file(LIBRARY_PATH, create_library("0.2")));
    watch.expect_frame(&["composite", "final"], [51, 0, 0]);

    workspace.write_file(PROPERTIES_PATH, "uniform.float.blue = 0.8");
    watch.expect_frame(&[], [51, 0, 204]);
    workspace.write_file("../pack.txt", "GREEN=0.4");
    watch.expect_frame(&["composite"], [51, 102, 204]);

    workspace.write_file("shaders/composite1.fsh", COMPOSITE_SOURCE.replace("red()", "1.0"));
    watch.expect_frame(&["composite1"], [255, 102, 204]);
    fs::remove_file(workspace.resolve_path("shaders/composite1.fsh")).unwrap();
    watch.expect_frame(&[], [51, 102, 204]);

    workspace.write_file("shaders/paint.png", create_png([1, 2, 3, 255]));
    watch.expect_frame(&[], [51, 102, 204]);
    workspace.write_file(PROPERTIES_PATH, "program.composite.enabled = false\ntexture.composite.colortex0 = paint.png");
    watch.expect_frame(&[], [1, 2, 3]);
    workspace.write_file("shaders/paint.png", create_png([4, 5, 6, 255]));
    watch.expect_frame(&[], [4, 5, 6]);
    watch.expect_idle_and_up_to_date();
}

#[test]
fn scene_and_its_textures_are_watched_inside_and_outside_the_pack() {
    for (scene_directory, arguments) in [("", &["pack"][..]), ("../scenes/", &["pack", "--scene", "scenes/scene.toml"])]
    {
        let workspace = Workspace::new();
        let write_scene = |color: &str| {
            let camera = "[camera]\nposition = [0.0, 0.0, -2.0]\nyaw = 0.0\npitch = 0.0";
            let text = format!("{camera}\n[[object]]\nmesh = 'cube'\ntexture = 'art/cube.png'\ncolor = {color}");
            workspace.write_file(&format!("{scene_directory}scene.toml"), text);
        };
        fs::remove_file(workspace.resolve_path("shaders/composite.fsh")).unwrap();
        let create_shader =
            |code: &str| format!("#version 120\nuniform sampler2D gtexture;\nvarying vec4 color;\n{code}");
        let vertex = create_shader("void main() { gl_Position = ftransform(); color = gl_Color; }");
        workspace.write_file("shaders/gbuffers_textured.vsh", vertex);
        let fragment = create_shader("void main() { gl_FragData[0] = color * texture2D(gtexture, vec2(0.5)); }");
        workspace.write_file("shaders/gbuffers_textured.fsh", fragment);
        workspace.write_file(&format!("{scene_directory}art/cube.png"), create_png([10, 20, 30, 255]));
        write_scene("[1.0, 1.0, 1.0]");

        let watch = WatchProcess::start(&workspace, arguments);
        watch.expect_frame(&["final", "gbuffers_textured"], [10, 20, 30]);
        workspace.write_file(&format!("{scene_directory}art/cube.png"), create_png([40, 50, 60, 255]));
        watch.expect_frame(&[], [40, 50, 60]);
        write_scene("[");
        assert!(watch.expect_error()["file"].as_str().unwrap().ends_with("scene.toml"));
        write_scene("[1.0, 0.0, 1.0]");
        watch.expect_frame(&[], [40, 0, 60]);
        watch.expect_idle_and_up_to_date();
    }
}

#[test]
fn replaced_zip_triggers_a_reload() {
    let workspace = Workspace::new();
    let write_zip = |red: &str| {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let library_source = create_library(red);
        let shaders = [
            (LIBRARY_PATH, &*library_source),
            ("shaders/composite.fsh", COMPOSITE_SOURCE),
            ("shaders/final.fsh", FINAL_SOURCE),
        ];
        for (path, text) in shaders.into_iter().chain([("scene.toml", "")]) {
            zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        workspace.write_file("../pack.zip", zip.finish().unwrap().into_inner());
    };
    write_zip("0.2");
    let watch = WatchProcess::start(&workspace, &["pack.zip"]);
    watch.expect_frame(&["composite", "final"], [51, 0, 0]);
    fs::remove_file(workspace.resolve_path("../pack.zip")).unwrap();
    watch.expect_error();
    write_zip("0.4");
    watch.expect_frame(&["composite"], [102, 0, 0]);
    workspace.write_file("../unrelated.zip", "");
    watch.expect_idle_and_up_to_date();
}

#[test]
fn replaced_directory_is_watched() {
    let workspace = Workspace::new();
    let replacement = Workspace::new();
    let watch = WatchProcess::start(&workspace, &["pack"]);
    watch.expect_frame(&["composite", "final"], [51, 0, 0]);
    replacement.write_file(LIBRARY_PATH, create_library("0.4"));
    watch.batch_changes(|| {
        fs::rename(workspace.resolve_path(""), workspace.0.path().join("old")).unwrap();
        fs::rename(replacement.resolve_path(""), workspace.resolve_path("")).unwrap();
    });
    watch.expect_frame(&["composite"], [102, 0, 0]);
    workspace.write_file(LIBRARY_PATH, create_library("0.6"));
    watch.expect_frame(&["composite"], [153, 0, 0]);
}

#[cfg(unix)]
#[test]
fn retargeted_symlink_is_watched_in_any_path_component() {
    use std::os::unix::fs::symlink;

    for (argument, link_suffix) in [("link", "pack"), ("chain", "pack"), ("link/pack", ""), ("link/shaders", "pack")] {
        let directory = TempDir::new().unwrap();
        let original = Workspace::new();
        let replacement = Workspace::new();
        let link = directory.path().join("link");
        symlink(original.0.path().join(link_suffix), &link).unwrap();
        symlink("link", directory.path().join("chain")).unwrap();
        replacement.write_file(LIBRARY_PATH, create_library("0.4"));
        let watch = WatchProcess::start_in(directory.path(), &[argument]);
        watch.expect_frame(&["composite", "final"], [51, 0, 0]);

        watch.batch_changes(|| {
            fs::remove_file(&link).unwrap();
            symlink(replacement.0.path().join(link_suffix), &link).unwrap();
        });
        watch.expect_frame(&["composite"], [102, 0, 0]);
        replacement.write_file(LIBRARY_PATH, create_library("0.6"));
        watch.expect_frame(&["composite"], [153, 0, 0]);
        original.write_file(LIBRARY_PATH, create_library("0.8"));
        watch.expect_idle_and_up_to_date();
    }
}

#[test]
fn recreated_directory_is_watched() {
    for (working_directory, argument) in [("", "pack"), ("", "pack/shaders"), ("pack", ".")] {
        let workspace = Workspace::new();
        let working_directory = workspace.0.path().join(working_directory);
        let watch = WatchProcess::start_in(&working_directory, &[argument]);
        watch.expect_frame(&["composite", "final"], [51, 0, 0]);
        watch.batch_changes(|| fs::remove_dir_all(workspace.resolve_path("")).unwrap());
        watch.expect_error();

        workspace.write_pack("0.4");
        watch.wait_for_red(102);
        workspace.write_file(LIBRARY_PATH, create_library("0.6"));
        watch.wait_for_red(153);
    }
}

#[test]
fn replaced_ancestor_directory_is_watched() {
    let directory = TempDir::new().unwrap();
    let original = Workspace::new();
    let replacement = Workspace::new();
    replacement.write_file(LIBRARY_PATH, create_library("0.4"));
    let install_pack = |workspace: &Workspace| {
        fs::create_dir_all(directory.path().join("a/b")).unwrap();
        fs::rename(workspace.resolve_path(""), directory.path().join("a/b/pack")).unwrap();
    };
    install_pack(&original);
    let watch = WatchProcess::start_in(directory.path(), &["a/b/pack"]);
    watch.expect_frame(&["composite", "final"], [51, 0, 0]);
    watch.batch_changes(|| {
        fs::rename(directory.path().join("a"), directory.path().join("old")).unwrap();
        install_pack(&replacement);
    });
    watch.expect_frame(&["composite"], [102, 0, 0]);
}

#[cfg(unix)]
#[test]
fn hidden_files_are_watched_only_if_the_pack_uses_them() {
    for (included_path, saved_path) in [
        ("/.lib/tint.glsl", "shaders/.lib/tint.glsl"),
        ("/lib/tint.tmp", "shaders/lib/tint.tmp"),
        ("/link/tint.glsl", ".shared/tint.glsl"),
    ] {
        let workspace = Workspace::new();
        std::os::unix::fs::symlink("../.shared", workspace.resolve_path("shaders/link")).unwrap();
        workspace.write_file(LIBRARY_PATH, format!("#include \"{included_path}\""));
        let watch = WatchProcess::start(&workspace, &["pack"]);
        watch.expect_error();
        watch.batch_changes(|| workspace.write_file(saved_path, create_library("0.2")));
        watch.expect_frame(&["composite", "final"], [51, 0, 0]);
        fs::write(workspace.resolve_path(saved_path), create_library("0.4")).unwrap();
        watch.expect_frame(&["composite"], [102, 0, 0]);

        workspace.write_file(".git/index", "");
        workspace.write_file(&saved_path.replace("tint", ".unused"), "");
        watch.expect_idle_and_up_to_date();
    }
}

#[test]
fn watching_a_missing_pack_is_a_usage_error() {
    let run = common::run_shadebox(TempDir::new().unwrap().path(), &["render", "absent", "--watch", "-o", "out.png"]);
    assert_eq!((run.exit_code, &*run.stdout), (Some(2), ""));
}
