//! Reads the player's position or the spawn point of a save: [`StartPosition::read`].

use fastnbt::IntArray;
use glam::{DVec3, IVec3, ivec3};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::nbt;
use crate::base::diagnostic::Diagnostic;
use crate::base::vfs::VfsPath;
use crate::minecraft::{Camera, Dimension, EYE_HEIGHT, WORLD_BORDER, split_id};
use crate::world::level::Level;

/// The maximum decompressed size of `level.dat` or a player file.
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct StartPosition {
    pub feet_position: DVec3,
    /// `false` for the spawn point.
    pub is_player: bool,
    yaw: f32,
    pitch: f32,
}

#[derive(Deserialize)]
struct LevelFile {
    #[serde(rename = "Data")]
    data: LevelData,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct LevelData {
    player: Option<PlayerTag>,
    /// Replaces `player` since 26.1.
    #[serde(rename = "singleplayer_uuid")]
    player_uuid: Option<IntArray>,
    spawn_x: Option<i32>,
    spawn_y: Option<i32>,
    spawn_z: Option<i32>,
    #[serde(default)]
    spawn_angle: f32,
    /// Replaces the `spawn_*` fields since 1.21.9.
    #[serde(rename = "spawn")]
    spawn: Option<SpawnTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct PlayerTag {
    pos: Vec<f64>,
    #[serde(default)]
    rotation: Vec<f32>,
    dimension: Option<DimensionTag>,
}

#[derive(Deserialize)]
struct SpawnTag {
    pos: IntArray,
    #[serde(default)]
    yaw: f32,
    dimension: Option<DimensionTag>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum DimensionTag {
    Number(i32),
    Name(String),
}

impl StartPosition {
    /// Returns the player's position, or otherwise the spawn point. Returns `None` if neither is valid in `dimension`.
    pub fn read(save_directory: &VfsPath, dimension: Dimension, warnings: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut level_data = read_data_file::<LevelFile>(save_directory, "level.dat", warnings)?.data;
        let mut player = level_data.player.take();
        if player.is_none()
            && let Some(path) = level_data.find_player_file(save_directory)
        {
            player = read_data_file(save_directory, &path, warnings);
        }
        if let Some(player) = player
            && matches_dimension(&player.dimension, dimension)
            && let Some(start) = Self::from_player(player)
            && start.is_valid()
        {
            return Some(start);
        }
        level_data.get_spawn_point(dimension).filter(Self::is_valid)
    }

    /// Returns the camera at eye height. As in Minecraft, a spawn point in the ground or in the air moves to the
    /// surface of `level`.
    pub fn to_camera(self, level: &Level) -> Camera {
        let feet_block = self.feet_position.floor().as_ivec3();
        let is_solid = |y_offset: i32| level.get_block_properties(feet_block + IVec3::Y * y_offset).is_solid();
        let can_stand = [-1, 0, 1].map(is_solid) == [true, false, false];
        let surface_y = level.get_surface_height(feet_block.x, feet_block.z);
        let has_surface = surface_y > level.height_range().start;
        let y = if has_surface && !self.is_player && !can_stand { f64::from(surface_y) } else { self.feet_position.y };
        let position = self.feet_position.with_y(y + EYE_HEIGHT);
        Camera { position, yaw: self.yaw, pitch: self.pitch.clamp(-90.0, 90.0), fov: Camera::FOV }
    }

    fn from_player(player: PlayerTag) -> Option<Self> {
        let [yaw, pitch] = player.rotation.try_into().unwrap_or([0.0; 2]);
        Some(Self { feet_position: DVec3::from_array(player.pos.try_into().ok()?), is_player: true, yaw, pitch })
    }

    fn is_valid(&self) -> bool {
        self.feet_position.abs().cmple(DVec3::splat(WORLD_BORDER.into())).all() && (self.yaw + self.pitch).is_finite()
    }
}

impl LevelData {
    /// Returns the relative path of the file for `player_uuid`, or of a server's only player file.
    fn find_player_file(&self, save_directory: &VfsPath) -> Option<String> {
        let uuid_prefix: String = match &self.player_uuid {
            Some(words) => words.iter().map(|word| format!("{word:08x}")).collect(),
            None => String::new(),
        };
        ["players/data", "playerdata"].into_iter().find_map(|directory| {
            let mut names = save_directory.join(directory).ok()?.list_directory();
            names.retain(|name| name.ends_with(".dat") && name.replace('-', "").starts_with(&uuid_prefix));
            if names.len() != 1 {
                return None;
            }
            names.first().map(|name| format!("{directory}/{name}"))
        })
    }

    fn get_spawn_point(&self, dimension: Dimension) -> Option<StartPosition> {
        let (block_position, yaw, spawn_dimension) = match &self.spawn {
            Some(spawn) => (IVec3::from_array(spawn.pos[..].try_into().ok()?), spawn.yaw, &spawn.dimension),
            None => (ivec3(self.spawn_x?, self.spawn_y?, self.spawn_z?), self.spawn_angle, &None),
        };
        if !matches_dimension(spawn_dimension, dimension) {
            return None;
        }
        let feet_position = block_position.as_dvec3() + DVec3::new(0.5, 0.0, 0.5);
        Some(StartPosition { feet_position, is_player: false, yaw, pitch: 0.0 })
    }
}

fn matches_dimension(tag: &Option<DimensionTag>, dimension: Dimension) -> bool {
    match tag {
        None => dimension == Dimension::Overworld,
        Some(DimensionTag::Number(number)) => *number == dimension.number(),
        Some(DimensionTag::Name(name)) => split_id(name).1 == dimension.id(),
    }
}

/// Reads a gzip-compressed NBT file. Returns `None` if it is absent or invalid, and adds a warning if it is invalid.
fn read_data_file<T: DeserializeOwned>(
    save_directory: &VfsPath,
    relative_path: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Option<T> {
    let path = save_directory.join(relative_path).ok().filter(VfsPath::exists)?;
    match super::read_file(&path).and_then(|bytes| nbt::parse_nbt(&nbt::decompress_gzip(&bytes, MAX_BYTES)?)) {
        Ok(value) => Some(value),
        Err(error) => {
            warnings.push(Diagnostic::warning(format!("`{path}` is skipped: {error}")));
            None
        }
    }
}
