//! The loaded pack, the displayed frame, and the communication with the load and render threads: [`Session`].

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::TextureFilter::{Linear, Nearest};
use egui::{ColorImage, TextureHandle, TextureOptions};
use glam::UVec2;

use super::render_thread::{CaptureMode, CaptureResult, RenderJob, RenderedFrame, spawn_render_thread};
use super::scheduler::{FrameDecision, FrameScheduler, SLOW_FRAME_THRESHOLD};
use super::{EventSender, TerminalOutput, ViewerOptions};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::gl::Device;
use crate::pack::{Choices, Localization, Menu, OptionValues, Pack};
use crate::plan::{PassGroup, Plan};
use crate::project::Request;
use crate::reload::WorkerThread;
use crate::reload::load_thread::{self, LoadCommand, LoadOutput};
use crate::render::{HISTORY_FRAME_COUNT, Renderer};
use crate::scene::{FrameInput, World};

const NOTIFICATION_DURATION: Duration = Duration::from_secs(8);
/// If a load compiles more programs than this, its notification shows their count instead of their labels.
const MAX_LISTED_PROGRAM_COUNT: usize = 4;

pub struct Session {
    /// A change takes effect at the next [`Session::reload_pack`].
    pub request: Request,
    pub is_culling_enabled: bool,
    pub active_load: Option<ActiveLoad>,
    pub displayed_frame: Option<(RenderedFrame, TextureHandle)>,
    /// The errors of the last failed load or frame. The last successful load stays active.
    pub errors: Vec<Diagnostic>,
    /// The progress text of the current load, or `None` if no load is in progress.
    pub load_progress: Option<String>,
    /// Whether edited numeric literals are promoted to uniforms, until the exact programs are compiled.
    pub has_promoted_literals: bool,
    pub scheduler: FrameScheduler,
    /// The image size in pixels. `None` until the window has been laid out.
    pub render_size: Option<UVec2>,
    /// The values in the options panel, after its first edit. They may be newer than those of `active_load`.
    edited_option_values: Option<OptionValues>,
    /// The text in the status bar, and its expiry time.
    notification: Option<(String, Instant)>,
    terminal: TerminalOutput,
    load_thread: WorkerThread<LoadCommand>,
    render_thread: WorkerThread<RenderJob>,
    /// A loaded renderer that has not yet been sent to the render thread.
    pending_renderer: Option<Renderer>,
    render_state: RenderState,
    /// The input of the last successful frame, if the newest renderer rendered it.
    last_rendered_input: Option<FrameInput>,
    /// Whether the chunks around the camera were requested, and no new renderer has arrived since.
    is_chunk_load_pending: bool,
}

#[derive(PartialEq)]
enum RenderState {
    Idle,
    Busy,
    /// No frame is requested until a new renderer arrives.
    Failed,
}

/// The state of the last successful load.
pub struct ActiveLoad {
    pub pack: Arc<Pack>,
    pub option_values: OptionValues,
    pub menu: Menu,
    pub translations: Localization,
    pub plan: Arc<Plan>,
    pub pass_groups: Vec<PassGroup>,
    pub world: Arc<World>,
    pub warnings: Vec<Diagnostic>,
    pub frame_input: FrameInput,
}

impl Session {
    /// Spawns the load and render threads. The first load starts at the first [`Session::set_render_size`].
    pub fn new(device: Arc<Device>, options: ViewerOptions, event_sender: &EventSender) -> Result<Self> {
        Ok(Self {
            scheduler: FrameScheduler::new(device.is_software()),
            load_thread: load_thread::spawn_worker(device, event_sender.clone(), &options.request)?,
            render_thread: spawn_render_thread(event_sender.clone())?,
            request: options.request,
            is_culling_enabled: options.is_culling_enabled,
            terminal: options.terminal,
            active_load: None,
            displayed_frame: None,
            errors: Vec::new(),
            load_progress: None,
            has_promoted_literals: false,
            render_size: None,
            edited_option_values: None,
            notification: None,
            pending_renderer: None,
            render_state: RenderState::Idle,
            last_rendered_input: None,
            is_chunk_load_pending: false,
        })
    }

    pub fn reload_pack(&mut self) {
        self.load_progress.get_or_insert_with(|| "loading".to_owned());
        self.send_load_command(Some(self.request.clone()));
    }

    pub fn set_render_size(&mut self, size: UVec2) {
        match self.render_size.replace(size) {
            Some(old_size) if old_size == size => {}
            Some(_) if self.errors.is_empty() => self.send_load_command(None),
            // This is the first layout, or the old size may have caused the errors.
            _ => self.reload_pack(),
        }
    }

    /// Sends the current size and frame input to the load thread. The pack is reloaded only if there is a `request`.
    fn send_load_command(&mut self, request: Option<Request>) {
        let Some(size) = self.render_size else { return };
        let frame_input = self.active_load.as_ref().map(|load| load.frame_input.clone());
        if let Err(error) = self.load_thread.send(LoadCommand { request, size, frame_input }) {
            self.report_error(error);
        }
    }

    /// Returns the option values for the options panel.
    pub fn get_option_values(&self) -> Option<&OptionValues> {
        self.edited_option_values.as_ref().or(self.active_load.as_ref().map(|load| &load.option_values))
    }

    /// Reloads the pack with `values`, which permanently replace those of the command line and the settings file.
    pub fn set_option_values(&mut self, values: OptionValues) {
        self.request.choices = Choices { values: values.clone().into_iter().collect(), ..Choices::default() };
        self.edited_option_values = Some(values);
        self.reload_pack();
    }

    pub fn handle_load_result(&mut self, result: Result<LoadOutput>) {
        self.load_progress = None;
        let LoadOutput { loaded, menu, lang: translations, duration } = match result {
            Ok(load) => load,
            Err(error) => return self.report_error(error),
        };
        let renderer = loaded.renderer;
        let world = renderer.world().clone();
        let frame_input =
            self.active_load.take().map_or(world.get_initial_input(), |load| load.migrate_frame_input(&world));
        if let Some(values) = &mut self.edited_option_values {
            values.retain(|name, _| loaded.pack.options.get(name).is_some());
        }
        self.active_load = Some(ActiveLoad {
            pack: loaded.pack,
            option_values: loaded.option_values,
            menu,
            translations,
            plan: renderer.plan().clone(),
            pass_groups: PassGroup::group_passes(&renderer.plan().passes),
            world,
            warnings: renderer.warnings().to_vec(),
            frame_input,
        });
        self.errors.clear();
        self.replace_renderer(Ok(renderer));

        let programs = match loaded.compiled_labels.len() {
            0 => "no programs".to_owned(),
            1..=MAX_LISTED_PROGRAM_COUNT => loaded.compiled_labels.join(", "),
            program_count => format!("{program_count} programs"),
        };
        let text = format!("Loaded in {:.2} s, and compiled {programs}", duration.as_secs_f32());
        if !loaded.compiled_labels.is_empty() {
            (self.terminal.print_status)(&text);
        }
        self.notification = Some((text, Instant::now() + NOTIFICATION_DURATION));
    }

    /// Switches to the renderer in `result`, in whose programs the promoted literals are constants again.
    pub fn handle_exact_programs(&mut self, result: Result<Renderer>) {
        if result.is_ok() {
            (self.terminal.print_status)("Recompiled with the edited literals as constants");
        }
        self.has_promoted_literals = false;
        self.replace_renderer(result);
    }

    /// Renders the active load with the renderer in `result`, starting with the next frame.
    pub fn replace_renderer(&mut self, result: Result<Renderer>) {
        let mut renderer = match result {
            Ok(renderer) => renderer,
            Err(error) => return self.report_error(error),
        };
        renderer.is_culling_enabled = self.is_culling_enabled;
        self.is_chunk_load_pending = false;
        if let Some(load) = &mut self.active_load {
            load.world = renderer.world().clone();
            load.warnings = renderer.warnings().to_vec();
        }
        self.scheduler.schedule_warmup(if renderer.plan().has_history() { HISTORY_FRAME_COUNT } else { 1 });
        self.has_promoted_literals = renderer.has_promoted_literals();
        self.pending_renderer = Some(renderer);
        self.last_rendered_input = None;
        if self.render_state == RenderState::Failed {
            self.render_state = RenderState::Idle;
        }
    }

    /// Requests new chunks if the camera needs them. Then requests a frame, if the render thread is idle and the
    /// scheduler decides to render.
    pub fn request_frame(&mut self, egui: &egui::Context, capture_mode: CaptureMode) {
        if let Some(load) = &self.active_load
            && load.world.needs_chunk_reload(load.frame_input.camera.position)
            && !self.is_chunk_load_pending
        {
            self.is_chunk_load_pending = true;
            self.send_load_command(None);
        }
        if self.render_state != RenderState::Idle {
            return;
        }
        let Some(ActiveLoad { frame_input, .. }) = &self.active_load else { return };
        match self.scheduler.schedule_frame(frame_input, &capture_mode, self.load_progress.is_some(), Instant::now()) {
            FrameDecision::Render(frame_time) => {
                self.render_state = RenderState::Busy;
                let new_renderer = self.pending_renderer.take();
                let job = RenderJob { new_renderer, frame_input: frame_input.clone(), frame_time, capture_mode };
                if let Err(error) = self.render_thread.send(job) {
                    self.report_error(error);
                }
            }
            FrameDecision::RetryAfter(delay) => egui.request_repaint_after(delay),
            FrameDecision::Skip => {}
        }
    }

    pub fn is_rendering(&self) -> bool {
        self.render_state == RenderState::Busy
    }

    /// Returns how long the current frame has been rendering, if that exceeds [`SLOW_FRAME_THRESHOLD`].
    pub fn get_slow_frame_duration(&self) -> Option<Duration> {
        let duration = self.scheduler.last_frame()?.start_time.elapsed();
        if self.is_rendering() && duration > SLOW_FRAME_THRESHOLD { Some(duration) } else { None }
    }

    pub fn handle_rendered_frame(&mut self, egui: &egui::Context, result: Result<RenderedFrame>) {
        self.render_state = RenderState::Idle;
        self.scheduler.end_frame(Instant::now());
        let is_outdated = self.pending_renderer.is_some();
        let frame = match result {
            Ok(frame) => frame,
            Err(_) if is_outdated => return,
            Err(error) => {
                // A change of input, such as rain, may require a program that fails to compile. Restore the last input
                // that rendered, so that rendering continues without that program.
                match self.active_load.as_mut().zip(self.last_rendered_input.take()) {
                    Some((load, frame_input)) => load.frame_input = frame_input,
                    None => self.render_state = RenderState::Failed,
                }
                return self.report_error(error);
            }
        };
        if is_outdated {
            self.last_rendered_input = None;
        } else {
            self.last_rendered_input = self.scheduler.last_frame().map(|scheduled| scheduled.input.clone());
            if let Some(load) = &mut self.active_load {
                load.warnings.clone_from(&frame.warnings);
            }
        }
        let size = [frame.image.width as usize, frame.image.height as usize];
        let image = ColorImage::new(size, bytemuck::cast_slice(&frame.image.pixels).to_vec());
        // The inspector shows unfiltered texels.
        let magnification = if matches!(frame.capture_result, CaptureResult::Buffers(_)) { Nearest } else { Linear };
        let options = TextureOptions { magnification, ..TextureOptions::LINEAR };
        self.displayed_frame = Some((frame, egui.load_texture("frame", image, options)));
    }

    /// Shows `text` in the status bar for [`NOTIFICATION_DURATION`], and prints it in the terminal.
    pub fn post_notification(&mut self, text: String) {
        (self.terminal.print_result)(&text);
        self.notification = Some((text, Instant::now() + NOTIFICATION_DURATION));
    }

    /// Returns the text of the notification and the time until it expires, unless it has expired.
    pub fn get_notification(&self) -> Option<(&str, Duration)> {
        let (text, expiry_time) = self.notification.as_ref()?;
        Some((text, expiry_time.checked_duration_since(Instant::now())?))
    }

    pub fn format_window_title(&self) -> String {
        let pack_path = &self.request.pack;
        let name = pack_path.file_name().unwrap_or(pack_path.as_os_str()).to_string_lossy();
        let state = match self.errors.first() {
            Some(Diagnostic { place: Some(location), .. }) => format!(" (error at {location})"),
            Some(_) => " (error)".to_owned(),
            None if self.get_slow_frame_duration().is_some() => " (still rendering)".to_owned(),
            None => String::new(),
        };
        format!("{name}{state} - shadebox").replace(char::is_control, " ")
    }

    /// Shows `error` in the window. Also prints it in the terminal, unless it equals the previous error.
    fn report_error(&mut self, error: Error) {
        let errors = match &error {
            Error::Pack(diagnostics) => {
                diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).cloned().collect()
            }
            Error::Input(diagnostic) => vec![(**diagnostic).clone()],
            Error::NoGl(_) => vec![Diagnostic::error(error.to_string())],
        };
        if errors != self.errors {
            (self.terminal.print_error)(&error);
        }
        self.errors = errors;
    }
}

impl ActiveLoad {
    /// Returns the frame input for `new_world`. The camera, the time and the rain each keep their current value, unless
    /// their initial value in the scene has changed.
    fn migrate_frame_input(self, new_world: &World) -> FrameInput {
        fn merge_value<T: PartialEq>(current: T, old_initial: T, new_initial: T) -> T {
            if old_initial == new_initial { current } else { new_initial }
        }
        let old_initial = self.world.get_initial_input();
        let new_initial = new_world.get_initial_input();
        FrameInput {
            camera: merge_value(self.frame_input.camera, old_initial.camera, new_initial.camera),
            time: merge_value(self.frame_input.time, old_initial.time, new_initial.time),
            rain: merge_value(self.frame_input.rain, old_initial.rain, new_initial.rain),
        }
    }
}
