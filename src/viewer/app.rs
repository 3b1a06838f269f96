//! Lays out the window, and maps keys and clicks to actions: [`App::show`].

use std::time::Duration;

use egui::{Align2, CentralPanel, Color32, FontId, Key, Modifiers, Panel, Rect, RichText, Sense, Ui, pos2};
use glam::{UVec2, Vec2};
use strum::VariantArray;

use super::export;
use super::fly_camera::FlyCamera;
use super::panels::{self, InspectorPanel, OptionsPanel, ProfilerPanel, UniformsPanel};
use super::render_thread::{CaptureMode, RenderedFrame};
use super::session::Session;
use crate::base::diagnostic::Result;

/// A window that is narrower than this, in points, opens with no side panel.
const MIN_WIDTH_FOR_PANEL: f32 = 700.0;
const PANEL_WIDTH: f32 = 400.0;
/// The interval at which the status bar is updated while a frame is rendering.
const STATUS_INTERVAL: Duration = Duration::from_secs(1);
const CONTROLS_HINT: &str = "Drag: rotate camera  ·  WASD: move  ·  E: up  ·  Q: down  ·  Shift: faster";

pub struct App {
    pub session: Session,
    pub is_close_requested: bool,
    render_scale: f32,
    active_tab: Option<Tab>,
    fly_camera: FlyCamera,
    options_panel: OptionsPanel,
    inspector_panel: InspectorPanel,
    uniforms_panel: UniformsPanel,
    profiler_panel: ProfilerPanel,
}

#[derive(Clone, Copy, PartialEq, strum::Display, VariantArray)]
enum Tab {
    Scene,
    Options,
    Inspector,
    Uniforms,
    Profiler,
}

#[derive(Clone, Copy)]
enum Action {
    TogglePause,
    StepFrame,
    Reload,
    SaveScreenshot,
    CopyRenderCommand,
}

const TAB_KEYS: [Key; Tab::VARIANTS.len()] = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];
const ACTIONS: [(Action, &str, Key); 5] = [
    (Action::TogglePause, "Pause", Key::P),
    (Action::StepFrame, "Step", Key::N),
    (Action::Reload, "Reload", Key::R),
    (Action::SaveScreenshot, "Screenshot", Key::F2),
    (Action::CopyRenderCommand, "Copy render command", Key::C),
];

impl App {
    pub fn new(session: Session, render_scale: f32) -> Self {
        Self {
            session,
            is_close_requested: false,
            render_scale,
            active_tab: None,
            fly_camera: FlyCamera::default(),
            options_panel: OptionsPanel::default(),
            inspector_panel: InspectorPanel::default(),
            uniforms_panel: UniformsPanel::default(),
            profiler_panel: ProfilerPanel::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        if self.session.render_size.is_none() {
            self.active_tab = (ui.available_width() >= MIN_WIDTH_FOR_PANEL).then_some(Tab::Scene);
        }
        self.is_close_requested |= ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Q));
        Panel::top("tools").show(ui, |ui| ui.horizontal_wrapped(|ui| self.show_toolbar(ui)));
        Panel::bottom("status").show(ui, |ui| ui.horizontal(|ui| self.show_status_bar(ui)));
        if let Some(tab) = self.active_tab {
            Panel::right("panel").default_size(PANEL_WIDTH).min_size(PANEL_WIDTH).show(ui, |ui| {
                ui.add_space(6.0);
                self.show_side_panel(ui, tab);
                ui.take_available_space();
            });
        }
        CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui));
        self.request_frame(ui.ctx());
    }

    pub fn handle_rendered_frame(&mut self, egui: &egui::Context, result: Result<RenderedFrame>) {
        if let Ok(frame) = &result {
            self.profiler_panel.record_frame(frame);
        }
        self.session.handle_rendered_frame(egui, result);
    }

    /// Requests the next frame, which renders while the current frame is presented.
    fn request_frame(&mut self, egui: &egui::Context) {
        let capture_mode = match self.active_tab {
            Some(Tab::Inspector) => CaptureMode::Buffers(self.inspector_panel.inspection.clone()),
            Some(Tab::Profiler) => CaptureMode::Timings,
            Some(Tab::Scene | Tab::Options | Tab::Uniforms) | None => CaptureMode::Disabled,
        };
        self.session.request_frame(egui, capture_mode);
        if self.session.is_rendering() {
            egui.request_repaint_after(STATUS_INTERVAL);
        }
    }

    fn show_toolbar(&mut self, ui: &mut Ui) {
        for (&tab, key) in Tab::VARIANTS.iter().zip(TAB_KEYS) {
            for _ in 0..show_toolbar_button(ui, &tab.to_string(), key, self.active_tab == Some(tab)) {
                self.active_tab = if self.active_tab == Some(tab) { None } else { Some(tab) };
            }
        }
        ui.separator();
        for (action, label, key) in ACTIONS {
            let is_selected = matches!(action, Action::TogglePause) && self.session.scheduler.is_paused;
            for _ in 0..show_toolbar_button(ui, label, key, is_selected) {
                self.execute_action(ui.ctx(), action);
                ui.ctx().request_repaint();
            }
        }
    }

    fn execute_action(&mut self, egui: &egui::Context, action: Action) {
        let session = &mut self.session;
        match action {
            Action::TogglePause => session.scheduler.is_paused ^= true,
            Action::StepFrame => session.scheduler.request_step(),
            Action::Reload => session.reload_pack(),
            Action::SaveScreenshot => {
                let Some((frame, _)) = &session.displayed_frame else { return };
                match export::save_screenshot(&frame.image) {
                    Ok(file_name) => session.post_notification(format!("Saved {file_name}")),
                    Err(error) => session.post_notification(error.to_string()),
                }
            }
            Action::CopyRenderCommand => {
                let inspection = (self.active_tab == Some(Tab::Inspector)).then_some(&self.inspector_panel.inspection);
                match export::format_render_command(session, inspection) {
                    Ok(command) => {
                        session.post_notification(format!("Copied: {command}"));
                        egui.copy_text(command);
                    }
                    Err(error) => session.post_notification(error.to_string()),
                }
            }
        }
    }

    fn show_status_bar(&self, ui: &mut Ui) {
        let warning_color = ui.visuals().warn_fg_color;
        if let Some((RenderedFrame { image, duration, .. }, _)) = &self.session.displayed_frame {
            ui.monospace(format!("{}×{} {:6.1} ms", image.width, image.height, duration.as_secs_f32() * 1000.0));
            ui.separator();
        }
        if let Some(duration) = self.session.get_slow_frame_duration() {
            ui.colored_label(warning_color, format!("still rendering after {} s", duration.as_secs()));
        }
        if let Some(progress) = &self.session.load_progress {
            ui.colored_label(warning_color, progress);
        } else if self.session.has_promoted_literals {
            ui.colored_label(warning_color, "recompile pending (edited literals are uniforms)");
        }
        let text = match self.session.get_notification() {
            Some((text, remaining_time)) => {
                ui.ctx().request_repaint_after(remaining_time);
                RichText::new(text).strong()
            }
            None => RichText::new(CONTROLS_HINT).weak(),
        };
        ui.add(egui::Label::new(text).truncate());
    }

    fn show_side_panel(&mut self, ui: &mut Ui, tab: Tab) {
        let session = &mut self.session;
        match tab {
            Tab::Scene => panels::show_scene_panel(ui, session, &mut self.render_scale, &mut self.fly_camera.speed),
            Tab::Options => self.options_panel.show(ui, session),
            Tab::Inspector => self.inspector_panel.show(ui, session),
            Tab::Uniforms => self.uniforms_panel.show(ui, session),
            Tab::Profiler => self.profiler_panel.show(ui),
        }
    }

    fn show_viewport(&mut self, ui: &mut Ui) {
        let viewport = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(viewport, Sense::CLICK | Sense::DRAG);
        let render_size = Vec2::new(viewport.width(), viewport.height()) * ui.pixels_per_point() * self.render_scale;
        self.session.set_render_size(render_size.round().as_uvec2().max(UVec2::ONE));
        if let Some(load) = &mut self.session.active_load {
            self.fly_camera.handle_input(&mut load.frame_input.camera, &response);
        }
        if let Some((_, texture)) = &self.session.displayed_frame {
            let size = texture.resolution_vec2();
            let image_rect = Rect::from_center_size(viewport.center(), size * (viewport.size() / size).min_elem());
            let uv_rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter().image(texture.id(), image_rect, uv_rect, Color32::WHITE);
            if self.active_tab == Some(Tab::Inspector) {
                self.inspector_panel.update_probe(ui, &response, image_rect);
            }
        } else if self.session.errors.is_empty() {
            let text = self.session.load_progress.as_deref().unwrap_or("rendering");
            let font = FontId::proportional(18.0);
            ui.painter().text(viewport.center(), Align2::CENTER_CENTER, text, font, Color32::GRAY);
        }
        panels::show_error_banner(ui, viewport, &self.session.errors);
    }
}

/// Shows a button with the shortcut `key`, and returns the number of activations. A slow frame may have several.
fn show_toolbar_button(ui: &mut Ui, label: &str, key: Key, is_selected: bool) -> usize {
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    let press_count =
        if is_typing { 0 } else { ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) };
    let response = ui.selectable_label(is_selected, label).on_hover_text(format!("Shortcut: {}", key.name()));
    press_count + usize::from(response.clicked())
}
