//! The thread that loads the pack, watches its files, and compiles the exact programs after literals stop changing:
//! [`spawn_worker`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use glam::UVec2;
use parking_lot::Mutex;

use super::worker::WorkerThread;
use super::{LoadedPack, Reloader, Watcher};
use crate::base::diagnostic::{Error, Result};
use crate::base::progress::Progress;
use crate::gl::Device;
use crate::pack::{Localization, Menu};
use crate::project::Request;
use crate::render::Renderer;
use crate::scene::FrameInput;

/// The time without a new command after which the exact programs are compiled to replace promoted variants.
const RECOMPILE_DELAY: Duration = Duration::from_millis(700);

pub struct LoadCommand {
    /// `None` if only the size or the camera has changed.
    pub request: Option<Request>,
    pub size: UVec2,
    /// `None` until a load has succeeded.
    pub frame_input: Option<FrameInput>,
}

/// A loaded pack, with the data that the options panel needs.
pub struct LoadOutput {
    pub loaded: LoadedPack,
    pub menu: Menu,
    pub lang: Localization,
    pub duration: Duration,
}

/// An event from the load thread or its file watcher.
pub enum LoadEvent {
    FilesChanged,
    Loaded(Box<Result<LoadOutput>>),
    /// The last successful renderer, with another size or other chunks.
    RendererUpdated(Box<Result<Renderer>>),
    /// The last successful renderer, with its exact programs.
    ExactProgramsCompiled(Box<Result<Renderer>>),
}

/// Receives the events and the progress of the load thread. It may be called on any thread.
pub trait LoadListener: Progress + Clone + Send + 'static {
    fn notify(&self, event: LoadEvent);
}

/// Starts the load thread and a watcher for the files of `request`. Commands that arrive during a load are merged.
pub fn spawn_worker(
    device: Arc<Device>,
    listener: impl LoadListener,
    request: &Request,
) -> Result<WorkerThread<LoadCommand>> {
    let reloader = Reloader::new(device.clone()).with_literal_promotion();
    let watcher_listener = listener.clone();
    let watcher = reloader.start_watcher(request, move || watcher_listener.notify(LoadEvent::FilesChanged))?;
    let load_thread = LoadThread { device, reloader: Mutex::new(reloader), watcher, listener };
    WorkerThread::spawn("loading", move |commands| load_thread.process_commands(&commands))
}

struct LoadThread<L> {
    device: Arc<Device>,
    /// A thread that modifies the reloader notifies `listener` before unlocking it, so that events arrive in the order
    /// of the modifications.
    reloader: Mutex<Reloader>,
    watcher: Watcher,
    listener: L,
}

/// Cancels the compilation of exact programs when a newer command arrives.
#[derive(Default)]
struct CancellationToken(AtomicBool);

impl<L: LoadListener> LoadThread<L> {
    /// Executes `commands` until the channel is closed.
    fn process_commands(&self, commands: &Receiver<LoadCommand>) {
        std::thread::scope(|scope| {
            let mut next_command = commands.recv().ok();
            while let Some(command) = next_command {
                let merge_commands = |older: LoadCommand, newer: LoadCommand| LoadCommand {
                    request: newer.request.or(older.request),
                    ..newer
                };
                let LoadCommand { request, size, frame_input: input } =
                    commands.try_iter().fold(command, merge_commands);
                self.execute_command(request, size, input.as_ref());
                next_command = match commands.recv_timeout(RECOMPILE_DELAY) {
                    Err(RecvTimeoutError::Timeout) => {
                        let token = Arc::new(CancellationToken::default());
                        if let Some(renderer) = self.reloader.lock().create_exact_renderer() {
                            let token = token.clone();
                            // Compiles on another thread, so that the next command is not delayed.
                            scope.spawn(move || self.compile_exact_programs(renderer, input, &token));
                        }
                        let command = commands.recv().ok();
                        token.cancel();
                        command
                    }
                    result => result.ok(),
                };
            }
        });
    }

    fn execute_command(&self, request: Option<Request>, size: UVec2, input: Option<&FrameInput>) {
        let mut reloader = self.reloader.lock();
        if let Some(request) = request {
            self.listener.report("loading", 0, 0);
            self.listener.notify(LoadEvent::Loaded(Box::new(self.load_pack(&mut reloader, request, size, input))));
        }
        // The last successful renderer tracks the window size and the camera even while the pack has errors.
        if let Some(result) = reloader.resize_output(size).transpose() {
            self.listener.notify(LoadEvent::RendererUpdated(Box::new(result)));
        }
        if let Some(input) = input
            && let Some(result) = reloader.stream_chunks(input.camera.position).transpose()
        {
            self.listener.notify(LoadEvent::RendererUpdated(Box::new(result)));
        }
    }

    fn load_pack(
        &self,
        reloader: &mut Reloader,
        mut request: Request,
        size: UVec2,
        input: Option<&FrameInput>,
    ) -> Result<LoadOutput> {
        let start_time = Instant::now();
        let mut result = reloader.load(&request, size, input, &self.listener);
        if matches!(result, Err(Error::Input(_))) && input.is_some() && self.remove_invalid_options(&mut request) {
            log::info!("retrying the load without the option values that the pack no longer accepts");
            result = reloader.load(&request, size, input, &self.listener);
        }
        self.watcher.set_paths(&reloader.get_watch_paths(&request))?;
        let loaded = result?;
        let menu = Menu::from_properties(&loaded.pack.raw_properties, &loaded.pack.options);
        let lang = Localization::read(&loaded.pack.files)?;
        Ok(LoadOutput { loaded, menu, lang, duration: start_time.elapsed() })
    }

    /// Removes the option values of `request` that the pack does not accept, as happens when an edit deletes an option
    /// that the options panel has set. Returns whether any value was removed.
    fn remove_invalid_options(&self, request: &mut Request) -> bool {
        let pack = request.open().and_then(|(files, scene)| request.load_pack(files, &scene, self.device.driver()));
        let Ok(pack) = pack else { return false };
        let values = &mut request.choices.values;
        let original_count = values.len();
        values.retain(|(name, value)| pack.options.get(name).is_some_and(|option| option.accepts_value(value)));
        values.len() < original_count
    }

    /// Compiles the programs of `renderer`, and commits and reports the result unless `token` has been cancelled.
    fn compile_exact_programs(&self, mut renderer: Renderer, input: Option<FrameInput>, token: &CancellationToken) {
        log::info!("compiling the exact programs to replace the promoted variants");
        let result = renderer.prepare_programs(&input.unwrap_or_else(|| renderer.world().get_initial_input()), token);
        let mut reloader = self.reloader.lock();
        if token.is_cancelled() {
            log::debug!("discarding the exact programs, because the load thread received a command or is stopping");
            return;
        }
        if result.is_ok() {
            reloader.commit_exact_programs(&renderer);
        }
        self.listener.notify(LoadEvent::ExactProgramsCompiled(Box::new(result.map(|_| renderer))));
    }
}

impl CancellationToken {
    fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Progress for CancellationToken {
    fn report(&self, _: &'static str, _: usize, _: usize) {}

    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
