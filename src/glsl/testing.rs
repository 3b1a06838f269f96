//! Builds programs from text, for unit tests.

use strum::VariantArray;

use super::*;
use crate::base::vfs::FileTree;
use crate::gpu_types::Stage;

pub fn create_sources(files: &[(&str, &str)]) -> SourceSet {
    let tree = FileTree::in_memory(files.iter().map(|(path, text)| (format!("{ROOT}/{path}"), *text)));
    SourceSet::read(&tree, files.iter().map(|(path, _)| (*path).to_owned())).unwrap()
}

/// Analyzes the files named `a.<stage>`, as a program with `program_use` under Iris.
pub fn analyze_files(files: &[(&str, &str)], program_use: ProgramUse) -> AnalyzedProgram {
    let sources = create_sources(files);
    let find_stage =
        |stage: &Stage| Some((*stage, sources.get(&format!("a.{}", stage.get_file_extension())).ok()?.clone()));
    let stages: Vec<_> = Stage::VARIANTS.iter().filter_map(find_stage).collect();
    let loader = LoaderContext { uses: program_use.into(), ..LoaderContext::default() };
    analyze_program(ProgramInput {
        stages: &stages,
        sources: &sources,
        macros: &[],
        loader,
        checks_removed_functions: true,
    })
}

pub fn translate_files(files: &[(&str, &str)]) -> Translated {
    translate(&analyze_files(files, ProgramUse::OtherGeometry), TranslateOptions::default())
}
