//! Resolves a [`Request`] to a pack and a scene.

pub mod command_line;
mod file_case;
pub mod manifest;

use std::path::PathBuf;

use crate::base::diagnostic::Result;
use crate::base::vfs::FileTree;
use crate::gpu_types::DriverInfo;
use crate::minecraft::Loader;
use crate::pack::{self, Choices, ConfiguredPack, Environment, Pack, SceneObject};
use crate::scene::{Object, Scene, SceneRequest, SceneSource};

/// The name of a pack's scene file, which is a sibling of `shaders`.
pub const PACK_SCENE_FILE: &str = "scene.toml";

/// The inputs of a render: a pack, its option values, and a scene.
#[derive(Clone, Default)]
pub struct Request {
    /// The path of a directory or a zip, or the name of a bundled pack.
    pub pack: PathBuf,
    /// The loader whose macros and defaults apply.
    pub loader: Loader,
    /// The values of the pack's options.
    pub choices: Choices,
    /// The scene to render, with its camera and time.
    pub scene: SceneRequest,
}

#[doc(hidden)]
impl Request {
    /// Opens the pack's files and reads the scene: the requested one, or else the pack's `scene.toml`, or else the
    /// dimension's default. `scene.toml` is written for its own blocks, so it is skipped if a world is requested.
    pub fn open(&self) -> Result<(FileTree, Scene)> {
        let files = pack::open_pack(&self.pack)?;
        let scene = self.read_scene(&files)?;
        Ok((files, scene))
    }

    /// Reads the scene that [`open`](Self::open) describes, given the pack's `files`.
    pub fn read_scene(&self, files: &FileTree) -> Result<Scene> {
        let source = match &self.scene.source {
            SceneSource::Default
                if self.scene.world.is_none() && files.list_directory("").contains(PACK_SCENE_FILE) =>
            {
                SceneSource::InPack { files: files.clone(), path: PACK_SCENE_FILE.to_owned() }
            }
            source => source.clone(),
        };
        Scene::read(&SceneRequest { source, ..self.scene.clone() })
    }

    /// Loads the pack with the macros of `driver`, including the custom programs that the objects of `scene` use.
    pub fn load_pack(&self, files: FileTree, scene: &Scene, driver: &DriverInfo) -> Result<Pack> {
        let programs = scene.objects.iter().map(|object| object.program.clone());
        let programs: Vec<_> = programs.filter(|name| name.starts_with("gbuffers_")).collect();
        let texture_format = scene.read_texture_format()?;
        Pack::load(files, Environment { loader: self.loader, driver: driver.clone(), texture_format }, &programs)
    }

    pub fn configure<'a>(&self, pack: &'a Pack) -> Result<ConfiguredPack<'a>> {
        let (values, warnings) = pack.resolve_choices(&self.choices)?;
        let mut configured = pack.configure_with_profile(values, self.choices.profile.clone());
        configured.diagnostics.extend(warnings);
        configured.diagnostics.extend(file_case::find_miscased_files(&pack.files));
        Ok(configured)
    }
}

/// Returns the properties of each object of `scene` that building a plan requires.
pub fn list_scene_objects(scene: &Scene) -> Vec<SceneObject> {
    let to_scene_object = |object: &Object| SceneObject {
        program: object.program.clone(),
        is_translucent: object.is_translucent,
        location: object.source_location.clone(),
    };
    scene.objects.iter().map(to_scene_object).collect()
}
