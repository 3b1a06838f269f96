//! Parses a scene file and applies it to a scene: [`apply_scene_file`].

use std::ops::Range;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::object::{self, ObjectTable};
use super::values::{BoundedNumber, Vector3};
use super::{Base, BlockFill, CameraOverrides, Entity, Item, ParticleEmitter, Scene, create_unknown_scene_error};
use crate::base::bounded::{Bounded, Fraction};
use crate::base::diagnostic::{Error, Result};
use crate::base::toml_file::TomlFile;
use crate::base::vfs::FileTree;
use crate::minecraft::Dimension;
use crate::minecraft::biome::{BIOMES, BiomeId};
use crate::minecraft::block::{BlockProperties, BlockShape, BlockState};
use crate::world::save::WorldLayout;

/// The supported version of the file format.
const FORMAT_VERSION: u32 = 1;
/// The maximum number of tables of each type in one file.
const MAX_TABLES: usize = 10_000;
const MAX_RESOURCE_PACKS: usize = 64;
/// The maximum total volume of the `[[block]]` tables in one file.
const MAX_BLOCKS: u64 = 1 << 26;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SceneFile {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    base: Option<Spanned<String>>,
    world: Option<Spanned<String>>,
    resources: Vec<Spanned<String>>,
    dimension: Option<Dimension>,
    biome: Option<Spanned<String>>,
    time: Option<u64>,
    rain: Option<Fraction>,
    tick_rate: Option<Bounded<0, 1_000_000>>,
    camera: CameraTable,
    keyframe: Vec<Spanned<KeyframeTable>>,
    player: Option<Spanned<PlayerTable>>,
    block: Vec<Spanned<BlockTable>>,
    entity: Vec<Spanned<Entity>>,
    particle: Vec<Spanned<ParticleEmitter>>,
    object: Vec<Spanned<ObjectTable>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [camera] table")]
struct CameraTable {
    position: Option<Vector3>,
    yaw: Option<BoundedNumber>,
    pitch: Option<Bounded<-90, 90>>,
    fov: Option<Bounded<1, 179>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[keyframe]] table")]
struct KeyframeTable {
    /// The time of the keyframe, in seconds.
    at: Bounded<0, 3600>,
    position: Option<Vector3>,
    yaw: Option<BoundedNumber>,
    pitch: Option<Bounded<-90, 90>>,
    fov: Option<Bounded<1, 179>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [player] table")]
struct PlayerTable {
    hands: Option<bool>,
    main_hand: Option<Spanned<String>>,
    off_hand: Option<Spanned<String>>,
    target: Option<Vector3>,
    breaking: Option<bool>,
    chunk_borders: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[block]] table")]
struct BlockTable {
    state: Spanned<String>,
    position: Vector3,
    to: Option<Vector3>,
}

/// Parses `source`, appends its lists to those of `scene`, and overrides the values that it sets.
pub fn apply_scene_file(source: &TomlFile, scene: &mut Scene) -> Result<()> {
    let file: SceneFile = source.parse("scene", FORMAT_VERSION)?;
    add_resource_packs(&file.resources, source, scene)?;
    apply_base(&file, source, scene)?;
    validate_tables(&file, source, scene)?;

    scene.dimension = file.dimension.unwrap_or(scene.dimension);
    if let Some(spanned_name) = &file.biome {
        let name = spanned_name.get_ref();
        let Some(biome) = BiomeId::from_name(name) else {
            let valid_names = BIOMES.iter().map(|biome| biome.name);
            return Err(source.create_error_with_suggestion(
                spanned_name.span(),
                format!("unknown biome `{name}`"),
                name,
                valid_names,
            ));
        };
        scene.biome = Some(biome);
    }
    scene.time = file.time.unwrap_or(scene.time);
    scene.rain = file.rain.map_or(scene.rain, Bounded::to_f32);
    scene.camera_overrides = file.camera.apply_to(scene.camera_overrides);
    scene.motion.tick_rate = file.tick_rate.map_or(0.0, |rate| rate.0);
    add_keyframes(&file.keyframe, source, scene)?;
    if let Some(player) = &file.player {
        apply_player(player, source, scene)?;
    }
    add_block_fills(&file.block, source, scene)?;
    scene.entities.extend(file.entity.into_iter().map(Spanned::into_inner));
    scene.particle_emitters.extend(file.particle.into_iter().map(Spanned::into_inner));
    object::add_objects(&file.object, source, scene)
}

fn add_resource_packs(paths: &[Spanned<String>], source: &TomlFile, scene: &mut Scene) -> Result<()> {
    if let Some(excess_path) = paths.get(MAX_RESOURCE_PACKS) {
        let message = format!("`resources` exceeds the limit of {MAX_RESOURCE_PACKS} resource packs");
        return Err(source.create_error(excess_path.span(), message));
    }
    for path in paths.iter().rev() {
        let pack_path = source.resolve_reference(path.get_ref(), path.span())?;
        scene
            .resources
            .insert_base_pack(&pack_path)
            .map_err(|cause| source.create_error(path.span(), extract_message(cause)))?;
        if let Some(disk_path) = pack_path.to_disk_path() {
            scene.watch_paths.push(disk_path);
        }
    }
    Ok(())
}

/// Applies the `base` or `world` key of `file`.
fn apply_base(file: &SceneFile, source: &TomlFile, scene: &mut Scene) -> Result<()> {
    match (&file.base, &file.world) {
        (Some(_), Some(path)) => return Err(source.create_error(path.span(), "`base` and `world` cannot both be set")),
        // A world from the command line overrides both keys.
        _ if matches!(scene.base, Some(Base::World(_))) => {}
        (Some(name), None) => {
            let Ok(landscape) = name.get_ref().parse() else {
                let error = create_unknown_scene_error(name.get_ref(), "");
                return Err(error.with_location(source.get_location(name.span())).into_input_error());
            };
            scene.apply_built_in_scene(landscape)?;
        }
        (None, Some(path)) => {
            let layout = WorldLayout::detect(source.resolve_reference(path.get_ref(), path.span())?);
            scene.set_world(layout.map_err(|cause| source.create_error(path.span(), extract_message(cause)))?);
        }
        (None, None) => {}
    }
    Ok(())
}

/// Checks that `scene` has a base if a table of `file` requires one, and that no table count exceeds [`MAX_TABLES`].
fn validate_tables(file: &SceneFile, source: &TomlFile, scene: &Scene) -> Result<()> {
    let spans_requiring_base = [
        collect_spans(file.player.as_slice()),
        collect_spans(&file.block),
        collect_spans(&file.entity),
        collect_spans(&file.particle),
    ];
    if scene.base.is_none()
        && let Some(span) = spans_requiring_base.iter().flatten().next()
    {
        let message = "this table needs a `base` or a `world`: a scene with neither draws only its objects";
        return Err(source.create_error(span.clone(), message));
    }
    let other_spans = [collect_spans(&file.object), collect_spans(&file.keyframe)];
    if let Some(span) = spans_requiring_base.iter().chain(&other_spans).find_map(|spans| spans.get(MAX_TABLES)) {
        let message = format!("the scene exceeds the limit of {MAX_TABLES} tables of this type");
        return Err(source.create_error(span.clone(), message));
    }
    Ok(())
}

impl CameraTable {
    /// Returns `overrides` with each key that this table sets replaced.
    fn apply_to(&self, overrides: CameraOverrides) -> CameraOverrides {
        CameraOverrides {
            position: self.position.map(|position| position.0).or(overrides.position),
            yaw: self.yaw.map(Bounded::to_f32).or(overrides.yaw),
            pitch: self.pitch.map(Bounded::to_f32).or(overrides.pitch),
            fov: self.fov.map(Bounded::to_f32).or(overrides.fov),
        }
    }
}

fn add_keyframes(tables: &[Spanned<KeyframeTable>], source: &TomlFile, scene: &mut Scene) -> Result<()> {
    for [previous, current] in tables.array_windows() {
        let previous_seconds = previous.get_ref().at.0;
        let seconds = current.get_ref().at.0;
        if seconds <= previous_seconds {
            let message =
                format!("`at` must be later than the previous keyframe's {previous_seconds}, found {seconds}");
            return Err(source.create_error(current.span(), message));
        }
    }
    for &KeyframeTable { at: Bounded(seconds), position, yaw, pitch, fov } in tables.iter().map(Spanned::get_ref) {
        let camera = CameraTable { position, yaw, pitch, fov };
        if seconds == 0.0 {
            scene.camera_overrides = camera.apply_to(scene.camera_overrides);
        } else {
            scene.motion.keyframes.push((seconds, camera.apply_to(CameraOverrides::default())));
        }
    }
    Ok(())
}

/// Returns the message of `error` alone, so that it can be reported at a location in the scene file.
fn extract_message(error: Error) -> String {
    if let Error::Input(diagnostic) = error { diagnostic.message } else { error.to_string() }
}

fn collect_spans<T>(tables: &[Spanned<T>]) -> Vec<Range<usize>> {
    tables.iter().map(Spanned::span).collect()
}

fn apply_player(table: &Spanned<PlayerTable>, source: &TomlFile, scene: &mut Scene) -> Result<()> {
    let PlayerTable { hands, main_hand, off_hand, target, breaking, chunk_borders } = table.get_ref();
    if let Some(name) = main_hand {
        scene.player.main_hand = resolve_item(name, source, scene)?;
    }
    if let Some(name) = off_hand {
        scene.player.off_hand = resolve_item(name, source, scene)?;
    }
    let player = &mut scene.player;
    player.has_visible_hands = hands.unwrap_or(player.has_visible_hands);
    player.target = target.map(Vector3::to_block_position).or(player.target);
    player.is_breaking = breaking.unwrap_or(player.is_breaking);
    player.shows_chunk_borders = chunk_borders.unwrap_or(player.shows_chunk_borders);
    if player.is_breaking && player.target.is_none() {
        return Err(source.create_error(table.span(), "`breaking` needs a `target`"));
    }
    Ok(())
}

fn add_block_fills(tables: &[Spanned<BlockTable>], source: &TomlFile, scene: &mut Scene) -> Result<()> {
    let mut block_count = 0u64;
    for table in tables {
        let BlockTable { state: state_text, position, to } = table.get_ref();
        let state = parse_block_state(state_text, source)?;
        if BlockProperties::from_state(&state).shape != BlockShape::Empty && !has_model(&state, scene)? {
            let message = format!("no resource pack has the block `{}`", state.name());
            return Err(source.create_error_with_suggestion(
                state_text.span(),
                message,
                state.get_path(),
                list_built_in_assets("blockstates"),
            ));
        }
        let start = position.to_block_position();
        let end = to.unwrap_or(*position).to_block_position();
        let size = ((end - start).abs() + 1).as_u64vec3();
        block_count = block_count.saturating_add((size.x * size.y).saturating_mul(size.z));
        if block_count > MAX_BLOCKS {
            let message = format!("the [[block]] tables exceed the limit of {MAX_BLOCKS} blocks");
            return Err(source.create_error(table.span(), message));
        }
        scene.block_fills.push(BlockFill { state, min: start.min(end), max: start.max(end) });
    }
    Ok(())
}

/// Looks up the block or item `name` in the resource packs of `scene`. Returns `None` for air.
fn resolve_item(name: &Spanned<String>, source: &TomlFile, scene: &Scene) -> Result<Option<Item>> {
    let state = parse_block_state(name, source)?;
    let sprite_item = Item::Other(state.name().to_owned());
    if state.matches_any("air") {
        Ok(None)
    } else if BlockProperties::from_state(&state).shape != BlockShape::Empty && has_model(&state, scene)? {
        Ok(Some(Item::Block(state)))
    } else if scene.resources.load_material(&sprite_item.get_sprite_id())?.is_some() {
        Ok(Some(sprite_item))
    } else {
        let message = format!("no resource pack has the item `{}`", state.name());
        let valid_names = list_built_in_assets("textures/item").chain(list_built_in_assets("blockstates"));
        Err(source.create_error_with_suggestion(name.span(), message, state.get_path(), valid_names))
    }
}

fn parse_block_state(text: &Spanned<String>, source: &TomlFile) -> Result<BlockState> {
    text.get_ref().parse().map(BlockState::with_defaults).map_err(|cause| source.create_error(text.span(), cause))
}

fn has_model(state: &BlockState, scene: &Scene) -> Result<bool> {
    Ok(scene.resources.read_json::<IgnoredAny>("blockstates", state.name())?.is_some())
}

/// Yields the file names, without extensions, in `directory` of the built-in resource pack.
fn list_built_in_assets(directory: &str) -> impl Iterator<Item = String> {
    let file_names =
        FileTree::open_bundled("resources").map(|pack| pack.list_directory(&format!("assets/minecraft/{directory}")));
    file_names.unwrap_or_default().into_iter().filter_map(|name| Some(name.split_once('.')?.0.to_owned()))
}
