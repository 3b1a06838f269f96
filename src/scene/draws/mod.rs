//! Builds the draws for all geometry except the terrain and the objects: [`DrawListBuilder::build_draw_list`].

mod blocks;
mod clouds;
mod draw;
mod entities;
mod hands;
mod lighting;
mod memo;
mod particles;
mod sky;
mod weather;

use std::sync::Arc;

use glam::{DVec3, IVec3, Mat4, Vec3};

use self::clouds::CloudLayer;
pub use self::draw::Draw;
use self::hands::PlayerModel;
use self::memo::Memo;
use self::particles::ParticleGroup;
use self::sky::Sky;
use self::weather::Weather;
use super::baked_level::BakedLevel;
use super::description::Scene;
use super::frame_state::FrameState;
use crate::base::diagnostic::Result;
use crate::minecraft::block::BlockState;
use crate::minecraft::{GeometryClass, PackRenderSettings, Quad, TextureId};

/// Builds the draw list of each frame, and caches the geometry that does not change between frames.
pub struct DrawListBuilder {
    sky: Sky,
    clouds: Option<CloudLayer>,
    weather: Weather,
    player: PlayerModel,
    particle_groups: Vec<ParticleGroup>,
    block_entity_positions: Vec<IVec3>,
    /// Keyed by the value of `oldLighting`.
    static_draws: Memo<bool, [StaticDraw]>,
    chunk_borders: Option<Arc<[Quad]>>,
}

/// A draw with a fixed world position.
struct StaticDraw {
    /// The world position of the model-space origin.
    origin: DVec3,
    id_source: IdSource,
    draw: Draw,
}

/// The entity or block whose ID a static draw has.
#[derive(Clone)]
enum IdSource {
    None,
    Entity(&'static str),
    Block(BlockState),
}

impl DrawListBuilder {
    pub fn new(scene: &Scene, baked_level: &BakedLevel) -> Result<Self> {
        let cloud_image =
            scene.resources.load_material(clouds::TEXTURE)?.and_then(|material| material.albedo.into_iter().next());
        let emitters = scene.particle_emitters.iter().zip(0..);
        Ok(Self {
            sky: Sky::new(),
            clouds: cloud_image.map(CloudLayer::new),
            weather: Weather::default(),
            player: PlayerModel::new(scene, baked_level)?,
            particle_groups: emitters.map(|(emitter, seed)| ParticleGroup::new(emitter, seed, baked_level)).collect(),
            block_entity_positions: blocks::find_block_entities(baked_level)
                .map_err(|limit| limit.into_error(scene.distance))?,
            static_draws: Memo::default(),
            chunk_borders: if scene.player.shows_chunk_borders {
                Some(blocks::build_chunk_borders(scene.dimension).into())
            } else {
                None
            },
        })
    }

    /// Returns the draws of `frame`, in draw order within each class. That is back to front for a depth-sorted class.
    pub fn build_draw_list(
        &self,
        scene: &Scene,
        baked_level: &BakedLevel,
        frame: &FrameState,
        settings: &PackRenderSettings,
    ) -> Vec<Draw> {
        let mut draws = Vec::new();
        self.sky.push_draws(frame, settings, &mut draws);

        let static_draws = self.static_draws.get_or_build(settings.terrain.uses_old_lighting, |is_shaded| {
            let entity_draws =
                scene.entities.iter().flat_map(|entity| entities::build_static_draws(entity, baked_level, is_shaded));
            let block_draws = blocks::build_static_draws(scene, baked_level, &self.block_entity_positions, is_shaded);
            entity_draws.chain(block_draws).filter(|draw| baked_level.is_loaded(draw.origin)).collect::<Vec<_>>()
        });
        draws.extend(static_draws.iter().map(|static_draw| static_draw.create_draw(frame, settings)));
        draws.extend(self.particle_groups.iter().map(|group| group.create_draw(frame)));
        if let Some(lines) = &self.chunk_borders {
            let chunk_origin = ((frame.camera_position / 16.0).floor() * 16.0).with_y(0.0);
            draws.push(Draw::new(GeometryClass::ChunkBorder, lines, TextureId::White).with_origin(chunk_origin, frame));
        }
        if let Some(clouds) = &self.clouds
            && let Some(draw) = clouds.create_draw(frame, settings.clouds)
        {
            draws.push(draw);
        }
        if settings.draws_weather {
            self.weather.push_draws(baked_level, frame, &mut draws);
        }
        self.player.push_draws(frame, settings, &mut draws);

        draws.retain(|draw| !draw.quads.is_empty());
        let get_sort_depth = |draw: &Draw| {
            if draw.class.get_row().is_depth_sorted { draw.transform.w_axis.length_squared() } else { 0.0 }
        };
        draws.sort_by(|left, right| get_sort_depth(right).total_cmp(&get_sort_depth(left)));
        draws
    }
}

impl StaticDraw {
    /// Returns the draw for `frame`, with its camera-relative transform, its ID and its texture matrix.
    fn create_draw(&self, frame: &FrameState, settings: &PackRenderSettings) -> Draw {
        let mut draw = self.draw.clone().with_origin(self.origin, frame);
        match &self.id_source {
            IdSource::None => {}
            IdSource::Entity(name) => draw.ids.entity = Some(settings.terrain.ids.get_entity_id(name)),
            IdSource::Block(state) => draw.ids.block_entity = Some(settings.terrain.ids.get_block_id(state)),
        }
        match draw.class {
            GeometryClass::Glint => {
                let glint_transform = Mat4::from_rotation_z(10f32.to_radians()) * Mat4::from_scale(Vec3::splat(0.16));
                draw.texture_matrix = create_scroll_matrix([-1.0 / 27.5, 1.0 / 7.5], frame) * glint_transform;
            }
            GeometryClass::BeaconCore | GeometryClass::BeaconShell => {
                draw.texture_matrix = create_scroll_matrix([0.0, 4.0], frame)
            }
            _ => {}
        }
        draw
    }
}

/// Returns the texture matrix of a repeating texture that scrolls at `velocity`, in UV units per second.
fn create_scroll_matrix(velocity: [f64; 2], frame: &FrameState) -> Mat4 {
    let [u, v] = velocity.map(|component| (component * frame.elapsed_seconds).fract() as f32);
    Mat4::from_translation(Vec3::new(u, v, 0.0))
}

/// Returns the matrix that rotates a model from facing +Z to `yaw_degrees`.
fn create_yaw_rotation(yaw_degrees: f32) -> Mat4 {
    Mat4::from_rotation_y(-yaw_degrees.to_radians())
}
