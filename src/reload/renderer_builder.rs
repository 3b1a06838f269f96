//! Performs every step of a load except program compilation: [`RendererBuilder::build_renderer`].

use std::sync::Arc;
use std::time::Instant;

use glam::UVec2;

use super::LoadedPack;
use super::scene_key::SceneKey;
use crate::base::diagnostic::{Error, Result};
use crate::base::vfs::AccessLog;
use crate::gl::Device;
use crate::pack;
use crate::plan::Plan;
use crate::project::{Request, list_scene_objects};
use crate::render::Renderer;
use crate::scene::World;

#[derive(Default)]
pub struct RendererBuilder {
    /// The last world that was built, even if the pack then failed to load.
    pub cached_world: Option<(SceneKey, Arc<World>)>,
    /// Whether the output texture gets a float format, which preserves NaN, unless `final` blends.
    pub has_float_output: bool,
    /// The pack's files that any load has accessed.
    pub access_log: AccessLog,
}

impl RendererBuilder {
    /// Reads the pack and scene of `request`, and creates a renderer that shares unchanged resources with `previous`.
    ///
    /// The world depends on neither the driver nor the pack, so it is built in parallel while this thread calls
    /// `get_device` and builds the plan.
    pub fn build_renderer(
        &mut self,
        get_device: impl FnOnce() -> Result<Arc<Device>>,
        request: &Request,
        size: UVec2,
        previous: Option<&Renderer>,
    ) -> Result<LoadedPack> {
        let files = pack::open_pack(&request.pack)?.with_access_log(&self.access_log);
        let scene = request.read_scene(&files)?;
        let scene_key = SceneKey::new(&request.scene, &scene, &files);
        let mut world_result = None;
        if let Some((cached_key, world)) = &self.cached_world
            && *cached_key == scene_key
        {
            log::debug!("the scene is unchanged, reusing the world");
            world_result = Some(Ok(world.clone()));
        }
        let plan_result = rayon::in_place_scope(|scope| {
            if world_result.is_none() {
                scope.spawn(|_| {
                    let start_time = Instant::now();
                    world_result = Some(World::build(scene.clone()).map(Arc::new));
                    log::info!("building the world took {:.1?}", start_time.elapsed());
                });
            }
            let device = get_device()?;
            let start_time = Instant::now();
            let pack = Arc::new(request.load_pack(files, &scene, device.driver())?);
            let configured_pack = request.configure(&pack)?;
            let (plan, id_maps) = rayon::join(
                || Plan::new(&configured_pack, scene.dimension, &list_scene_objects(&scene)),
                || configured_pack.read_id_maps(&scene.resources),
            );
            log::info!("reading and translating the pack took {:.1?}", start_time.elapsed());
            Ok::<_, Error>((device, plan?, id_maps?, configured_pack.values, pack))
        });
        let world_result = world_result.expect("the scope joins the task that builds the world");
        if let Ok(world) = &world_result {
            self.cached_world = Some((scene_key, world.clone()));
        }
        let (device, mut plan, id_maps, option_values, pack) = plan_result?;
        if self.has_float_output {
            plan.use_float_screen_format();
        }
        let renderer = Renderer::new(device, Arc::new(plan), id_maps, world_result?, size, previous)?;
        Ok(LoadedPack { renderer, pack, option_values, compiled_labels: Vec::new() })
    }
}

impl Renderer {
    /// Loads `request` once, without a [`Reloader`](super::Reloader). Programs are compiled when a frame needs them.
    /// `get_device` may be slow, because it runs while the world is being built.
    pub fn load(get_device: impl FnOnce() -> Result<Arc<Device>>, request: &Request, size: UVec2) -> Result<Self> {
        Ok(RendererBuilder::default().build_renderer(get_device, request, size, None)?.renderer)
    }
}
