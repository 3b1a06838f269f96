//! A scene with its blocks and models loaded: [`World`].

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DVec3, IVec3, Vec3Swizzles};

use super::atmosphere::FogType;
use super::baked_level::{BakedLevel, EnvironmentSample};
use super::description::{Base, Scene};
use super::draws::{Draw, DrawListBuilder};
use super::frame_input::FrameInput;
use super::frame_state::FrameState;
use super::object::ObjectMesh;
use crate::assets::Material;
use crate::assets::atlas::AnimatedSprite;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::image::Image;
use crate::minecraft::biome::BiomeId;
use crate::minecraft::block::BlockState;
use crate::minecraft::{Camera, DimensionType, PackRenderSettings, TerrainSettings, TextureId};
use crate::world::LoadedLevel;
use crate::world::generate::{Landscape, generate_landscape};
use crate::world::level::{Level, SECTION_SIZE};
use crate::world::mesh::{TerrainMeshes, mesh_level};
use crate::world::save::Save;

/// A scene with its blocks and models. It does not depend on the shader pack, so a pack reload reuses it.
pub struct World {
    scene: Scene,
    initial_camera: Camera,
    /// `None` for a scene with no base.
    area: Option<LoadedArea>,
}

/// The chunks within the render distance of `center`.
struct LoadedArea {
    /// Shared with the worlds that [`World::reload_chunks_around`] creates.
    source: Arc<ChunkSource>,
    /// The camera position for which the chunks were loaded.
    center: DVec3,
    baked_level: BakedLevel,
    draw_list_builder: DrawListBuilder,
    warnings: Vec<Diagnostic>,
}

enum ChunkSource {
    Landscape(Landscape),
    Save(Box<Save>),
}

impl World {
    /// Generates or reads the chunks around the camera of `scene`, computes their light, and loads their models.
    pub fn build(scene: Scene) -> Result<Self> {
        let source = match &scene.base {
            None => {
                let initial_camera = scene.camera_overrides.apply_to(Camera::default());
                return Ok(Self { scene, initial_camera, area: None });
            }
            Some(Base::Landscape(landscape)) => ChunkSource::Landscape(*landscape),
            Some(Base::World(layout)) => ChunkSource::Save(Box::new(Save::open(layout, scene.dimension)?)),
        };
        Self::load_area(scene.camera_overrides.position, Arc::new(source), scene)
    }

    /// Returns whether `camera_position` is horizontally more than one chunk from the center of the loaded chunks.
    pub fn needs_chunk_reload(&self, camera_position: DVec3) -> bool {
        self.area.as_ref().is_some_and(|area| area.center.xz().distance(camera_position.xz()) > SECTION_SIZE.into())
    }

    /// Returns a copy of this world with the chunks around `camera_position`, or `None` if
    /// [`Self::needs_chunk_reload`] is false.
    pub fn reload_chunks_around(&self, camera_position: DVec3) -> Result<Option<Self>> {
        let Some(area) = &self.area else { return Ok(None) };
        if !self.needs_chunk_reload(camera_position) {
            return Ok(None);
        }
        let world = Self::load_area(Some(camera_position), area.source.clone(), self.scene.clone())?;
        Ok(Some(Self { initial_camera: self.initial_camera.clone(), ..world }))
    }

    /// Returns whether both worlds derive from one call of [`Self::build`]. Their loaded chunks may differ.
    pub fn has_same_source(&self, other: &Self) -> bool {
        match (&self.area, &other.area) {
            (Some(area), Some(other_area)) => Arc::ptr_eq(&area.source, &other_area.source),
            _ => std::ptr::eq(self, other),
        }
    }

    /// Loads the chunks around `center`, which defaults to the position of the default camera of `source`.
    fn load_area(center: Option<DVec3>, source: Arc<ChunkSource>, mut scene: Scene) -> Result<Self> {
        let LoadedLevel { level, camera, mut warnings } = match &*source {
            ChunkSource::Landscape(landscape) => generate_landscape(*landscape, scene.distance, center),
            ChunkSource::Save(save) => save.load_level(scene.distance, center)?,
        };
        let initial_camera = scene.camera_overrides.apply_to(camera);
        let baked_level = BakedLevel::new(level, &scene)?;
        warnings.extend_from_slice(baked_level.models.warnings());
        for entity in scene.entities.iter_mut().filter(|entity| entity.falls) {
            entity.position.0 = baked_level.snap_to_ground(entity.position.0);
        }
        for object in &mut scene.objects {
            if let ObjectMesh::Triangles(vertices) = &mut object.mesh {
                let light = baked_level.sample_light(object.transform.w_axis.truncate());
                for vertex in vertices {
                    vertex.light = light;
                }
            }
        }
        let draw_list_builder = DrawListBuilder::new(&scene, &baked_level)?;
        let center = center.unwrap_or(initial_camera.position);
        let area = LoadedArea { source, center, baked_level, draw_list_builder, warnings };
        Ok(Self { scene, initial_camera, area: Some(area) })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Returns the scene's initial camera, time and rain strength.
    pub fn get_initial_input(&self) -> FrameInput {
        FrameInput { camera: self.initial_camera.clone(), time: self.scene.time, rain: self.scene.rain }
    }

    /// Evaluates the scene's camera path and clock at `seconds` after the start.
    pub fn get_input_at(&self, seconds: f64) -> FrameInput {
        self.scene.motion.evaluate_input(self.get_initial_input(), seconds)
    }

    /// Returns the warnings about skipped chunks and unusable resource pack files.
    pub fn get_warnings(&self) -> &[Diagnostic] {
        self.area.as_ref().map_or(&[], |area| &area.warnings)
    }

    /// Returns the level, or `None` for a scene with no base.
    pub fn get_level(&self) -> Option<&Level> {
        self.get_baked_level().map(|baked_level| &baked_level.level)
    }

    /// Returns the animated sprites of the block atlas.
    pub fn get_animated_sprites(&self) -> &[AnimatedSprite] {
        self.get_baked_level().map_or(&[], |baked_level| baked_level.models.get_animated_sprites())
    }

    pub fn mesh_terrain<'a>(&'a self, style: &'a TerrainSettings) -> Result<TerrainMeshes<'a>> {
        let Some(BakedLevel { level, models }) = self.get_baked_level() else { return Ok(TerrainMeshes::default()) };
        mesh_level(level, models, style).map_err(|limit| limit.into_error(self.scene.distance))
    }

    /// Returns the material for `id`, or `None` if it does not exist, like the block atlas of a scene with no base.
    pub fn load_material(&self, id: &TextureId) -> Result<Option<Cow<'_, Material>>> {
        Ok(match id {
            TextureId::White => Some(Cow::Owned(Material::from_albedo(Image::from_fn(1, 1, |_, _| [255; 4])))),
            TextureId::BlockAtlas => {
                self.get_baked_level().map(|baked_level| Cow::Borrowed(baked_level.models.get_atlas_material()))
            }
            TextureId::Resource(id) => self.scene.resources.load_material(id)?.map(Cow::Owned),
            TextureId::Scene(path) => self.scene.textures.get(path).map(Cow::Borrowed),
        })
    }

    /// Returns the draws of `frame`, except for the terrain and the objects, in draw order within each class. Quads
    /// that have not changed since the previous call keep their allocation.
    pub fn build_draw_list(&self, frame: &FrameState, settings: &PackRenderSettings) -> Vec<Draw> {
        let Some(LoadedArea { baked_level, draw_list_builder, .. }) = &self.area else { return Vec::new() };
        draw_list_builder.build_draw_list(&self.scene, baked_level, frame, settings)
    }

    fn get_baked_level(&self) -> Option<&BakedLevel> {
        self.area.as_ref().map(|area| &area.baked_level)
    }

    /// Returns the environment at `point`. A scene with no base is open air, by default in the dimension's most common
    /// biome.
    pub(super) fn sample_environment(&self, point: DVec3) -> EnvironmentSample {
        if let Some(baked_level) = self.get_baked_level() {
            return baked_level.sample_environment(point);
        }
        let biome = self.scene.biome.unwrap_or(BiomeId::get_dimension_default(self.scene.dimension));
        let sky_light = if DimensionType::from_dimension(self.scene.dimension).has_skylight { 240 } else { 0 };
        EnvironmentSample { biome, fog_type: FogType::Air, light: [0, sky_light] }
    }

    /// Returns the position and the state of the outlined block.
    pub(super) fn get_target_block(&self) -> Option<(IVec3, &BlockState)> {
        let position = self.scene.player.target?;
        Some((position, self.get_baked_level()?.level.get_block(position)))
    }
}
