//! Translates a pack's programs, and the built-in fallbacks for those that it lacks.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use enumset::EnumSet;
use rayon::prelude::*;
use strum::VariantArray;

use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::vfs;
use crate::glsl::{
    self, AnalyzedProgram, FileFormat, LoaderContext, ProgramInput, ProgramUse, ROOT, SourceFile, TranslateOptions,
    Translated,
};
use crate::gpu_types::Stage;
use crate::minecraft::{GeometryClass, Loader, ProgramGroup, iter_fallback_chain};
use crate::pack::{ConfiguredPack, ProgramDirectory, ProgramFiles};

#[derive(Clone)]
pub struct Program {
    pub files: ProgramFiles,
    /// The program's name with its directory, such as `world0/composite`.
    pub label: String,
    pub translation: Translated,
}

impl Program {
    /// Returns whether this is a built-in fallback for a program that the pack lacks.
    pub fn is_built_in(&self) -> bool {
        self.files.stages.is_empty()
    }

    /// Attributes `diagnostic` to this program.
    pub fn attach_program(&self, diagnostic: Diagnostic) -> Diagnostic {
        Diagnostic { programs: vec![self.label.clone()], ..diagnostic }
    }

    /// Attributes `diagnostic`, which has no line, to this program, and locates it at the start of the last stage.
    pub fn attach_program_and_file(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        if let Some(last_shader) = self.translation.shaders.last() {
            diagnostic = last_shader.locate(diagnostic, None);
        }
        self.attach_program(diagnostic)
    }
}

static DEFAULT_VERTEX: LazyLock<Arc<SourceFile>> =
    LazyLock::new(|| create_built_in_source("default.vsh", include_bytes!("../../shaders/default.vsh")));
static GEOMETRY_VERTEX: LazyLock<Arc<SourceFile>> =
    LazyLock::new(|| create_built_in_source("geometry.vsh", include_bytes!("../../shaders/geometry.vsh")));
static GEOMETRY_FRAGMENT: LazyLock<Arc<SourceFile>> =
    LazyLock::new(|| create_built_in_source("geometry.fsh", include_bytes!("../../shaders/geometry.fsh")));
static FINAL_FRAGMENT: LazyLock<Arc<SourceFile>> =
    LazyLock::new(|| create_built_in_source("final.fsh", include_bytes!("../../shaders/final.fsh")));

fn create_built_in_source(file_name: &str, bytes: &[u8]) -> Arc<SourceFile> {
    Arc::new(SourceFile::new(format!("<built-in>/{file_name}"), vfs::decode_text(bytes), FileFormat::Glsl))
}

/// What is done with each program's analysis before it is dropped.
pub struct Inspector<'a, T> {
    pub inspect: &'a (dyn Fn(&AnalyzedProgram) -> T + Sync),
    /// Whether the analysis covers the functions that the loader removes.
    pub needs_removed_functions: bool,
}

impl Inspector<'_, ()> {
    pub const NONE: Self = Self { inspect: &|_| (), needs_removed_functions: false };
}

/// Translates `programs`, which are in `directory`, in parallel, and returns each with the result of `inspector`. If their
/// total token count exceeds the limit, each has only that error.
pub fn translate_programs<T: Default + Send>(
    configured_pack: &ConfiguredPack<'_>,
    directory: &ProgramDirectory,
    programs: &[&ProgramFiles],
    inspector: &Inspector<'_, T>,
) -> (Vec<Program>, Vec<T>) {
    const MAX_TOKEN_COUNT: usize = 40_000_000;
    let total_cost = AtomicUsize::new(0);
    let is_within_limit = || total_cost.load(Ordering::Relaxed) <= MAX_TOKEN_COUNT;
    let translate_within_limit = |files: &&ProgramFiles| {
        if !is_within_limit() {
            return None;
        }
        let analyzed = analyze_program(configured_pack, directory, files, inspector.needs_removed_functions);
        let program = translate_analyzed(configured_pack, directory, files, &analyzed);
        // A program that exceeds a per-stage limit costs a third of the budget, so a few of them stop the translation.
        let has_limit_error =
            program.translation.diagnostics.iter().any(|diagnostic| diagnostic.code == Some(Code::Limit));
        total_cost
            .fetch_add(if has_limit_error { MAX_TOKEN_COUNT / 3 } else { program.translation.cost }, Ordering::Relaxed);
        Some((program, if has_limit_error { T::default() } else { (inspector.inspect)(&analyzed) }))
    };
    let (translated_programs, results): (Vec<_>, Vec<_>) =
        programs.par_iter().with_max_len(1).filter_map(translate_within_limit).unzip();
    if is_within_limit() {
        return (translated_programs, results);
    }
    // The most likely cause is one macro in a shared file that expands excessively, so prefer the error with its line.
    let mut diagnostics = translated_programs.iter().flat_map(|program| &program.translation.diagnostics);
    let error = diagnostics.find(|diagnostic| diagnostic.code == Some(Code::Limit)).cloned().unwrap_or_else(|| {
        let message = format!("the expanded programs of one dimension exceed the limit of {MAX_TOKEN_COUNT} tokens");
        Code::Limit.error(message)
    });
    let translation = Translated { diagnostics: vec![error], ..Translated::default() };
    let create_program = |&files: &&ProgramFiles| Program {
        files: files.clone(),
        label: directory.format_label(files),
        translation: translation.clone(),
    };
    programs.iter().map(|files| (create_program(files), T::default())).unzip()
}

/// Translates the program `files`, which is in `directory`. Its errors are in `translation.diagnostics`.
pub fn translate_program(
    configured_pack: &ConfiguredPack<'_>,
    directory: &ProgramDirectory,
    files: &ProgramFiles,
) -> Program {
    translate_analyzed(configured_pack, directory, files, &analyze_program(configured_pack, directory, files, false))
}

/// Preprocesses, parses and checks the program `files`, which is in `directory`, as the pack's loader would compile it.
pub fn analyze_program(
    configured_pack: &ConfiguredPack<'_>,
    directory: &ProgramDirectory,
    files: &ProgramFiles,
    checks_removed_functions: bool,
) -> AnalyzedProgram {
    let stages = match load_stage_sources(configured_pack, files) {
        Ok(stages) => stages,
        Err(error) => return AnalyzedProgram { diagnostics: vec![*error], ..AnalyzedProgram::default() },
    };
    let loader = LoaderContext {
        is_optifine: configured_pack.pack.environment.loader == Loader::Optifine,
        uses: find_uses(configured_pack, directory, files),
        has_generated_vertex_stage: stages.len() > files.stages.len(),
        extra_names: Vec::new(),
    };
    let (sources, macros) = (&configured_pack.sources, &configured_pack.macros);
    glsl::analyze_program(ProgramInput { stages: &stages, sources, macros, loader, checks_removed_functions })
}

fn translate_analyzed(
    configured_pack: &ConfiguredPack<'_>,
    directory: &ProgramDirectory,
    files: &ProgramFiles,
    analyzed: &AnalyzedProgram,
) -> Program {
    let widens_lines =
        files.name == "gbuffers_basic" && is_selected_for(configured_pack, directory, files, "gbuffers_line");
    let translation =
        glsl::translate(analyzed, TranslateOptions { tests_alpha: files.group.draws_geometry(), widens_lines });
    Program { files: files.clone(), label: directory.format_label(files), translation }
}

/// Returns what Iris uses the program `files` for, with its fallbacks resolved.
fn find_uses(
    configured_pack: &ConfiguredPack<'_>,
    directory: &ProgramDirectory,
    files: &ProgramFiles,
) -> EnumSet<ProgramUse> {
    if files.is_compute() {
        return ProgramUse::Compute.into();
    } else if !files.group.draws_geometry() {
        return ProgramUse::Screen.into();
    } else if files.name == "gbuffers_line" {
        return ProgramUse::Lines.into();
    }
    let mut uses = EnumSet::empty();
    for class in GeometryClass::VARIANTS {
        let program_use = if class.is_terrain() { ProgramUse::Terrain } else { ProgramUse::OtherGeometry };
        let mut names = [class.get_row().program.iris].into_iter().chain(class.get_row().shadow_program);
        if !uses.contains(program_use) && names.any(|name| is_selected_for(configured_pack, directory, files, name)) {
            uses |= program_use;
        }
    }
    if uses.is_empty() { ProgramUse::OtherGeometry.into() } else { uses }
}

/// Whether `files` is in the fallback chain of the program `name`, and no program before it there is enabled.
fn is_selected_for(
    configured_pack: &ConfiguredPack<'_>,
    directory: &ProgramDirectory,
    files: &ProgramFiles,
    name: &str,
) -> bool {
    let is_enabled = |name: &str| {
        directory.programs.iter().any(|other| other.name == name && configured_pack.is_enabled(directory, other))
    };
    iter_fallback_chain(name).any(|fallback| fallback == files.name)
        && !iter_fallback_chain(name).take_while(|fallback| *fallback != files.name).any(is_enabled)
}

/// Translates the built-in program of `group`. That of `Gbuffers` draws geometry if the pack has no program in a
/// fallback chain. That of `Final` copies `colortex0` to the screen if the pack has no `final`.
pub fn translate_built_in_program(configured_pack: &ConfiguredPack<'_>, group: ProgramGroup) -> Program {
    let is_geometry = group.draws_geometry();
    let (vertex_source, fragment_source) =
        if is_geometry { (&GEOMETRY_VERTEX, &GEOMETRY_FRAGMENT) } else { (&DEFAULT_VERTEX, &FINAL_FRAGMENT) };
    let analyzed = glsl::analyze_program(ProgramInput {
        stages: &[(Stage::Vertex, Arc::clone(vertex_source)), (Stage::Fragment, Arc::clone(fragment_source))],
        sources: &configured_pack.sources,
        macros: &configured_pack.macros,
        loader: LoaderContext::default(),
        checks_removed_functions: false,
    });
    let translation =
        glsl::translate(&analyzed, TranslateOptions { tests_alpha: is_geometry, widens_lines: is_geometry });
    let name = format!("built-in {group}");
    let files = ProgramFiles { group, pass: group.to_string(), name: name.clone(), stages: Default::default() };
    Program { files, label: name, translation }
}

/// Returns the source of each stage in `files`, with the default vertex stage if a graphics program has none.
fn load_stage_sources(
    configured_pack: &ConfiguredPack<'_>,
    files: &ProgramFiles,
) -> Result<Vec<(Stage, Arc<SourceFile>)>, Box<Diagnostic>> {
    let mut sources = Vec::new();
    if !files.is_compute() && !files.stages.contains_key(&Stage::Vertex) {
        sources.push((Stage::Vertex, DEFAULT_VERTEX.clone()));
    }
    for (stage, path) in &files.stages {
        match configured_pack.sources.get(path) {
            Ok(source) => sources.push((*stage, source.clone())),
            Err(cause) => {
                return Err(Code::UnreadableFile.error(format!("cannot read `{ROOT}/{path}`: {cause}")).into());
            }
        }
    }
    Ok(sources)
}

/// Returns a sort key that puts the programs with the longest text, which likely compile slowest, first.
pub fn get_compile_order_key(program: &Program) -> impl Ord + use<> {
    std::cmp::Reverse(program.translation.shaders.iter().map(|shader| shader.text.len()).sum::<usize>())
}
