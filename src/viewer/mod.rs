//! The window, its panels and its input handling: [`Viewer::run_event_loop`].
//!
//! The viewer has three threads, so that the UI never blocks. The main thread runs egui and presents the latest image,
//! the render thread owns the renderer, and the load thread builds the next renderer. The render and load threads send
//! each result to the main thread as a `ViewerEvent`.

mod app;
mod exit;
mod export;
mod fly_camera;
mod panels;
mod render_thread;
mod scheduler;
mod session;
mod window_loss;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use egui::{OutputCommand, ViewportId};
use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{WindowAttributes, WindowId};

use self::app::App;
pub use self::exit::exit_immediately;
use self::render_thread::RenderedFrame;
use self::session::Session;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::progress::Progress;
use crate::gl::{Device, Window};
use crate::project::Request;
use crate::reload::load_thread::{LoadEvent, LoadListener};

pub const RENDER_SCALE_RANGE: RangeInclusive<f32> = 0.1..=2.0;

/// A connection to the display server.
pub struct Viewer(EventLoop<ViewerEvent>);

pub struct ViewerOptions {
    pub request: Request,
    /// In points.
    pub window_size: UVec2,
    /// The number of rendered pixels per screen pixel, along one axis.
    pub render_scale: f32,
    pub is_culling_enabled: bool,
    pub terminal: TerminalOutput,
}

/// The functions that copy the window's messages to the terminal.
#[derive(Clone, Copy)]
pub struct TerminalOutput {
    pub print_error: fn(&Error),
    /// Prints the result of a user action, such as a copied command or the name of a screenshot.
    pub print_result: fn(&str),
    /// Prints a message about a load.
    pub print_status: fn(&str),
}

/// A message from another thread to the main thread.
enum ViewerEvent {
    Load(LoadEvent),
    LoadProgress(String),
    FrameRendered(Box<Result<RenderedFrame>>),
    RepaintAt(Instant),
}

/// Sends events to the main thread. They are discarded after the window closes.
#[derive(Clone)]
struct EventSender {
    proxy: EventLoopProxy<ViewerEvent>,
    is_closed: Arc<AtomicBool>,
}

impl EventSender {
    fn send(&self, event: ViewerEvent) {
        let _ = self.proxy.send_event(event);
    }
}

impl LoadListener for EventSender {
    fn notify(&self, event: LoadEvent) {
        self.send(ViewerEvent::Load(event));
    }
}

impl Progress for EventSender {
    fn report(&self, task: &'static str, completed_count: usize, total_count: usize) {
        let text = if total_count == 0 { task.to_owned() } else { format!("{task} {completed_count}/{total_count}") };
        self.send(ViewerEvent::LoadProgress(text));
    }

    fn is_cancelled(&self) -> bool {
        self.is_closed.load(Ordering::Relaxed)
    }
}

impl Viewer {
    pub fn connect() -> Result<Self> {
        EventLoop::with_user_event().build().map(Self).map_err(|error| {
            let is_display_set = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
            let message = error.to_string();
            let cause = if is_display_set {
                // winit prefixes the cause with a location in its own source.
                message.split_once(": ").map_or(&*message, |(_, cause)| cause)
            } else {
                "neither DISPLAY nor WAYLAND_DISPLAY is set"
            };
            Diagnostic::error(format!("there is no display to open a window on: {cause}"))
                .with_help("`shadebox render PACK -o FILE --watch` needs no display, and renders again on each save")
                .into_input_error()
        })
    }

    /// Returns when the window is closed. A frame or a load may still be running then, so the caller must end the
    /// process with [`exit_immediately`].
    pub fn run_event_loop(self, device: Arc<Device>, options: ViewerOptions) -> Result<()> {
        let egui = egui::Context::default();
        let is_closed = Arc::<AtomicBool>::default();
        let event_sender = EventSender { proxy: self.0.create_proxy(), is_closed: is_closed.clone() };
        let ViewerOptions { window_size, render_scale, .. } = options;
        let app = App::new(Session::new(device, options, &event_sender)?, render_scale);
        egui.set_theme(egui::Theme::Dark);
        egui.global_style_mut(|style| {
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(190)
        });
        egui.set_request_repaint_callback(move |request| {
            if let Some(time) = Instant::now().checked_add(request.delay) {
                event_sender.send(ViewerEvent::RepaintAt(time));
            }
        });
        let mut host =
            WindowHost { app, egui, window_size, window_state: None, x11_id: None, clipboard: None, result: Ok(()) };
        let loop_result = self.0.run_app(&mut host);
        is_closed.store(true, Ordering::Relaxed);
        // Dropping the app would block until the current frame ends.
        std::mem::forget(host.app);
        loop_result.map_err(|error| Error::input(format!("the window's event loop failed: {error}")))?;
        host.result
    }
}

/// Connects winit, egui and the [`App`].
struct WindowHost {
    app: App,
    egui: egui::Context,
    /// The initial size, in points.
    window_size: UVec2,
    window_state: Option<WindowState>,
    x11_id: Option<u32>,
    /// On X11, the copied text is available only while this value exists.
    clipboard: Option<arboard::Clipboard>,
    result: Result<()>,
}

/// The state that exists only while the window is open.
struct WindowState {
    input: egui_winit::State,
    window: Window,
    title: String,
}

impl WindowHost {
    fn paint_window(&mut self) -> Result<()> {
        let Some(WindowState { input, window, title }) = &mut self.window_state else { return Ok(()) };
        let mut output = self.egui.run_ui(input.take_egui_input(&window.native), |ui| self.app.show(ui));
        for command in &output.platform_output.commands {
            let OutputCommand::CopyText(text) = command else { continue };
            if self.clipboard.is_none() {
                self.clipboard = arboard::Clipboard::new().ok();
            }
            if self.clipboard.as_mut().is_none_or(|clipboard| clipboard.set_text(text).is_err()) {
                let message = "The X11 clipboard is not available. The command was printed in the terminal.";
                self.app.session.post_notification(message.to_owned());
            }
        }
        input.handle_platform_output(&window.native, output.platform_output);
        let shapes = self.egui.tessellate(output.shapes, output.pixels_per_point);
        let paint_result = window.paint(&shapes, &mut output.textures_delta, output.pixels_per_point);
        let new_title = self.app.session.format_window_title();
        if *title != new_title {
            *title = new_title;
            window.native.set_title(title);
        }
        paint_result.map_err(|error| Error::NoGl(format!("cannot paint the window ({error})")))
    }

    fn request_redraw(&self) {
        if let Some(state) = &self.window_state {
            state.window.native.request_redraw();
        }
    }

    /// Ends `event_loop` with `error`. The error is discarded if another X11 client destroyed the window.
    fn exit_with_error(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        if !self.x11_id.is_some_and(window_loss::is_destroyed) {
            self.result = Err(error);
        }
        event_loop.exit();
    }
}

impl ApplicationHandler<ViewerEvent> for WindowHost {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let title = self.app.session.format_window_title();
        let size = LogicalSize::new(self.window_size.x, self.window_size.y);
        let attributes = WindowAttributes::default().with_title(&title).with_inner_size(size);
        let on_create = |native: &winit::window::Window| {
            self.x11_id = window_loss::get_x11_id(native);
            if let Some(x11_id) = self.x11_id {
                window_loss::install_panic_hook(x11_id);
            }
        };
        match Window::open(event_loop, attributes, on_create) {
            Ok(window) => {
                let scale_factor = Some(window.native.scale_factor() as f32);
                let max_texture_size = Some(window.get_max_texture_size());
                let egui = self.egui.clone();
                let input =
                    egui_winit::State::new(egui, ViewportId::ROOT, event_loop, scale_factor, None, max_texture_size);
                self.window_state = Some(WindowState { input, window, title });
                self.request_redraw();
            }
            Err(cause) => {
                let error = Error::NoGl(format!("cannot create a GL context for the window ({cause})"));
                self.exit_with_error(event_loop, error);
            }
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: ViewerEvent) {
        let session = &mut self.app.session;
        match event {
            ViewerEvent::Load(LoadEvent::FilesChanged) => session.reload_pack(),
            ViewerEvent::Load(LoadEvent::Loaded(result)) => session.handle_load_result(*result),
            ViewerEvent::Load(LoadEvent::RendererUpdated(result)) => session.replace_renderer(*result),
            ViewerEvent::Load(LoadEvent::ExactProgramsCompiled(result)) => session.handle_exact_programs(*result),
            ViewerEvent::LoadProgress(text) => session.load_progress = Some(text),
            ViewerEvent::FrameRendered(result) => self.app.handle_rendered_frame(&self.egui, *result),
            ViewerEvent::RepaintAt(time) if time > Instant::now() => {
                return event_loop.set_control_flow(ControlFlow::WaitUntil(time));
            }
            ViewerEvent::RepaintAt(_) => {}
        }
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(state) = &mut self.window_state else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match self.paint_window() {
                Err(error) => self.exit_with_error(event_loop, error),
                Ok(()) if self.app.is_close_requested => event_loop.exit(),
                Ok(()) => {}
            },
            _ => {
                if state.input.on_window_event(&state.window.native, &event).repaint {
                    self.request_redraw();
                }
            }
        }
    }

    /// Destroys the window's surface while the display connection is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window_state = None;
    }
}
