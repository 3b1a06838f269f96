//! Finds the programs in a directory of a pack.

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

use crate::base::diagnostic::Place;
use crate::gpu_types::Stage;
use crate::minecraft::ProgramGroup;

/// The files of one program.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgramFiles {
    pub group: ProgramGroup,
    /// The name of the pass that runs the program, such as `composite1` for `composite1_a`.
    pub pass: String,
    /// The file stem of the program's stages.
    pub name: String,
    /// The path of each stage, relative to `shaders`.
    pub stages: BTreeMap<Stage, String>,
}

impl ProgramFiles {
    pub fn is_compute(&self) -> bool {
        self.stages.contains_key(&Stage::Compute)
    }
}

/// The properties of a scene's object that determine how a pack draws it.
#[derive(Clone, Debug)]
pub struct SceneObject {
    /// The name of a `gbuffers_*` program.
    pub program: String,
    pub is_translucent: bool,
    /// The line of the scene file that names `program`, or else the object's first line.
    pub location: Place,
}

/// Returns the programs in `directory`, whose path is empty or ends in `/` and whose entries are `file_names`. Within a
/// pass, compute programs come first.
///
/// `custom_programs` are additional `gbuffers_*` names that a scene's objects use.
pub fn find_programs(
    directory: &str,
    file_names: &BTreeSet<String>,
    custom_programs: &[String],
    has_tessellation: bool,
) -> Vec<ProgramFiles> {
    let mut programs = Vec::new();
    for &group in ProgramGroup::VARIANTS {
        let mut passes = group.list_pass_names();
        if group == ProgramGroup::Gbuffers {
            let custom_passes: BTreeSet<_> =
                custom_programs.iter().filter(|name| !passes.contains(name)).cloned().collect();
            passes.extend(custom_passes);
        }
        for pass in passes {
            let find_program = |name: &str, stages: &[Stage]| {
                let stages: BTreeMap<_, _> = stages
                    .iter()
                    .map(|stage| (*stage, format!("{name}.{}", stage.get_file_extension())))
                    .filter(|(_, file_name)| file_names.contains(file_name))
                    .map(|(stage, file_name)| (stage, format!("{directory}{file_name}")))
                    .collect();
                (!stages.is_empty()).then(|| ProgramFiles { group, pass: pass.clone(), name: name.to_owned(), stages })
            };
            let mut graphics_stages = vec![Stage::Vertex, Stage::Geometry, Stage::Fragment];
            if has_tessellation && group.draws_geometry() {
                graphics_stages.extend([Stage::TessControl, Stage::TessEvaluation]);
            }
            let graphics_program = match group {
                ProgramGroup::Setup => None,
                _ => find_program(&pass, &graphics_stages)
                    .filter(|program| program.stages.contains_key(&Stage::Fragment)),
            };
            let allows_compute = match group {
                ProgramGroup::Gbuffers | ProgramGroup::Shadow => pass == "shadow",
                ProgramGroup::Final => graphics_program.is_some(),
                _ => true,
            };
            if allows_compute {
                if let Some(program) = find_program(&pass, &[Stage::Compute]) {
                    programs.push(program);
                }
                if group != ProgramGroup::Setup {
                    let names = ('a'..='z').map(|suffix| format!("{pass}_{suffix}"));
                    programs.extend(names.map_while(|name| find_program(&name, &[Stage::Compute])));
                }
            }
            if let Some(program) = graphics_program {
                programs.push(program);
            }
        }
    }
    programs
}
