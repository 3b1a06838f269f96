//! Executes a frame plan on a world: [`Renderer`].

pub mod compile;
mod culling;
mod draw;
mod draw_state;
mod error;
mod execute;
mod frame;
mod geometry;
mod linked_program;
mod materials;
mod meshes;
mod offline;
mod profile;
mod programs;
mod readback;
mod replay;
mod resources;
mod terrain;
mod uniforms;
mod variants;

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use glam::{DVec3, UVec2};

pub use self::draw::PassResult;
use self::error::to_pack_error;
use self::frame::PreparedFrame;
use self::linked_program::LinkedProgram;
use self::materials::MaterialCache;
use self::meshes::Mesh;
pub use self::offline::{FRAME_RATE, HISTORY_FRAME_COUNT};
pub use self::profile::{FrameProfile, MemoryUsage};
pub use self::readback::{CapturePoint, TextureReadback};
pub use self::replay::NanWatch;
use self::resources::{MIPMAP_CONTEXT_INDEX, PlanResources};
use self::terrain::Terrain;
use self::variants::VariantCache;
use crate::base::diagnostic::{Code, Diagnostic, Error, Result};
use crate::gl::Device;
use crate::minecraft::ids::IdMaps;
use crate::minecraft::{PackRenderSettings, TextureId};
use crate::plan::{Binding, Plan};
use crate::scene::World;

/// The GPU resources and frame history for drawing one world with one plan at one output size.
pub struct Renderer {
    device: Arc<Device>,
    plan: Arc<Plan>,
    world: Arc<World>,
    size: UVec2,
    /// Whether terrain outside the view is culled, where the pack allows culling.
    pub is_culling_enabled: bool,
    settings: PackRenderSettings,
    needs_barriers: bool,
    /// Parallel to `plan.programs`. Each program is compiled when a frame first needs it.
    programs: Arc<[OnceLock<LinkedProgram>]>,
    variants: VariantCache,
    resources: Arc<PlanResources>,
    materials: MaterialCache,
    terrain: Arc<Terrain>,
    /// Parallel to the scene's objects.
    object_meshes: Arc<[Mesh]>,
    screen_quad: Arc<Mesh>,
    /// `None` before the first frame.
    last_frame: Option<PreparedFrame>,
    /// Whether the next frame begins by resetting `resources` and running the setup passes.
    needs_setup: bool,
    warnings: Vec<Diagnostic>,
}

impl Renderer {
    /// Creates a renderer that shares every unchanged program, buffer and mesh with `previous`, which can still draw.
    pub fn new(
        device: Arc<Device>,
        plan: Arc<Plan>,
        id_maps: IdMaps,
        world: Arc<World>,
        size: UVec2,
        previous: Option<&Self>,
    ) -> Result<Self> {
        let start_time = Instant::now();
        let mut settings = plan.settings.clone();
        settings.terrain.ids = id_maps;
        let mut materials = MaterialCache::default();
        let mut reused_terrain = None;
        if let Some(previous) = previous
            && Arc::ptr_eq(&previous.world, &world)
        {
            materials = previous.materials.clone();
            if previous.settings.terrain == settings.terrain {
                log::debug!("reusing the terrain mesh");
                reused_terrain = Some(previous.terrain.clone());
            }
        }

        let mut terrain_meshes = Ok(Default::default());
        let resources = rayon::in_place_scope(|scope| {
            if reused_terrain.is_none() {
                scope.spawn(|_| terrain_meshes = world.mesh_terrain(&settings.terrain));
            }
            let previous_resources = previous.map(|previous| &*previous.resources);
            let resources = PlanResources::new(&mut device.make_current(0)?, &plan, size, previous_resources)?;
            if previous.is_none() && device.is_software() {
                resources.warm_up_mipmaps(&mut device.make_current(MIPMAP_CONTEXT_INDEX)?, &plan);
            }
            Ok::<_, Error>(Arc::new(resources))
        })?;
        let context = device.make_current(0)?;
        let terrain = match reused_terrain {
            Some(terrain) => terrain,
            None => Arc::new(Terrain::new(&context, terrain_meshes?, world.scene().distance)?),
        };
        let objects = &world.scene().objects;
        let object_meshes: Result<_, _> =
            objects.iter().map(|object| Mesh::from_object(&context, &object.mesh)).collect();
        let screen_quad = Arc::new(Mesh::create_screen_quad(&context).map_err(to_pack_error("the screen quad"))?);

        let object_textures = objects.iter().map(|object| &object.texture);
        for texture_id in [&TextureId::White, &TextureId::BlockAtlas].into_iter().chain(object_textures) {
            materials.load_material(&context, &world, texture_id)?;
        }
        let mut warnings = [&plan.diagnostics, &settings.terrain.ids.warnings, world.get_warnings()].concat();
        let iter_bindings =
            || plan.iter_bound_programs().flat_map(|program| &program.bindings).map(|(_, binding)| binding);
        for binding in iter_bindings() {
            if let Binding::Material(Some(texture_id @ TextureId::Resource(name)), _) = binding
                && !materials.load_material(&context, &world, texture_id)?
            {
                let message = format!("the pack uses the Minecraft texture `{name}`, which is missing; using white");
                warnings.push(Code::MissingTexture.warning(message));
            }
        }
        let needs_barriers =
            !plan.storage_buffers.is_empty() || iter_bindings().any(|binding| matches!(binding, Binding::Image(_)));
        drop(context);
        let object_meshes = object_meshes.map_err(to_pack_error("an object mesh"))?;
        log::info!("created the resources for {}x{} in {:.1?}", size.x, size.y, start_time.elapsed());

        let programs = programs::reuse_unchanged_programs(&plan, previous);
        let mut variants = previous.map(|previous| previous.variants.clone()).unwrap_or_default();
        variants.retain(|label, _| plan.programs.iter().any(|program| program.label == *label));
        Ok(Self {
            device,
            plan,
            world,
            size,
            is_culling_enabled: true,
            settings,
            needs_barriers,
            programs,
            variants,
            resources,
            materials,
            terrain,
            object_meshes,
            screen_quad,
            last_frame: None,
            needs_setup: true,
            warnings,
        })
    }

    /// Returns a renderer that has drawn no frame. It shares this renderer's resources and programs, including the
    /// programs that are not compiled yet.
    pub fn clone_without_history(&self) -> Self {
        Self {
            device: self.device.clone(),
            plan: self.plan.clone(),
            world: self.world.clone(),
            settings: self.settings.clone(),
            programs: self.programs.clone(),
            variants: self.variants.clone(),
            resources: self.resources.clone(),
            materials: self.materials.clone(),
            terrain: self.terrain.clone(),
            object_meshes: self.object_meshes.clone(),
            screen_quad: self.screen_quad.clone(),
            last_frame: None,
            needs_setup: true,
            warnings: self.warnings.clone(),
            ..*self
        }
    }

    /// Returns a [clone without history](Self::clone_without_history) whose output has `size`.
    pub fn with_size(&self, size: UVec2) -> Result<Self> {
        let resources = PlanResources::new(&mut self.device.make_current(0)?, &self.plan, size, Some(&self.resources))?;
        Ok(Self { size, resources: Arc::new(resources), ..self.clone_without_history() })
    }

    /// Returns a [clone without history](Self::clone_without_history) that has the chunks around `camera_position`, or
    /// `None` if those chunks are already loaded.
    pub fn with_chunks_around(&self, camera_position: DVec3) -> Result<Option<Self>> {
        let Some(world) = self.world.reload_chunks_around(camera_position)? else { return Ok(None) };
        let id_maps = self.settings.terrain.ids.clone();
        let Self { world, terrain, materials, warnings, .. } =
            Self::new(self.device.clone(), self.plan.clone(), id_maps, Arc::new(world), self.size, Some(self))?;
        Ok(Some(Self { world, terrain, materials, warnings, ..self.clone_without_history() }))
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
