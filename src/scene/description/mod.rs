//! The description of a scene, as plain data: [`Scene::read`].

mod file;
mod motion;
mod obj;
mod object;
pub(super) mod particle;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, IVec3};
use serde::Deserialize;
use strum::VariantArray;

use self::motion::Motion;
use self::values::{BoundedNumber, Vector3};
use super::object::Object;
use crate::assets::resources::Resources;
use crate::assets::{Material, entity_models};
use crate::base::bounded::Fraction;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::toml_file::TomlFile;
use crate::base::vfs::{FileError, FileTree, VfsPath};
use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::{BlockProperties, BlockState};
use crate::minecraft::{Camera, Dimension, MAX_RENDER_DISTANCE, split_id};
use crate::world::generate::Landscape;
use crate::world::save::WorldLayout;

/// Mid-morning, in ticks, when shadows are long enough to be clearly visible.
const DEFAULT_TIME: u64 = 3000;

/// Selects the scene to draw.
#[derive(Clone, Default)]
pub enum SceneSource {
    /// The pack's `scene.toml` if it has one, and otherwise the dimension's built-in scene.
    #[default]
    Default,
    /// The name of a built-in scene, or the path of a scene file. A built-in name has priority.
    Named(String),
    /// A scene file in a pack, which may reference only files inside that pack.
    #[doc(hidden)]
    InPack { files: FileTree, path: String },
}

/// A scene and overrides for its settings. A field that is `None` keeps the scene's value.
#[derive(Clone)]
pub struct SceneRequest {
    pub source: SceneSource,
    /// Selects the pack's programs and the default scene.
    pub dimension: Option<Dimension>,
    /// The world time, in ticks: 0 is dawn, 6000 is noon and 18000 is midnight.
    pub time: Option<u64>,
    /// The rain strength, from 0 to 1.
    pub rain: Option<f32>,
    /// Overrides the position, yaw and pitch of the scene's camera, and removes its keyframes. `fov` is ignored.
    pub camera: Option<Camera>,
    /// The render distance, in chunks.
    pub distance: u32,
    /// The paths of resource packs, each a directory or a zip file.
    pub resources: Vec<PathBuf>,
    /// The path of a save, a region file or a schematic, which replaces the scene's terrain.
    pub world: Option<PathBuf>,
}

impl Default for SceneRequest {
    fn default() -> Self {
        Self {
            source: SceneSource::Default,
            dimension: None,
            time: None,
            rain: None,
            camera: None,
            distance: 8,
            resources: Vec::new(),
            world: None,
        }
    }
}

/// The source of a scene's terrain, from the `base` or `world` key.
#[derive(Clone)]
pub enum Base {
    Landscape(Landscape),
    World(WorldLayout),
}

#[derive(Clone)]
pub struct Scene {
    /// If this is `None`, only the objects are drawn.
    pub base: Option<Base>,
    pub dimension: Dimension,
    /// The render distance, in chunks.
    pub distance: u32,
    pub objects: Vec<Object>,
    /// The paths to watch for changes: the resource packs and the world file that a scene file references, and every
    /// other file outside the pack that the scene was read from.
    pub watch_paths: Vec<PathBuf>,
    pub motion: Motion,

    /// Overrides the biome of all terrain.
    pub(super) biome: Option<BiomeId>,
    pub(super) time: u64,
    pub(super) rain: f32,
    pub(super) camera_overrides: CameraOverrides,
    pub(super) player: Player,
    pub(super) block_fills: Vec<BlockFill>,
    pub(super) entities: Vec<Entity>,
    pub(super) particle_emitters: Vec<ParticleEmitter>,
    pub resources: Resources,
    /// Keyed by the `texture` value of the objects.
    pub(super) textures: BTreeMap<Arc<str>, Material>,
}

/// Overrides for the fields of the terrain's default camera.
#[derive(Clone, Copy, Default)]
pub(super) struct CameraOverrides {
    pub position: Option<DVec3>,
    yaw: Option<f32>,
    pitch: Option<f32>,
    fov: Option<f32>,
}

#[derive(Clone, Default)]
pub(super) struct Player {
    pub has_visible_hands: bool,
    pub main_hand: Option<Item>,
    pub off_hand: Option<Item>,
    /// The position of the outlined block.
    pub target: Option<IVec3>,
    pub is_breaking: bool,
    pub shows_chunk_borders: bool,
}

#[derive(Clone)]
pub(super) enum Item {
    Block(BlockState),
    Other(String),
}

/// A box of blocks from `min` to `max` inclusive.
#[derive(Clone)]
pub(super) struct BlockFill {
    pub state: BlockState,
    pub min: IVec3,
    pub max: IVec3,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[entity]] table")]
pub(super) struct Entity {
    pub kind: entity_models::EntityKind,
    /// The position of the entity's feet.
    pub position: Vector3,
    #[serde(default)]
    pub yaw: BoundedNumber,
    /// Whether the entity is moved down from `position` to the ground.
    #[serde(default)]
    pub falls: bool,
    pub alpha: Option<Fraction>,
    #[serde(default)]
    pub hurt: bool,
    #[serde(default)]
    pub glowing: bool,
    #[serde(default)]
    pub glint: bool,
    /// The world position of the far end of the leash.
    pub leash: Option<Vector3>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[particle]] table")]
pub(super) struct ParticleEmitter {
    pub kind: particle::ParticleKind,
    pub position: Vector3,
    pub count: Option<NonZeroU8>,
    /// The maximum random offset from `position` along each axis.
    #[serde(default)]
    pub spread: Vector3,
}

impl Scene {
    /// Reads and validates the scene of `request` and the files that it references. It does not load any terrain.
    pub fn read(request: &SceneRequest) -> Result<Self> {
        if !(1..=MAX_RENDER_DISTANCE).contains(&request.distance) {
            let message =
                format!("`distance` must be from 1 to {MAX_RENDER_DISTANCE} chunks, found {}", request.distance);
            return Err(Error::input(message));
        }
        if let Some(rain) = request.rain
            && !(0.0..=1.0).contains(&rain)
        {
            return Err(Error::input(format!("`rain` must be from 0 to 1, found {rain}")));
        }
        let mut scene = Self {
            base: None,
            dimension: Dimension::default(),
            distance: request.distance,
            objects: Vec::new(),
            watch_paths: Vec::new(),
            motion: Motion::default(),
            biome: None,
            time: DEFAULT_TIME,
            rain: 0.0,
            camera_overrides: CameraOverrides::default(),
            player: Player::default(),
            block_fills: Vec::new(),
            entities: Vec::new(),
            particle_emitters: Vec::new(),
            resources: Resources::open(&request.resources)?,
            textures: BTreeMap::new(),
        };
        let create_read_error = |path: &str, cause| match cause {
            FileError::Missing => create_unknown_scene_error(path, ", and no such file").into_input_error(),
            cause => Error::input(format!("cannot read the scene `{path}`: {cause}")),
        };
        if let Some(path) = &request.world {
            scene.set_world(WorldLayout::detect(VfsPath::Disk(path.clone()))?);
        }
        match &request.source {
            SceneSource::Default if scene.base.is_some() => {}
            SceneSource::Named(name) if scene.base.is_some() && name.parse::<Landscape>().is_ok() => {
                return Err(Error::input(format!("the built-in scene `{name}` cannot be combined with a `world`")));
            }
            SceneSource::Default => scene.apply_built_in_scene(match request.dimension.unwrap_or_default() {
                Dimension::Overworld => Landscape::Valley,
                Dimension::Nether => Landscape::Nether,
                Dimension::End => Landscape::End,
            })?,
            SceneSource::Named(name) if let Ok(landscape) = name.parse() => scene.apply_built_in_scene(landscape)?,
            SceneSource::Named(path) => {
                let source = TomlFile::from_disk(Path::new(path)).map_err(|cause| create_read_error(path, cause))?;
                scene.watch_paths.push(path.into());
                file::apply_scene_file(&source, &mut scene)?;
            }
            SceneSource::InPack { files, path } => {
                let source = TomlFile::from_pack(files, path).map_err(|cause| create_read_error(path, cause))?;
                file::apply_scene_file(&source, &mut scene)?;
            }
        }

        scene.dimension = request.dimension.unwrap_or(scene.dimension);
        scene.time = request.time.unwrap_or(scene.time);
        scene.rain = request.rain.unwrap_or(scene.rain);
        if let Some(Camera { position, yaw, pitch, .. }) = request.camera {
            let fov = scene.camera_overrides.fov;
            scene.camera_overrides =
                CameraOverrides { position: Some(position), yaw: Some(yaw), pitch: Some(pitch), fov };
            scene.motion.keyframes.clear();
        }
        Ok(scene)
    }

    /// Reads the `format` that the resource packs declare for their normal and specular maps.
    pub fn read_texture_format(&self) -> Result<Option<String>> {
        self.resources.read_texture_format()
    }

    /// Sets the base to the world at `layout`. A save directory is not watched, because Minecraft writes to it often.
    fn set_world(&mut self, layout: WorldLayout) {
        if let Some(disk_path) = layout.get_file_path().and_then(VfsPath::to_disk_path) {
            self.watch_paths.push(disk_path);
        }
        self.base = Some(Base::World(layout));
    }

    /// Sets the base to `landscape`, and applies its built-in scene file.
    fn apply_built_in_scene(&mut self, landscape: Landscape) -> Result<()> {
        self.base = Some(Base::Landscape(landscape));
        self.player.has_visible_hands = true;
        let text = match landscape {
            Landscape::Valley => include_str!("builtin/valley.toml"),
            Landscape::Gallery => include_str!("builtin/gallery.toml"),
            Landscape::Cave => include_str!("builtin/cave.toml"),
            Landscape::Underwater => include_str!("builtin/underwater.toml"),
            Landscape::Nether => include_str!("builtin/nether.toml"),
            Landscape::End => include_str!("builtin/end.toml"),
        };
        file::apply_scene_file(&TomlFile::from_embedded(landscape.to_string(), text), self)
    }

    /// Returns the position of the base of the first lightning bolt.
    pub(super) fn find_lightning_position(&self) -> Option<DVec3> {
        self.entities
            .iter()
            .find(|entity| entity.kind == entity_models::EntityKind::LightningBolt)
            .map(|bolt| bolt.position.0)
    }
}

/// Creates the error for a `name` that is not a built-in scene. `message_suffix` is appended to its message.
fn create_unknown_scene_error(name: &str, message_suffix: &str) -> Diagnostic {
    let names: Vec<_> = Landscape::VARIANTS.iter().map(Landscape::to_string).collect();
    Diagnostic::error(format!("there is no built-in scene `{name}`{message_suffix}"))
        .with_help(format!("the built-in scenes are {}", names.join(", ")))
        .with_suggestion(name, &names)
}

impl CameraOverrides {
    pub fn apply_to(self, camera: Camera) -> Camera {
        Camera {
            position: self.position.unwrap_or(camera.position),
            yaw: self.yaw.unwrap_or(camera.yaw),
            pitch: self.pitch.unwrap_or(camera.pitch),
            fov: self.fov.unwrap_or(camera.fov),
        }
    }
}

impl Player {
    /// Returns the items in the main hand and the off hand.
    pub fn get_held_items(&self) -> [Option<&Item>; 2] {
        [self.main_hand.as_ref(), self.off_hand.as_ref()]
    }
}

impl Item {
    pub fn get_name(&self) -> &str {
        match self {
            Self::Block(state) => state.name(),
            Self::Other(name) => name,
        }
    }

    pub fn as_block(&self) -> Option<&BlockState> {
        match self {
            Self::Block(state) => Some(state),
            Self::Other(_) => None,
        }
    }

    pub fn get_light_level(&self) -> u8 {
        self.as_block().map_or(0, |state| BlockProperties::from_state(state).emission)
    }

    /// Returns the ID of the item's sprite texture. For most blocks, that texture does not exist.
    pub fn get_sprite_id(&self) -> String {
        let (namespace, path) = split_id(self.get_name());
        format!("{namespace}:item/{path}")
    }
}
