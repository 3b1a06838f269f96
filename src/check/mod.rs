//! Checks a pack with the type checker, the lints and the OpenGL driver, under its current option values and, in a sweep,
//! under others: [`check_pack`].

mod link;
pub mod report;
pub mod shots;
mod skipped;
pub mod worker;

use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

pub use self::link::LinkJob;
use self::link::Linker;
pub use self::skipped::SkippedFile;
use crate::assets::resources::Resources;
use crate::base::diagnostic::{self, Code, Diagnostic, Error, LintLevels, Result, Severity};
use crate::base::parallel::run_jobs;
use crate::base::progress::Progress;
use crate::base::shard::Shard;
use crate::glsl::sema::builtins;
use crate::gpu_types::DriverInfo;
use crate::lint::glsl::ProgramLints;
use crate::lint::{self, LintedPlan};
use crate::minecraft::Loader;
use crate::pack::{ProgramDirectory, ProgramFiles};
use crate::plan::Program;
use crate::project::command_line::CommandLine;
use crate::project::manifest::Manifest;
use crate::project::{Request, list_scene_objects};
use crate::render::compile;
use crate::sweep::{Coverage, Sweep, Variant};

#[derive(Clone, Copy, Debug)]
pub struct CheckOptions {
    pub is_sweep_enabled: bool,
    pub driver: DriverMode,
    pub shard: Shard,
    /// The maximum time for the driver to compile and link one program.
    pub timeout: Duration,
}

/// What the OpenGL driver links, besides the type checker.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum DriverMode {
    /// Nothing; no OpenGL is needed
    None,
    /// The configured programs, and in a sweep each profile
    #[default]
    Confirm,
    /// Every variant of a sweep too
    All,
}

#[derive(Debug, Default, Serialize)]
pub struct CheckReport {
    #[serde(rename = "programs")]
    pub program_count: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// The stage files that were not read.
    pub skipped: Vec<SkippedFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Coverage>,
}

/// Checks each enabled program of each dimension, or of the dimension that `request` selects.
///
/// `lint_levels` override those in the pack's `shadebox.toml`.
pub fn check_pack(
    request: &Request,
    options: CheckOptions,
    lint_levels: &LintLevels,
    progress: &dyn Progress,
) -> Result<CheckReport> {
    match check_programs(request, options, lint_levels, progress) {
        Err(Error::Pack(diagnostics)) => Ok(CheckReport { diagnostics, ..CheckReport::default() }),
        result => result,
    }
}

fn check_programs(
    request: &Request,
    options: CheckOptions,
    lint_levels: &LintLevels,
    progress: &dyn Progress,
) -> Result<CheckReport> {
    let (files, scene) = request.open()?;
    let manifest_lint_levels = Manifest::read(&files)?.lint_levels;
    let linker = if options.driver == DriverMode::None { None } else { Some(Linker::new(options.timeout)?) };
    let driver_info = linker.as_ref().map_or_else(create_reference_driver, |linker| linker.get_driver_info().clone());
    let pack = request.load_pack(files, &scene, &driver_info)?;
    let configured = request.configure(&pack)?;
    let id_warnings = configured.read_id_maps(&scene.resources)?.warnings;
    let dimensions = pack.list_distinct_dimensions(request.scene.dimension);
    let objects = list_scene_objects(&scene);
    let plans: Vec<_> = dimensions.iter().map(|dimension| LintedPlan::new(&configured, *dimension, &objects)).collect();
    let programs: Vec<_> = options.shard.select_items(plans.iter().flat_map(LintedPlan::iter_programs)).collect();

    let mut diagnostics: Vec<_> =
        plans.iter().flat_map(|linted| linted.plan.diagnostics.clone()).chain(id_warnings).collect();
    diagnostics.extend(lint::check_pack(&configured, &plans));
    let mut baseline_diagnostics = diagnostics.clone();
    if !options.shard.is_first() {
        diagnostics.clear();
    }
    if let Some(linker) = &linker {
        let driver_diagnostics = link_programs(linker, &programs, progress)?;
        baseline_diagnostics.extend_from_slice(&driver_diagnostics);
        diagnostics.extend(driver_diagnostics);
    }

    let mut sweep_coverage = None;
    if options.is_sweep_enabled {
        let check_with_linker = |variant: Variant<'_>| check_variant(linker.as_ref(), options.driver, variant);
        let sweep = Sweep::new(&configured, &objects, &check_with_linker, &baseline_diagnostics);
        let (sweep_diagnostics, coverage) = sweep.check_dimensions(&dimensions, options.shard, progress)?;
        diagnostics.extend(sweep_diagnostics.into_iter().map(|diagnostic| attach_repro_command(diagnostic, request)));
        sweep_coverage =
            Some(Coverage { compile_count: linker.as_ref().map_or(0, Linker::get_compile_count), ..coverage });
    }
    let is_checked = |directory: &ProgramDirectory, program: &ProgramFiles| match &sweep_coverage {
        Some(coverage) => !coverage.never_enabled.contains(&directory.format_label(program)),
        None => configured.is_enabled(directory, program),
    };
    let (skipped, unused_file_warnings) = skipped::find_skipped_files(&configured, &dimensions, is_checked);
    if options.shard.is_first() {
        diagnostics.extend(unused_file_warnings);
    }
    // A missing `#version` is a warning in the other commands. Iris rejects it, so `check` makes it an error.
    for diagnostic in &mut diagnostics {
        if diagnostic.code == Some(Code::MissingVersion) && request.loader == Loader::Iris {
            diagnostic.severity = Severity::Error;
        }
    }
    diagnostic::apply_levels(&mut diagnostics, &[lint_levels, &manifest_lint_levels]);
    let diagnostics = diagnostic::merge_duplicates(diagnostics);
    Ok(CheckReport { program_count: programs.len(), diagnostics, skipped, sweep: sweep_coverage })
}

/// Returns the driver whose macros apply when there is none: GL 4.6 from no known vendor, with every extension that the
/// type checker knows.
fn create_reference_driver() -> DriverInfo {
    let extensions = builtins::iter_extensions().map(|name| format!("GL_{name}")).sorted().collect();
    DriverInfo { version: "4.6".to_owned(), glsl_version: "4.60".to_owned(), extensions, ..DriverInfo::default() }
}

/// Returns the driver's diagnostics about those of `programs` in which the type checker has found no such error.
fn link_programs(
    linker: &Linker,
    programs: &[(&Program, &ProgramLints)],
    progress: &dyn Progress,
) -> Result<Vec<Diagnostic>> {
    let linkable = programs.iter().filter(|(_, lints)| !lint::rules_out_compiling(&lints.diagnostics));
    // Programs with identical source form one job, in which all but the first hit the linker's cache.
    let groups = compile::group_by_source(linkable.map(|(program, _)| *program), |program| program);
    let check_group =
        |group: &Vec<&Program>| group.iter().map(|program| linker.check_program(program)).collect::<Result<Vec<_>>>();
    Ok(run_jobs("checking", &groups, progress, check_group)?.into_iter().flatten().flatten().collect())
}

/// Links a program variant if `mode` asks for that, or parses the ID properties files of one configuration.
fn check_variant(linker: Option<&Linker>, mode: DriverMode, variant: Variant<'_>) -> Result<Vec<Diagnostic>> {
    match variant {
        Variant::Program { program, is_profile } => match linker {
            Some(linker) if is_profile || mode == DriverMode::All => linker.check_program(program),
            _ => Ok(Vec::new()),
        },
        Variant::Properties(configured) => match configured.read_id_maps(&Resources::open_built_in()) {
            Ok(_) => Ok(Vec::new()),
            Err(Error::Pack(errors)) => Ok(errors),
            Err(error) => Err(error),
        },
    }
}

/// Adds the `check` command that reproduces `diagnostic` without a sweep.
fn attach_repro_command(diagnostic: Diagnostic, request: &Request) -> Diagnostic {
    let mut command = CommandLine::new("check", request);
    command.push_flags("profile", &request.choices.profile);
    let requested_values = request.choices.values.iter().filter(|(name, _)| !diagnostic.options.contains_key(name));
    command.push_option_values(requested_values.map(|(name, value)| (name, value)).chain(&diagnostic.options));
    Diagnostic { command: Some(command.to_string()), ..diagnostic }
}
