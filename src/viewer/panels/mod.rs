//! The side panels, the error banner, and the widgets that they share.

mod diagnostics;
mod inspector;
mod options;
mod profiler;
mod scene;
mod uniforms;

pub use diagnostics::show_error_banner;
use egui::{ScrollArea, TextEdit, Ui};
pub use inspector::InspectorPanel;
pub use options::OptionsPanel;
pub use profiler::ProfilerPanel;
pub use scene::show_scene_panel;
pub use uniforms::UniformsPanel;

/// A text field that filters a list.
#[derive(Default)]
struct SearchField {
    query: String,
}

impl SearchField {
    fn show(&mut self, ui: &mut Ui) {
        ui.add(TextEdit::singleline(&mut self.query).hint_text("Search").desired_width(f32::INFINITY));
    }

    fn is_empty(&self) -> bool {
        self.query.trim().is_empty()
    }

    /// Returns whether `text` contains each word of the query, ignoring case.
    fn is_match(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.query.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

/// Shows the placeholder of a panel whose data comes from a frame that has not been rendered yet.
fn show_placeholder(ui: &mut Ui) {
    ui.weak("Waiting for the next frame…");
}

fn show_heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.strong(text);
}

/// Shows a scroll area that fills the rest of the panel. Each `id` has its own scroll offset.
fn show_scroll_area(ui: &mut Ui, id: &str, add_contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, add_contents);
}

/// Formats `values` with a fixed width, so that the layout is stable while they change.
fn format_floats(values: &[f32]) -> String {
    let format_float = |value: &f32| match value.abs() {
        0.0 | 0.001..1000.0 => format!("{value:9.4}"),
        1000.0..100_000.0 => format!("{value:9.2}"),
        _ => format!("{value:9.2e}"),
    };
    values.iter().map(format_float).collect::<Vec<_>>().join(" ")
}
