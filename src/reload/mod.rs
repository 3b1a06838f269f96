//! Builds a renderer from a request, for the first load and for every reload: [`Reloader::load`].
//!
//! A load reads and translates the entire pack, which is fast, and builds a new [`Renderer`] that shares the expensive
//! resources with the last successful load. Nothing is modified in place, so a failed load is simply dropped.

pub mod load_thread;
mod renderer_builder;
mod scene_key;
mod watch_loop;
mod watch_targets;
mod watcher;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use glam::{DVec3, UVec2};

use self::renderer_builder::RendererBuilder;
pub use self::watcher::Watcher;
pub use self::worker::WorkerThread;
use crate::base::diagnostic::Result;
use crate::base::progress::Progress;
use crate::gl::Device;
use crate::pack::{self, OptionValues, Pack};
use crate::project::Request;
use crate::render::Renderer;
use crate::scene::{FrameInput, SceneSource};
use crate::world::generate::Landscape;

/// Holds the state that persists across reloads.
pub struct Reloader {
    device: Arc<Device>,
    builder: RendererBuilder,
    /// Shares all its resources with the renderer that was last returned, and never draws.
    last_successful: Option<Renderer>,
    promotes_literals: bool,
}

/// The result of a successful load.
pub struct LoadedPack {
    pub renderer: Renderer,
    pub pack: Arc<Pack>,
    /// The option values that differ from the pack's defaults.
    pub option_values: OptionValues,
    /// The labels of the programs that this load compiled.
    pub compiled_labels: Vec<String>,
}

impl Reloader {
    pub fn new(device: Arc<Device>) -> Self {
        Self { device, builder: RendererBuilder::default(), last_successful: None, promotes_literals: false }
    }

    /// Makes each load render to a float output texture, which preserves NaN, unless `final` blends.
    pub fn with_float_output(mut self) -> Self {
        self.builder.has_float_output = true;
        self
    }

    /// Enables literal promotion. A load in which only numeric literals changed then compiles only on the first change
    /// of those literals, and returns a renderer that [has promoted literals](Renderer::has_promoted_literals).
    pub fn with_literal_promotion(self) -> Self {
        Self { promotes_literals: true, ..self }
    }

    /// Loads `request` from the current contents of its files. Compiles and warms up the programs that a frame of
    /// `input` needs, or the scene's first frame if `input` is `None`.
    ///
    /// This may run on any thread while the last successful renderer draws on another. An error leaves that renderer
    /// unchanged.
    pub fn load(
        &mut self,
        request: &Request,
        size: UVec2,
        input: Option<&FrameInput>,
        progress: &dyn Progress,
    ) -> Result<LoadedPack> {
        let start_time = Instant::now();
        let previous = self.last_successful.as_ref();
        let mut loaded = self.builder.build_renderer(|| Ok(self.device.clone()), request, size, previous)?;
        let input = input.cloned().unwrap_or_else(|| loaded.renderer.world().get_initial_input());
        loaded.compiled_labels = match previous {
            Some(previous) if self.promotes_literals => {
                loaded.renderer.prepare_with_promoted_literals(previous, &input, progress)?
            }
            _ => loaded.renderer.prepare_programs(&input, progress)?,
        };
        self.last_successful = Some(loaded.renderer.clone_without_history());
        log::info!("loaded `{}` in {:.1?}", request.pack.display(), start_time.elapsed());
        Ok(loaded)
    }

    /// Returns the last successful renderer resized to `size`, or `None` if it has that size. Compiles nothing.
    pub fn resize_output(&mut self, size: UVec2) -> Result<Option<Renderer>> {
        let Some(renderer) = &mut self.last_successful else { return Ok(None) };
        if renderer.size() == size {
            return Ok(None);
        }
        *renderer = renderer.with_size(size)?;
        Ok(Some(renderer.clone_without_history()))
    }

    /// Returns the last successful renderer with the chunks around `camera_position`, or `None` if those chunks are
    /// already loaded. Compiles nothing.
    pub fn stream_chunks(&mut self, camera_position: DVec3) -> Result<Option<Renderer>> {
        let Some(renderer) = &mut self.last_successful else { return Ok(None) };
        let Some(updated) = renderer.with_chunks_around(camera_position)? else { return Ok(None) };
        if let Some((_, cached_world)) = &mut self.builder.cached_world
            && cached_world.has_same_source(updated.world())
        {
            *cached_world = updated.world().clone();
        }
        *renderer = updated;
        Ok(Some(renderer.clone_without_history()))
    }

    /// Returns the last successful renderer with its exact programs, which are not compiled yet, or `None` if it has no
    /// promoted literals.
    ///
    /// Call [`Renderer::prepare_programs`] on the result, on any thread. Then pass it to
    /// [`Self::commit_exact_programs`], unless there has been another load in the meantime.
    pub fn create_exact_renderer(&self) -> Option<Renderer> {
        let renderer = self.last_successful.as_ref()?;
        renderer.has_promoted_literals().then(|| renderer.with_exact_programs())
    }

    /// Replaces the last successful renderer with the result of [`Self::create_exact_renderer`].
    pub fn commit_exact_programs(&mut self, exact_renderer: &Renderer) {
        self.last_successful = Some(exact_renderer.clone_without_history());
    }

    /// Starts a watcher that calls `on_change` after each change to the [watch paths](Self::get_watch_paths).
    pub fn start_watcher(&self, request: &Request, on_change: impl Fn() + Send + 'static) -> Result<Watcher> {
        Watcher::new(&self.get_watch_paths(request), self.builder.access_log.clone(), on_change)
    }

    /// Returns the files and directories whose changes require a reload. Some may not exist, and a load can add more.
    pub fn get_watch_paths(&self, request: &Request) -> Vec<PathBuf> {
        let mut paths = vec![find_pack_root(&request.pack).unwrap_or_else(|| request.pack.clone())];
        if let Some(settings_file) = &request.choices.settings_file {
            paths.push(settings_file.clone());
        }
        paths.extend_from_slice(&request.scene.resources);
        if let SceneSource::Named(name) = &request.scene.source
            && name.parse::<Landscape>().is_err()
        {
            paths.push(name.into());
        }
        if let Some((_, world)) = &self.builder.cached_world {
            paths.extend(world.scene().watch_paths.iter().cloned());
        }
        paths.sort();
        paths.dedup();
        paths
    }
}

/// Returns the pack's root directory as a path that starts with `pack_path`, so that it resolves through the same
/// symbolic links.
fn find_pack_root(pack_path: &Path) -> Option<PathBuf> {
    let files = pack::open_pack(pack_path).ok()?;
    Some(pack_path.join(pathdiff::diff_paths(files.get_root_directory()?, pack_path.canonicalize().ok()?)?))
}
