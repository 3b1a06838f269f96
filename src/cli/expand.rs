//! `shadebox expand`.

use std::path::PathBuf;

use rayon::prelude::*;

use super::arguments::PackArguments;
use super::output;
use crate::base::diagnostic::{self, Diagnostic, Error, Result};
use crate::base::vfs::{self, write_inside};
use crate::glsl::ROOT;
use crate::gpu_types::DriverInfo;
use crate::plan;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pack: PackArguments,
    /// The stage file to expand, such as world0/composite.fsh [default: each enabled stage of each dimension]
    file: Option<String>,
    /// Write each stage to this directory, at its path relative to `shaders`, instead of printing it
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn run_command(arguments: Arguments) -> Result<()> {
    let request = arguments.pack.to_request();
    let (files, scene) = request.open()?;
    if let Some(output_directory) = &arguments.output
        && let Some(pack_directory) = files.get_root_directory()
        && output_directory.canonicalize().is_ok_and(|path| path == pack_directory.join(ROOT))
    {
        let path = output_directory.display();
        return Err(Error::input(format!("writing to `{path}` would overwrite the pack's source files")));
    }
    let pack = request.load_pack(files, &scene, &DriverInfo::default())?;
    let configured = request.configure(&pack)?;
    let mut programs: Vec<_> = pack
        .list_distinct_dimensions(request.scene.dimension)
        .into_iter()
        .map(|dimension| pack.get_program_directory(dimension))
        .flat_map(|directory| configured.iter_enabled_programs(directory).map(move |files| (directory, files)))
        .collect();

    let mut selected_path = None;
    if let Some(file) = &arguments.file {
        let path = find_stage_path(file, programs.iter().flat_map(|(_, files)| files.stages.values()))?;
        programs.retain(|(_, files)| files.stages.values().any(|stage_path| stage_path == path));
        selected_path = Some(path);
    }

    let programs_by_directory = programs.par_chunk_by(|(left, _), (right, _)| left.path == right.path);
    let translated_programs = programs_by_directory.flat_map(|programs| {
        let files: Vec<_> = programs.iter().map(|(_, files)| *files).collect();
        plan::translate_programs(&configured, programs[0].0, &files, &plan::Inspector::NONE).0
    });
    let extract_stages = |program: plan::Program| {
        let diagnostics: Vec<_> = program
            .translation
            .diagnostics
            .iter()
            .map(|diagnostic| program.attach_program(diagnostic.clone()))
            .collect();
        let stages: Vec<_> = program
            .translation
            .shaders
            .into_iter()
            .filter_map(|shader| Some((program.files.stages.get(&shader.stage)?.clone(), shader.text)))
            .filter(|(path, _)| selected_path.is_none_or(|selected_path| selected_path == path))
            .collect();
        (stages, diagnostics)
    };
    let (stages, diagnostics): (Vec<_>, Vec<_>) = translated_programs.map(extract_stages).unzip();
    let warnings = diagnostic::fail_on_errors([configured.diagnostics.clone(), diagnostics.concat()].concat())?;
    output::print_diagnostics(&warnings);
    let stages: Vec<_> = stages.into_iter().flatten().collect();
    if let Some(output_directory) = &arguments.output {
        return stages.par_iter().try_for_each(|(path, text)| write_inside(output_directory, path, text.as_bytes()));
    }
    for (path, text) in &stages {
        if selected_path.is_some() {
            output::print_result(text)?;
        } else {
            output::print_result(&format!("// {}\n{text}\n", output::sanitize_text(path)))?;
        }
    }
    Ok(())
}

/// Returns the element of `stage_paths` that the `file` argument names. Without an exact match, a path that omits the
/// dimension directory matches the stage in the first directory that has it.
fn find_stage_path<'a>(file: &str, stage_paths: impl Iterator<Item = &'a String> + Clone) -> Result<&'a String> {
    let name = vfs::resolve_path("", file).unwrap_or_default();
    let name = name.strip_prefix(&format!("{ROOT}/")).unwrap_or(&name);
    let suffix = format!("/{name}");
    let exact_match = stage_paths.clone().find(|path| *path == name);
    exact_match.or_else(|| stage_paths.clone().find(|path| path.ends_with(&suffix))).ok_or_else(|| {
        let error = Diagnostic::error(format!("`{file}` is not a stage of an enabled program"));
        error.with_suggestion(name, stage_paths).into_input_error()
    })
}
