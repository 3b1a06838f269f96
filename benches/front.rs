//! Compares `expand` with GNU `cpp`, and `check` with `glslangValidator`: `scripts/bench front [PACK...]`.
//!
//! The input of each baseline is prepared outside the timed region. Like shadebox, each baseline uses all cores.

mod common;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use common::{Result, create_shadebox_command, measure_medians, measure_seconds, run_command};
use rayon::prelude::*;
use shadebox::base::vfs::{self, FileTree};
use walkdir::WalkDir;

/// The file extension of each shader stage in a pack and in glslang.
const STAGE_EXTENSIONS: [(&str, &str); 6] =
    [("vsh", "vert"), ("tcs", "tesc"), ("tes", "tese"), ("gsh", "geom"), ("fsh", "frag"), ("csh", "comp")];

fn main() -> Result<()> {
    common::print_table_header(&[
        "Pack",
        "Stages",
        "`cpp`",
        "`expand`",
        "`expand` peak memory",
        "glslang, one process per stage",
        "glslang, one process per core",
        "`check`",
    ]);
    for pack_path in common::get_arguments() {
        let temp_directory = tempfile::tempdir()?;
        let expanded_directory = temp_directory.path().join("expanded");
        let mut expand_command = create_shadebox_command(&["expand", &pack_path, "-o"]);
        let peak_memory = common::measure_peak_memory(expand_command.arg(&expanded_directory))?;
        let (cpp_inputs, glslang_inputs) =
            write_baseline_inputs(pack_path.as_ref(), &expanded_directory, temp_directory.path())?;
        let [cpp_time, expand_time, per_stage_time, per_core_time, check_time] = measure_medians(|| {
            std::fs::remove_dir_all(&expanded_directory)?;
            Ok([
                measure_seconds(|| run_cpp(&cpp_inputs))?,
                measure_seconds(|| run_command(&mut expand_command, false))?,
                measure_seconds(|| run_glslang(&glslang_inputs, glslang_inputs.len()))?,
                measure_seconds(|| run_glslang(&glslang_inputs, rayon::current_num_threads()))?,
                measure_seconds(|| run_command(&mut create_shadebox_command(&["check", &pack_path]), true))?,
            ])
        })?;
        println!(
            "| {} | {} | {cpp_time:.2} s | {:.0} ms ({:.1}× faster) | {peak_memory:.0} MB | {per_stage_time:.2} s \
             | {per_core_time:.2} s | {check_time:.2} s ({:.1}× and {:.1}× faster) |",
            common::get_pack_name(&pack_path),
            cpp_inputs.len(),
            expand_time * 1e3,
            cpp_time / expand_time,
            per_stage_time / check_time,
            per_core_time / check_time,
        );
    }
    Ok(())
}

/// Writes two files to `output_directory` for each stage in `expanded_directory`: its source with the includes inlined,
/// for `cpp`, and its translation with glslang's extension. Returns the two lists of paths.
fn write_baseline_inputs(
    pack_path: &Path,
    expanded_directory: &Path,
    output_directory: &Path,
) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let files = shadebox::pack::open_pack(pack_path)?;
    let mut cpp_inputs = Vec::new();
    let mut glslang_inputs = Vec::new();
    for entry in WalkDir::new(expanded_directory).sort_by_file_name().into_iter().flatten() {
        if !entry.file_type().is_file() {
            continue;
        }
        let stage_path = entry.path().strip_prefix(expanded_directory)?;
        let (_, glslang_extension) = STAGE_EXTENSIONS
            .iter()
            .find(|(pack_extension, _)| stage_path.extension() == Some(pack_extension.as_ref()))
            .ok_or_else(|| format!("`{}` does not have the extension of a shader stage", stage_path.display()))?;
        let cpp_input = output_directory.join(stage_path);
        let glslang_input = cpp_input.with_extension(glslang_extension);
        vfs::write_atomically(&cpp_input, inline_includes(&files, &stage_path.to_string_lossy())?.as_bytes())?;
        std::fs::copy(entry.path(), &glslang_input)?;
        cpp_inputs.push(cpp_input);
        glslang_inputs.push(glslang_input);
    }
    Ok((cpp_inputs, glslang_inputs))
}

/// Returns the source at `path` with its includes inlined, and without the directives that only GLSL has.
fn inline_includes(files: &FileTree, path: &str) -> Result<String> {
    let directory = path.rsplit_once('/').map_or("", |(directory, _)| directory);
    let expand_line = |line: &str| match line.trim_start() {
        directive if directive.starts_with("#include") => {
            inline_includes(files, &vfs::resolve_path(directory, directive.split('"').nth(1).unwrap_or_default())?)
        }
        directive if directive.starts_with("#version") || directive.starts_with("#extension") => Ok("\n".to_owned()),
        _ => Ok(format!("{line}\n")),
    };
    files.read_text(&format!("shaders/{path}"))?.lines().map(expand_line).collect()
}

/// Runs `cpp` on each of `stage_paths`. Ignores the exit status, because `cpp` reports a float in `#if` as an error
/// and then continues.
fn run_cpp(stage_paths: &[PathBuf]) -> Result<()> {
    stage_paths.par_iter().try_for_each(|stage_path| {
        let mut command = Command::new("cpp");
        command.args(["-P", "-w", "-undef", "-nostdinc", "-DIS_IRIS", "-DMC_VERSION=12101", "-DIRIS_VERSION=10800"]);
        let output_file = std::fs::File::create(stage_path.with_added_extension("out"))?;
        command.arg(stage_path).stdout(output_file).stderr(Stdio::null()).status()?;
        Ok(())
    })
}

/// Distributes `stage_paths` over `process_count` runs of `glslangValidator`. Ignores their exit status.
fn run_glslang(stage_paths: &[PathBuf], process_count: usize) -> Result<()> {
    (0..process_count).into_par_iter().try_for_each(|process_index| {
        let batch = stage_paths.iter().skip(process_index).step_by(process_count);
        Command::new("glslangValidator").args(batch).output()?;
        Ok(())
    })
}
