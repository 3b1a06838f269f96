//! Finds the stage files that `check` did not read, and the reason for each: [`find_skipped_files`].

use std::collections::BTreeSet;

use serde::Serialize;
use strum::VariantArray;

use crate::base::diagnostic::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_CHECK, Place};
use crate::glsl::ROOT;
use crate::gpu_types::Stage;
use crate::minecraft::{Dimension, ProgramGroup};
use crate::pack::{ConfiguredPack, Pack, ProgramDirectory, ProgramFiles};

/// The prefixes of the stage files of Distant Horizons, Voxy, Colorwheel, Physics Mod and Photonics.
const MOD_PREFIXES: [&str; 6] = ["dh_", "voxy", "clrwl_", "physics_", "gbuffers_voxels.", "shadow_voxels."];
/// Bounds the search of a pack whose directories are linked in a cycle.
const MAX_DIRECTORY_COUNT: usize = 10_000;

#[derive(Debug, Serialize)]
pub struct SkippedFile {
    /// The path relative to the pack's root.
    pub file: String,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    #[strum(to_string = "not part of a program")]
    NoProgram,
    #[strum(to_string = "disabled by the options")]
    Disabled,
    #[strum(to_string = "for a mod that shadebox does not support")]
    Unsupported,
    #[strum(to_string = "in a directory that no checked dimension uses")]
    OtherDirectory,
}

/// Returns each stage file that no checked program of `dimensions` uses or includes, and a warning for each such file
/// that is probably a mistake. `is_checked` returns whether a program in a directory was checked.
pub fn find_skipped_files(
    configured: &ConfiguredPack<'_>,
    dimensions: &[Dimension],
    is_checked: impl Fn(&ProgramDirectory, &ProgramFiles) -> bool,
) -> (Vec<SkippedFile>, Vec<Diagnostic>) {
    let pack = configured.pack;
    let directories: Vec<_> = dimensions.iter().map(|dimension| pack.get_program_directory(*dimension)).collect();
    let mut checked_stages = Vec::new();
    let mut disabled_stages = Vec::new();
    for directory in &directories {
        for program in &directory.programs {
            let stages = if is_checked(directory, program) { &mut checked_stages } else { &mut disabled_stages };
            stages.extend(program.stages.values().cloned());
        }
    }
    let read_paths = configured.sources.find_reachable(checked_stages);
    let disabled_paths = configured.sources.find_reachable(disabled_stages);

    let mut skipped = Vec::new();
    let mut warnings = Vec::new();
    for path in list_stage_files(pack) {
        if read_paths.contains(&path) {
            continue;
        }
        let (directory, file_name) = path.split_at(path.rfind('/').map_or(0, |index| index + 1));
        let reason = if disabled_paths.contains(&path) {
            SkipReason::Disabled
        } else if MOD_PREFIXES.iter().any(|prefix| file_name.starts_with(prefix)) {
            SkipReason::Unsupported
        } else if let Some(directory) = directories.iter().find(|candidate| candidate.path == directory) {
            if warnings.len() < MAX_DIAGNOSTICS_PER_CHECK {
                let location = Place::new(format!("{ROOT}/{path}"), 1, "");
                warnings.push(create_unused_file_warning(file_name, directory).with_location(location));
            }
            SkipReason::NoProgram
        } else {
            SkipReason::OtherDirectory
        };
        skipped.push(SkippedFile { file: format!("{ROOT}/{path}"), reason });
    }
    (skipped, warnings)
}

/// Returns the paths below `shaders` of the files that have a stage's extension, ignoring case.
fn list_stage_files(pack: &Pack) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    let mut directories = vec![String::new()];
    let mut next_index = 0;
    while let Some(directory) = directories.get(next_index).cloned() {
        next_index += 1;
        for name in pack.files.list_directory(&format!("{ROOT}/{directory}")) {
            if name.starts_with('.') {
                continue;
            }
            if name.ends_with('/') && directories.len() < MAX_DIRECTORY_COUNT {
                directories.push(format!("{directory}{name}"));
            } else if split_stage_extension(&name).is_some() {
                paths.insert(format!("{directory}{name}"));
            }
        }
    }
    paths
}

fn split_stage_extension(file_name: &str) -> Option<(&str, Stage)> {
    let (stem, extension) = file_name.rsplit_once('.')?;
    Some((stem, *Stage::VARIANTS.iter().find(|stage| stage.get_file_extension().eq_ignore_ascii_case(extension))?))
}

/// Returns a warning about a stage file of `directory` that is not part of any of its programs.
fn create_unused_file_warning(file_name: &str, directory: &ProgramDirectory) -> Diagnostic {
    let create_warning =
        |cause: &str| Code::UnusedFile.warning(format!("`{file_name}` is not checked or rendered: {cause}"));
    let Some((stem, stage)) = split_stage_extension(file_name) else {
        return create_warning("its extension is not that of a shader stage");
    };
    if !file_name.ends_with(stage.get_file_extension()) {
        return create_warning(&format!("its extension must be `.{}`, in lower case", stage.get_file_extension()));
    }
    let (pass, suffix) = match stem.rsplit_once('_') {
        Some((pass, letter)) if stage == Stage::Compute && letter.len() == 1 => (pass, &stem[pass.len()..]),
        _ => (stem, ""),
    };
    let Some(group) =
        ProgramGroup::VARIANTS.iter().find(|group| group.list_pass_names().iter().any(|name| name == pass))
    else {
        let names = ProgramGroup::VARIANTS.iter().flat_map(|group| group.list_pass_names()).map(|name| name + suffix);
        return create_warning(&format!("`{stem}` is not the name of a program")).with_suggestion(stem, names);
    };
    let has_fragment_stage = directory.programs.iter().any(|program| program.name == pass && !program.is_compute());
    let allows_compute = !group.draws_geometry() || pass == "shadow";
    create_warning(&match stage {
        Stage::Compute if !allows_compute => format!("`{pass}` cannot have a compute stage"),
        Stage::Compute if *group == ProgramGroup::Final && !has_fragment_stage => "there is no `final.fsh`".to_owned(),
        Stage::Compute if *group == ProgramGroup::Setup => {
            "`setup` compute shaders cannot have a letter suffix".to_owned()
        }
        Stage::Compute => "compute suffixes start at `_a`, and end at the first missing letter".to_owned(),
        _ if *group == ProgramGroup::Setup => "`setup` can have only a compute stage".to_owned(),
        _ if !has_fragment_stage => format!("there is no `{pass}.fsh`"),
        _ if group.draws_geometry() => "the pack does not list the feature `TESSELLATION_SHADERS`".to_owned(),
        _ => "a full-screen pass cannot have tessellation stages".to_owned(),
    })
}
