//! Compares the latency from a file save to a new image with a serial cold load: `scripts/bench reload [DIRECTORY...]`.
//!
//! It edits a copy of each pack, with Mesa's shader cache disabled. It logs each edit to stderr and prints the results
//! to stdout.

mod common;

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::time::Instant;

use glam::UVec2;
use regex::Regex;
use shadebox::base::diagnostic::Diagnostic;
use shadebox::base::vfs::{self, write_atomically};
use shadebox::gl::Device;
use shadebox::gpu_types::DriverInfo;
use shadebox::pack;
use shadebox::plan::Plan;
use shadebox::project::{Request, list_scene_objects};
use shadebox::reload::Reloader;
use shadebox::render::Renderer;
use shadebox::scene::FrameState;
use tempfile::TempDir;
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const EDIT_COUNT: usize = 15;
/// The number of numeric literals to edit.
const LITERAL_COUNT: usize = 3;
/// The number of timed edits of each literal, which follow one untimed edit.
const REPEAT_COUNT: usize = 3;
const SEED: u64 = 1;
const IMAGE_SIZE: UVec2 = UVec2::new(320, 180);
const DISABLE_CACHE_VARIABLE: &str = "MESA_SHADER_CACHE_DISABLE";

/// A function in an included file that is reachable from the `main` of some program.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LibraryFunction {
    path: PathBuf,
    line: u32,
    name: String,
}

/// A running `render --watch`.
struct WatchProcess {
    child: Child,
    events: Lines<BufReader<ChildStdout>>,
}

fn main() -> Result<()> {
    let pack_paths: Vec<_> = common::get_arguments().into_iter().map(PathBuf::from).collect();
    if std::env::var_os(DISABLE_CACHE_VARIABLE).is_none_or(|value| value != "true") {
        let mut command = Command::new(std::env::current_exe()?);
        let status = command.args(&pack_paths).env(DISABLE_CACHE_VARIABLE, "true").status()?;
        return if status.success() { Ok(()) } else { Err(status.to_string().into()) };
    }
    let core_count = std::thread::available_parallelism()?.get();
    let device = Arc::new(Device::open(core_count)?);
    println!("{}, {core_count} cores, {}×{}\n", device.driver().renderer, IMAGE_SIZE.x, IMAGE_SIZE.y);
    common::print_table_header(&[
        "Pack",
        "Serial cold load",
        "Median edit",
        "Slowest edit",
        "Comment",
        "Whitespace",
        "Repeated literal",
        "Frame",
    ]);
    for pack_path in &pack_paths {
        measure_pack(pack_path, &device)?;
    }
    Ok(())
}

/// Prints the table row of the pack at `original_path`.
fn measure_pack(original_path: &Path, device: &Arc<Device>) -> Result<()> {
    let temp_directory = TempDir::new()?;
    let pack_path = temp_directory.path().join("pack");
    copy_directory(
        pack::open_pack(original_path)?.get_root_directory().ok_or("the pack must be a directory")?,
        &pack_path,
    )?;
    let mut functions = find_library_functions(&pack_path, device.driver())?;
    fastrand::Rng::with_seed(SEED).shuffle(&mut functions);

    let start = Instant::now();
    let cold_output = create_render_command(&pack_path).args(["--jobs", "1"]).output()?;
    if !cold_output.status.success() {
        return Err(String::from_utf8_lossy(&cold_output.stderr).into());
    }
    let cold_time = start.elapsed().as_secs_f64();

    let mut process = WatchProcess::spawn(&pack_path)?;
    let (edit_times, edited_functions): (Vec<_>, Vec<_>) =
        edit_functions(&mut process, &functions)?.into_iter().unzip();
    let source_path = &edited_functions[0].path;
    let source_parts = edited_functions[0].split_at_body()?;
    let mut measure_insertion = |inserted_text: &str| -> Result<String> {
        let (latency, compile_count) = process.save_and_wait(source_path, &source_parts.join(inserted_text))?;
        Ok(format!("{latency:.2} s, {} compiled", compile_count.ok_or("the edit caused a load error")?))
    };
    let comment_cell = measure_insertion(" // A comment.\n")?;
    let whitespace_cell = measure_insertion("\n\n\t ")?;
    drop(process);
    write_atomically(source_path, source_parts.concat().as_bytes())?;
    let (literal_time, frame_time, compile_count) = measure_literal_edits(&pack_path, &edited_functions, device)?;

    let max_edit_time = edit_times.iter().copied().fold(0.0, f64::max);
    let median_edit_time = get_median(edit_times);
    println!(
        "| {} | {cold_time:.2} s | {median_edit_time:.2} s ({:.1}× faster) | {max_edit_time:.2} s | {comment_cell} \
         | {whitespace_cell} | {literal_time:.2} s ({:.1} frames), {compile_count} compiled | {frame_time:.2} s |",
        original_path.file_name().unwrap_or_default().display(),
        cold_time / median_edit_time,
        literal_time / frame_time,
    );
    Ok(())
}

/// Adds a statement to each of `functions` until [`EDIT_COUNT`] edits have caused a compilation. Returns the latency in
/// seconds and the function of each of those edits.
fn edit_functions<'a>(
    process: &mut WatchProcess,
    functions: &'a [LibraryFunction],
) -> Result<Vec<(f64, &'a LibraryFunction)>> {
    let mut edits = Vec::new();
    // In a small pack, each function is edited several times.
    for function in std::iter::repeat_n(functions, EDIT_COUNT).flatten() {
        let source_parts = function.split_at_body()?;
        let statement = format!(" float edit{} = 1.0;", edits.len());
        match process.save_and_wait(&function.path, &source_parts.join(&statement))? {
            (latency, Some(compile_count @ 1..)) => {
                eprintln!("{latency:8.2} s {compile_count:3} compiled  {}", function.name);
                edits.push((latency, function));
            }
            // No program of this frame calls the function, or the `{` did not start its body. Revert the edit.
            _ => {
                process.save_and_wait(&function.path, &source_parts.concat())?;
            }
        }
        if edits.len() == EDIT_COUNT {
            return Ok(edits);
        }
    }
    Err("the programs of the frame call no library function".into())
}

/// Edits numeric literals and reloads in-process with literal promotion, as the viewer does. (`render --watch` always
/// compiles exact programs.) Returns the median seconds from the start of a reload to its image, the median seconds of
/// a frame without a reload, and the total number of programs that the timed edits compiled.
fn measure_literal_edits(
    pack_path: &Path,
    functions: &[&LibraryFunction],
    device: &Arc<Device>,
) -> Result<(f64, f64, usize)> {
    let request = Request { pack: pack_path.to_owned(), ..Request::default() };
    let mut reloader = Reloader::new(device.clone()).with_literal_promotion();
    let mut renderer = reloader.load(&request, IMAGE_SIZE, None, &())?.renderer;
    let render_image = |renderer: &mut Renderer| {
        renderer.draw_frame(&renderer.world().get_initial_input(), FrameState::HEADLESS_FRAME_TIME, |_| {})?;
        renderer.read_output_image()
    };
    render_image(&mut renderer)?;
    let literal_pattern = Regex::new(r"\b\d+\.\d+")?;
    let mut latencies = Vec::new();
    let mut frame_times = Vec::new();
    let mut compile_count = 0;
    for function in functions {
        let [prefix, body] = function.split_at_body()?;
        // Skip the first line of the body, which has the literals that `edit_functions` added.
        let search_offset = body.find('\n').unwrap_or_default();
        let Some(literal) = literal_pattern.find_at(&body, search_offset) else { continue };
        let (head, tail) = body.split_at(literal.end());
        for repeat_index in 0..=REPEAT_COUNT {
            write_atomically(&function.path, format!("{prefix}{head}0{}{tail}", repeat_index + 1).as_bytes())?;
            let start = Instant::now();
            let loaded = reloader.load(&request, IMAGE_SIZE, None, &())?;
            let previous_renderer = std::mem::replace(&mut renderer, loaded.renderer);
            renderer.continue_from(previous_renderer);
            render_image(&mut renderer)?;
            let latency = start.elapsed().as_secs_f64();
            if repeat_index > 0 {
                render_image(&mut renderer)?;
                frame_times.push(start.elapsed().as_secs_f64() - latency);
                latencies.push(latency);
                compile_count += loaded.compiled_labels.len();
            } else if loaded.compiled_labels.is_empty() {
                // The literal is in a comment or in an inactive branch.
                break;
            }
        }
        if latencies.len() == LITERAL_COUNT * REPEAT_COUNT {
            return Ok((get_median(latencies), get_median(frame_times), compile_count));
        }
    }
    Err(format!("fewer than {LITERAL_COUNT} of the edited functions have a float literal").into())
}

fn get_median(mut values: Vec<f64>) -> f64 {
    let median_index = values.len() / 2;
    *values.select_nth_unstable_by(median_index, f64::total_cmp).1
}

fn create_render_command(pack_path: &Path) -> Command {
    let mut command = common::create_shadebox_command(&[]);
    command.arg("render").arg(pack_path).arg("-o").arg(pack_path.with_extension("png"));
    command.args(["--size", &format!("{}x{}", IMAGE_SIZE.x, IMAGE_SIZE.y), "--frames", "1"]);
    command
}

fn copy_directory(source: &Path, destination: &Path) -> Result<()> {
    for entry in WalkDir::new(source).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let entry = entry?;
        if entry.path().is_file() {
            write_atomically(&destination.join(entry.path().strip_prefix(source)?), &fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

/// Finds the function definitions in the translated programs, which contain only code that is reachable from `main`,
/// and maps them to their source locations.
fn find_library_functions(pack_path: &Path, driver: &DriverInfo) -> Result<Vec<LibraryFunction>> {
    let request = Request { pack: pack_path.to_owned(), ..Request::default() };
    let (files, scene) = request.open()?;
    let pack = request.load_pack(files, &scene, driver)?;
    let plan = Plan::new(&request.configure(&pack)?, scene.dimension, &list_scene_objects(&scene))?;
    let signature_pattern = Regex::new(r"^\w[^(=]* (\w+)\(.*\) \{$")?;
    let mut functions = BTreeSet::new();
    for shader in plan.programs.iter().flat_map(|program| &program.translation.shaders) {
        for (line_number, line) in (1..).zip(shader.text.lines()) {
            let Some(name) = signature_pattern.captures(line).map(|captures| captures[1].to_owned()) else { continue };
            let diagnostic = shader.locate(Diagnostic::warning(""), Some(line_number));
            if name != "main"
                && !diagnostic.included_from.is_empty()
                && let Some(location) = diagnostic.place
                && location.excerpt.contains(&name)
            {
                functions.insert(LibraryFunction { path: pack_path.join(location.file), line: location.line, name });
            }
        }
    }
    Ok(functions.into_iter().collect())
}

impl LibraryFunction {
    /// Reads the function's file and splits the text after the `{` that starts the body.
    fn split_at_body(&self) -> Result<[String; 2]> {
        let mut prefix = vfs::decode_text(&fs::read(&self.path)?);
        let line_offset: usize = prefix.split_inclusive('\n').take(self.line as usize - 1).map(str::len).sum();
        let brace_offset =
            prefix[line_offset..].find('{').ok_or_else(|| format!("function `{}` has no body", self.name))?;
        let body = prefix.split_off(line_offset + brace_offset + 1);
        Ok([prefix, body])
    }
}

impl WatchProcess {
    /// Starts the process and waits until it has written the first image.
    fn spawn(pack_path: &Path) -> Result<Self> {
        let mut command = create_render_command(pack_path);
        let mut child = command.arg("--watch").stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let events = BufReader::new(child.stdout.take().ok_or("the stdout of `render --watch` is not piped")?).lines();
        let mut process = Self { child, events };
        process.read_event()?.ok_or("the pack has errors")?;
        Ok(process)
    }

    /// Writes `text` to `path`. Returns the seconds until the next event, and the result of [`Self::read_event`].
    fn save_and_wait(&mut self, path: &Path, text: &str) -> Result<(f64, Option<usize>)> {
        let start = Instant::now();
        write_atomically(path, text.as_bytes())?;
        let compile_count = self.read_event()?;
        Ok((start.elapsed().as_secs_f64(), compile_count))
    }

    /// Reads the next event. Returns its number of compiled programs, or `None` for an error event.
    fn read_event(&mut self) -> Result<Option<usize>> {
        let event: serde_json::Value = serde_json::from_str(&self.events.next().ok_or("`render --watch` exited")??)?;
        Ok(event["compiled"].as_array().map(Vec::len))
    }
}

impl Drop for WatchProcess {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}
