//! The cache key that determines whether a world must be rebuilt: [`SceneKey`].

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::vfs::{self, FileTree};
use crate::minecraft::{Camera, Dimension, TextureId};
use crate::project::PACK_SCENE_FILE;
use crate::scene::{Object, Scene, SceneRequest, SceneSource};

/// The inputs of a scene. Scenes with equal keys produce the same world.
#[derive(PartialEq)]
pub struct SceneKey {
    name: Option<String>,
    dimension: Dimension,
    distance: u32,
    time: Option<u64>,
    rain: Option<f32>,
    camera: Option<Camera>,
    resource_paths: Vec<PathBuf>,
    world_path: Option<PathBuf>,
    /// The objects contain their meshes, so the mesh files need no hash.
    objects: Vec<Object>,
    /// A hash of the other input files.
    files_hash: u64,
}

impl SceneKey {
    pub fn new(request: &SceneRequest, scene: &Scene, pack_files: &FileTree) -> Self {
        let mut hasher = DefaultHasher::new();
        let (name, scene_file) = match &request.source {
            SceneSource::Named(name) => (Some(name.clone()), None),
            SceneSource::Default => (None, Some((pack_files, PACK_SCENE_FILE))),
            SceneSource::InPack { files, path } => (None, Some((files, path.as_str()))),
        };
        if let Some((files, path)) = scene_file {
            files.read(path).ok().hash(&mut hasher);
            for object in &scene.objects {
                if let TextureId::Scene(name) = &object.texture {
                    files.read(&format!("{path}/../{name}")).ok().hash(&mut hasher);
                }
            }
        }
        for path in &scene.watch_paths {
            match vfs::read_file(path) {
                Ok(bytes) => bytes.hash(&mut hasher),
                Err(_) => hash_file_metadata(path, &mut hasher),
            }
        }
        for path in &request.resources {
            hash_file_metadata(path, &mut hasher);
        }
        Self {
            name,
            dimension: scene.dimension,
            distance: scene.distance,
            time: request.time,
            rain: request.rain,
            camera: request.camera.clone(),
            resource_paths: request.resources.clone(),
            world_path: request.world.clone(),
            objects: scene.objects.clone(),
            files_hash: hasher.finish(),
        }
    }
}

/// Hashes the path, size and modification time of each file under `root`, a tree that is too large to read at each
/// reload.
fn hash_file_metadata(root: &Path, hasher: &mut impl Hasher) {
    root.canonicalize().ok().hash(hasher);
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().flatten() {
        let metadata = entry.path().metadata().ok().filter(|metadata| metadata.is_file());
        metadata.map(|metadata| (entry.path(), metadata.len(), metadata.modified().ok())).hash(hasher);
    }
}
