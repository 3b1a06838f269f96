//! The packs that have snapshots: the bundled packs, the probes, and generated packs that cover entire tables.

use std::path::Path;

use clap::Parser;
use itertools::Itertools;
use shadebox::base::vfs::FileTree;
use shadebox::cli::arguments::{PackArguments, ViewArguments};
use shadebox::glsl::ROOT;
use shadebox::minecraft::GEOMETRY_PROGRAMS;
use shadebox::pack::{self, Environment, OptionValues, Pack};
use shadebox::plan::Plan;
use shadebox::{Loader, Request, SceneSource};

const LOADERS: [Loader; 2] = [Loader::Iris, Loader::Optifine];
const EMPTY_STAGE: &str = "#version 120\nvoid main() {}\n";

/// One pack, and the requests that it is loaded with.
pub struct Case {
    /// The file stem of its snapshots.
    pub name: String,
    pub files: FileTree,
    pub requests: Vec<Request>,
    pub has_glsl_snapshot: bool,
}

/// For each loader, the plan of a pack that has a shadow pass and no programs. Other snapshots omit equal fields.
pub struct Defaults {
    pub plans: [Plan; 2],
}

impl Defaults {
    pub fn build() -> Self {
        let files = create_files([("final.fsh", EMPTY_STAGE), ("shaders.properties", "shadow.enabled = true")]);
        let plans = LOADERS.map(|loader| {
            let pack = Pack::load(files.clone(), Environment { loader, ..Environment::default() }, &[]).unwrap();
            Plan::from_programs(&pack.configure(OptionValues::new()), &[], Vec::new())
        });
        Self { plans }
    }

    pub fn get_plan(&self, loader: Loader) -> &Plan {
        self.plans.iter().find(|plan| plan.settings.loader == loader).expect("each loader has a plan")
    }
}

pub fn list_cases() -> Vec<Case> {
    let mut cases = generate_cases();
    for files in FileTree::iter_bundled(ROOT) {
        let name = format!("pack-{}", files.name());
        cases.push(Case { name, files, requests: create_requests(), has_glsl_snapshot: true });
    }
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/probes")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            cases.push(read_probe(&path));
        }
    }
    cases
}

fn read_probe(directory: &Path) -> Case {
    #[derive(Parser)]
    struct ProbeArguments {
        #[command(flatten)]
        pack: PackArguments,
        #[command(flatten)]
        _view: ViewArguments,
    }

    let flags = std::fs::read_to_string(directory.join("args")).unwrap_or_default();
    let arguments = ProbeArguments::try_parse_from(["render", "."].into_iter().chain(flags.split_whitespace()));
    let files = pack::open_pack(directory).unwrap();
    let mut request = arguments.unwrap().pack.to_request();
    // A scene path is relative to the probe, which is not the working directory here.
    if let SceneSource::Named(path) = &request.scene.source
        && directory.join(path).is_file()
    {
        request.scene.source = SceneSource::InPack { files: files.clone(), path: path.clone() };
    }
    let name = format!("probe-{}", directory.file_name().unwrap().display());
    Case { name, files, requests: vec![request], has_glsl_snapshot: true }
}

fn generate_cases() -> Vec<Case> {
    let all_programs = GEOMETRY_PROGRAMS.iter().map(|program| (format!("{}.fsh", program.name), EMPTY_STAGE));
    let all_programs = all_programs.chain([("shaders.properties".to_owned(), "shadow.enabled = true")]);
    let mut packs = vec![("all-programs", create_files(all_programs)), ("all-samplers", create_sampler_pack())];
    for (name, properties) in [
        ("particles-before", "particles.ordering = before"),
        ("separate-entity-draws", "separateEntityDraws = true"),
        ("skip-all-rendering", "skipAllRendering = true\nparticles.ordering = mixed"),
        ("depth-and-faces", "rain.depth = true\nbeacon.beam.depth = true\nbackFace.cutout = true"),
        ("back-faces", "backFace.solid = true\nbackFace.translucent = true"),
        ("shadow-ranges", "shadow.enabled = true"),
        ("shadow-player", "shadow.enabled = true\nshadowEntities = false\nshadowPlayer = true\nshadowTerrain = false"),
        ("shadow-entities", "shadow.enabled = true\nshadowBlockEntities = false\nshadowTranslucent = false"),
    ] {
        let stage = format!(
            "{EMPTY_STAGE}const float shadowDistanceRenderMul = 1.0;\nconst float entityShadowDistanceMul = 0.5;\n"
        );
        packs.push((name, create_files([("final.fsh", stage.as_str()), ("shaders.properties", properties)])));
    }
    let create_case = |(name, files)| Case {
        name: format!("generated-{name}"),
        files,
        requests: create_requests(),
        has_glsl_snapshot: false,
    };
    packs.into_iter().map(create_case).collect()
}

/// Creates a pack that uses each kind of sampler and image name, and similar invalid names, in a geometry pass and in
/// composite passes.
fn create_sampler_pack() -> FileTree {
    const SAMPLER_NAMES: &str = "gtexture texture tex normals specular lightmap noisetex colortex0 colortex3 colortex4 \
        colortex31 colortex32 colortex07 colortex gcolor gdepth gnormal composite gaux1 gaux4 gaux5 depthtex0 \
        depthtex1 depthtex2 depthtex3 gdepthtex shadow shadowtex0 shadowtex1 shadowtex2 shadowtex0HW shadowtex1HW \
        shadowcolor shadowcolor1 shadowColor1 shadowcolor7 shadowcolor8 dhDepthTex dhDepthTex0 dhDepthTex1 dhDepthTex2 \
        colorimg0 normal shadows noisetx";
    const IMAGE_NAMES: &str = "colorimg0 colorimg31 colorimg32 colorimg shadowcolorimg0 shadowcolorimg7 \
        shadowcolorimg8 shadowcolorimg colortex1 gtexture";
    let format_stage = |declaration: &str, names: &str| {
        let declarations = names.split_whitespace().map(|name| format!("{declaration} {name};")).join("\n");
        format!("#version 420 compatibility\n{declarations}\nvoid main() {{ {}; }}\n", names.replace(' ', "; "))
    };
    create_files([
        ("gbuffers_damagedblock.fsh", format_stage("uniform sampler2D", SAMPLER_NAMES)),
        ("composite.fsh", format_stage("uniform sampler2D", SAMPLER_NAMES)),
        ("composite1.fsh", format_stage("uniform sampler2D", "shadow watershadow")),
        ("composite2.fsh", format_stage("writeonly uniform image2D", IMAGE_NAMES)),
    ])
}

/// Creates a pack from paths below `shaders` and their texts.
fn create_files(files: impl IntoIterator<Item = (impl std::fmt::Display, impl Into<Vec<u8>>)>) -> FileTree {
    FileTree::in_memory(files.into_iter().map(|(path, text)| (format!("{ROOT}/{path}"), text)))
}

/// Creates a default request for each loader.
fn create_requests() -> Vec<Request> {
    LOADERS.map(|loader| Request { loader, ..Request::default() }).to_vec()
}
