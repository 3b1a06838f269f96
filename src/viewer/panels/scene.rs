//! The panel for the scene, the time, the weather and the camera: [`show_scene_panel`].

use egui::{ComboBox, Grid, Slider, SliderClamping, Ui};
use strum::VariantArray;

use super::diagnostics::show_diagnostic_list;
use super::{show_heading, show_scroll_area};
use crate::minecraft::Dimension;
use crate::scene::{FrameInput, SceneRequest, SceneSource, TICKS_PER_DAY};
use crate::viewer::RENDER_SCALE_RANGE;
use crate::viewer::session::{ActiveLoad, Session};
use crate::world::generate::Landscape;

/// Labels, and times of day in ticks.
const TIME_PRESETS: [(&str, u64); 4] = [("Dawn", 0), ("Noon", 6000), ("Dusk", 12_500), ("Midnight", 18_000)];

pub fn show_scene_panel(ui: &mut Ui, session: &mut Session, render_scale: &mut f32, camera_speed: &mut f32) {
    ui.spacing_mut().slider_width = 220.0;
    show_scroll_area(ui, "scene", |ui| {
        Grid::new("scene").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            show_title_row(ui, "World");
            if show_scene_selectors(ui, &mut session.request.scene) {
                session.reload_pack();
            }
            if let Some(load) = &mut session.active_load {
                show_time_and_rain(ui, &mut load.frame_input);
            }
            show_title_row(ui, "View");
            show_row(ui, "Render scale", |ui| {
                ui.add(Slider::new(render_scale, RENDER_SCALE_RANGE).clamping(SliderClamping::Edits).fixed_decimals(2))
            });
            show_row(ui, "Flying speed", |ui| {
                ui.add(Slider::new(camera_speed, 0.25..=200.0).logarithmic(true).max_decimals(2))
            });
            if let Some(load) = &mut session.active_load {
                show_camera(ui, load);
            }
        });
        if let Some(load) = &session.active_load
            && !load.warnings.is_empty()
        {
            show_heading(ui, "Warnings");
            show_diagnostic_list(ui, &load.warnings);
        }
    });
}

/// Shows the scene and dimension selectors, and returns whether either changed `request`.
fn show_scene_selectors(ui: &mut Ui, request: &mut SceneRequest) -> bool {
    let old_name = if let SceneSource::Named(name) = &request.source { Some(name.clone()) } else { None };
    let old_dimension = request.dimension;
    let mut scene_names = Vec::new();
    if request.world.is_none() {
        scene_names.extend(Landscape::VARIANTS.iter().map(Landscape::to_string));
    }
    // The scene file from the command line stays in the list after another scene is selected.
    let initial_name =
        ui.data_mut(|data| data.get_temp_mut_or(egui::Id::unique("initial scene"), old_name.clone()).clone());
    if let Some(initial_name) = initial_name
        && !scene_names.contains(&initial_name)
    {
        scene_names.push(initial_name);
    }

    let mut name = old_name.clone();
    show_selector_row(ui, "Scene", &mut name, &scene_names);
    show_selector_row(ui, "Dimension", &mut request.dimension, Dimension::VARIANTS);
    let is_changed = name != old_name || request.dimension != old_dimension;
    if is_changed {
        request.source = name.map_or(SceneSource::Default, SceneSource::Named);
        request.camera = None;
    }
    is_changed
}

fn show_time_and_rain(ui: &mut Ui, frame_input: &mut FrameInput) {
    let mut day = frame_input.time / TICKS_PER_DAY;
    let mut ticks = frame_input.time % TICKS_PER_DAY;
    show_row(ui, "Time of day", |ui| ui.add(Slider::new(&mut ticks, 0..=TICKS_PER_DAY - 1)));
    show_row(ui, "", |ui| {
        for (label, preset_ticks) in TIME_PRESETS {
            ui.selectable_value(&mut ticks, preset_ticks, label);
        }
    });
    show_row(ui, "Day", |ui| {
        ui.add(Slider::new(&mut day, 0..=7).clamping(SliderClamping::Edits)).on_hover_text("Sets the moon phase")
    });
    frame_input.time = (day * TICKS_PER_DAY).saturating_add(ticks);
    show_row(ui, "Rain", |ui| ui.add(Slider::new(&mut frame_input.rain, 0.0..=1.0).clamping(SliderClamping::Edits)));
}

fn show_camera(ui: &mut Ui, load: &mut ActiveLoad) {
    let camera = &mut load.frame_input.camera;
    show_row(ui, "Position", |ui| {
        ui.monospace(format!("{:.1} {:.1} {:.1}", camera.position.x, camera.position.y, camera.position.z))
    });
    show_row(ui, "Yaw, pitch", |ui| ui.monospace(format!("{:.1} {:.1}", camera.yaw, camera.pitch)));
    if show_row(ui, "", |ui| ui.button("Reset camera").clicked()) {
        *camera = load.world.get_initial_input().camera;
    }
}

/// Shows a combo box that sets `selected` to one of `items`, or to `None` for the default.
fn show_selector_row<T: Clone + PartialEq + ToString>(ui: &mut Ui, label: &str, selected: &mut Option<T>, items: &[T]) {
    let format_item = |item: &Option<T>| item.as_ref().map_or("default".to_owned(), T::to_string);
    show_row(ui, label, |ui| {
        ComboBox::from_id_salt(label).width(220.0).truncate().selected_text(format_item(selected)).show_ui(ui, |ui| {
            for item in [None].into_iter().chain(items.iter().cloned().map(Some)) {
                ui.selectable_value(selected, item.clone(), format_item(&item));
            }
        })
    });
}

fn show_title_row(ui: &mut Ui, text: &str) {
    ui.strong(text);
    ui.end_row();
}

fn show_row<T>(ui: &mut Ui, label: &str, add_contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.label(label);
    let result = ui.horizontal(add_contents).inner;
    ui.end_row();
    result
}
