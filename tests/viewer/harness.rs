//! Runs `shadebox view` on a private Xvfb display, and sends it key and mouse events with xdotool: [`TestViewer`].

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use shadebox::base::image::Image;
use shadebox::base::vfs::write_atomically;
use tempfile::TempDir;

pub const BINARY_PATH: &str = env!("CARGO_BIN_EXE_shadebox");
/// Long enough for a busy machine. Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(30);

/// Contains characters that a shell would split at and expand.
pub const PACK_NAME: &str = "it's a $pack";
pub const VERTEX_SHADER: &str =
    "#version 120\nvarying vec2 uv;\nvoid main() { gl_Position = ftransform(); uv = gl_MultiTexCoord0.xy; }\n";
const CUBE_SCENE: &str = "[[object]]\nmesh = \"cube\"\nposition = [0.0, 0.0, -4.0]\nprogram = \"gbuffers_basic\"\n";

pub type Color = [u8; 4];
pub const RED: Color = [255, 0, 0, 255];
pub const GREEN: Color = [0, 255, 0, 255];
pub const BLUE: Color = [0, 0, 255, 255];
pub const YELLOW: Color = [255, 255, 0, 255];
pub const WHITE: Color = [255; 4];
const BLACK: Color = [0, 0, 0, 255];
pub const BANNER_COLOR: Color = [80, 16, 20, 255];
pub const NAN_COLOR: Color = [255, 0, 255, 255];

const WINDOW_SIZE: &str = "840x480";

/// Screen coordinates. The constants assume [`WINDOW_SIZE`] and an open side panel.
pub type Position = [u32; 2];
pub const CENTER_PIXEL: Position = [220, 240];
pub const SKY_PIXEL: Position = [30, 400];
pub const BANNER_PIXEL: Position = [420, 45];
pub const MIDNIGHT_BUTTON: Position = [740, 148];
pub const RAIN_SLIDER: Position = [700, 211];
pub const SAVE_BUTTON: Position = [465, 42];
pub const OPTION_SLIDER_CENTER: Position = [702, 100];
pub const OPTION_SLIDER_END: Position = [745, 100];
pub const FIRST_NAN_BUTTON: Position = [700, 96];

/// Returns a `final.fsh` that renders the cube in white, on a sky whose color is `sky_expression`, on line 6.
pub fn create_final_shader(sky_expression: &str) -> String {
    format!(
        "#version 120\n#define TINT 0.0 // [0.0 0.4 1.0]\n\
         uniform sampler2D depthtex0; uniform float frameTime, sunAngle;\nvarying vec2 uv;\nvoid main() {{\n\
         vec3 sky = {sky_expression};\n\
         gl_FragColor = vec4(texture2D(depthtex0, uv).r < 1.0 ? vec3(1.0) : sky, 1.0);\n}}\n"
    )
}

/// Kills the child process on drop, including when a test panics.
struct ProcessGuard(Child);

impl Drop for ProcessGuard {
    fn drop(&mut self) {
        if self.0.kill().is_ok() {
            let _ = self.0.wait();
        }
    }
}

pub struct TestViewer {
    process: ProcessGuard,
    _x_server: ProcessGuard,
    display: String,
    pub window_id: String,
    pub directory: TempDir,
}

impl TestViewer {
    /// Starts a paused viewer, which renders only after a change. `extra_files` are relative to the pack's root.
    pub fn new(sky_expression: &str, extra_files: &[(&str, &str)]) -> Self {
        Self::with_scale_factor(WINDOW_SIZE, "1", sky_expression, extra_files)
    }

    /// `scale_factor` is the number of pixels per point.
    pub fn with_scale_factor(
        window_size: &str,
        scale_factor: &str,
        sky_expression: &str,
        extra_files: &[(&str, &str)],
    ) -> Self {
        let directory = TempDir::new().unwrap();
        let final_shader = create_final_shader(sky_expression);
        let files =
            [("shaders/final.vsh", VERTEX_SHADER), ("shaders/final.fsh", &final_shader), ("scene.toml", CUBE_SCENE)];
        for (path, text) in files.iter().chain(extra_files) {
            write_atomically(&directory.path().join(PACK_NAME).join(path), text.as_bytes()).unwrap();
        }

        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "1040x700x24", "-nolisten", "tcp", "-noreset"]);
        xvfb.args(["-nocursor", "-fbdir"]).arg(directory.path());
        let mut x_server =
            ProcessGuard(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let mut server_output = BufReader::new(x_server.0.stdout.as_mut().unwrap()).lines();
        let display = format!(":{}", server_output.next().expect("Xvfb prints its display number").unwrap());

        let log = File::create(directory.path().join("log")).unwrap();
        let mut command = Command::new(BINARY_PATH);
        command.args(["view", PACK_NAME, "--size", window_size, "--scale", "0.5"]).current_dir(&directory);
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", scale_factor);
        let process = ProcessGuard(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());

        let mut viewer = Self { process, _x_server: x_server, display, window_id: String::new(), directory };
        let find_window =
            || viewer.run_xdotool("search --onlyvisible --class shadebox").lines().next().map(str::to_owned);
        viewer.window_id = viewer.wait_for_value("the window to open", find_window);
        // There is no window manager to give the window keyboard focus.
        viewer.run_xdotool(&format!("windowfocus --sync {}", viewer.window_id));
        // Key events are handled only after the first paint.
        viewer.wait_until("the toolbar to be painted", || viewer.read_pixel([2, 2]) != BLACK);
        viewer.run_xdotool("key p");
        viewer
    }

    /// Runs xdotool with the space-separated `arguments`, and returns its stdout.
    pub fn run_xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap()
    }

    pub fn click_at(&self, [x, y]: Position) {
        self.run_xdotool(&format!("mousemove {x} {y} click 1"));
    }

    /// Clicks `position` until the sky has `expected_color`, since the control may not exist yet.
    #[track_caller]
    pub fn click_until_sky_is(&self, position: Position, expected_color: Color) {
        self.wait_until(&format!("a click at {position:?} to set the sky to {expected_color:?}"), || {
            self.click_at(position);
            self.read_pixel(SKY_PIXEL) == expected_color
        });
    }

    pub fn get_process_id(&self) -> u32 {
        self.process.0.id()
    }

    pub fn get_title(&self) -> String {
        self.run_xdotool(&format!("getwindowname {}", self.window_id))
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn read_screen(&self) -> Image {
        // The Xvfb framebuffer is an XWD file: a header of big-endian 32-bit fields, a palette, then BGRX pixels.
        let file = fs::read(self.get_path("Xvfb_screen0")).unwrap();
        let read_field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]);
        let pixels = file[(read_field(0) + 12 * read_field(19)) as usize..].as_chunks().0;
        let pixels = pixels.iter().map(|&[b, g, r, _]| [r, g, b, 255]).collect();
        Image { width: read_field(4), height: read_field(5), pixels }
    }

    pub fn read_pixel(&self, [x, y]: Position) -> Color {
        self.read_screen().pixel(x, y)
    }

    /// Returns the viewer's combined stdout and stderr.
    pub fn read_log(&self) -> String {
        fs::read_to_string(self.get_path("log")).unwrap()
    }

    pub fn write_final_shader(&self, source: &str) {
        write_atomically(&self.get_path(PACK_NAME).join("shaders/final.fsh"), source.as_bytes()).unwrap();
    }

    /// Calls `poll` until it returns a value. Panics with `description` after [`TIMEOUT`].
    #[track_caller]
    fn wait_for_value<T>(&self, description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
        let start_time = Instant::now();
        loop {
            if let Some(value) = poll() {
                return value;
            }
            assert!(start_time.elapsed() < TIMEOUT, "timed out waiting for {description}. Log:\n{}", self.read_log());
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    #[track_caller]
    pub fn wait_until(&self, description: &str, mut predicate: impl FnMut() -> bool) {
        self.wait_for_value(description, || predicate().then_some(()));
    }

    /// Waits until one screen capture has all the `expected_pixels`.
    #[track_caller]
    pub fn wait_for_pixels(&self, expected_pixels: &[(Position, Color)]) {
        self.wait_until(&format!("the pixels {expected_pixels:?}"), || {
            let screen = self.read_screen();
            expected_pixels.iter().all(|&([x, y], color)| screen.pixel(x, y) == color)
        });
    }

    /// Waits until the exact programs have been compiled `recompile_count` times. Returns the number of loads that
    /// compiled any program.
    #[track_caller]
    pub fn wait_for_exact_programs(&self, recompile_count: usize) -> usize {
        self.wait_until("the exact programs", || self.read_log().matches("Recompiled").count() >= recompile_count);
        self.read_log().matches("and compiled").count()
    }

    /// Waits for the first complete log line that starts with `prefix`, and returns the rest of that line.
    #[track_caller]
    pub fn wait_for_log_line(&self, prefix: &str) -> String {
        let get_suffix = |line: &str| Some(line.strip_prefix(prefix)?.strip_suffix('\n')?.to_owned());
        self.wait_for_value(prefix, || self.read_log().split_inclusive('\n').find_map(get_suffix))
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let start_time = Instant::now();
        loop {
            if let Some(status) = self.process.0.try_wait().unwrap() {
                return status;
            }
            assert!(start_time.elapsed() < TIMEOUT, "the viewer did not exit. Log:\n{}", self.read_log());
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}
