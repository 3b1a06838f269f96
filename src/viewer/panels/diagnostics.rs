//! Shows errors and warnings, each with its file, line and excerpt.

use egui::{Color32, Frame, Rect, RichText, ScrollArea, Ui, UiBuilder};

use crate::base::diagnostic::Diagnostic;

const BANNER_COLOR: Color32 = Color32::from_rgb(80, 16, 20);
/// The diagnostics after this many are only counted.
const MAX_LISTED_COUNT: usize = 50;

/// Shows `errors` in a banner at the top of `viewport`, which covers less than half of the image.
pub fn show_error_banner(ui: &mut Ui, viewport: Rect, errors: &[Diagnostic]) {
    if errors.is_empty() {
        return;
    }
    ui.scope_builder(UiBuilder::new().max_rect(viewport.shrink(8.0)), |ui| {
        Frame::new().fill(BANNER_COLOR).corner_radius(4).inner_margin(8).show(ui, |ui| {
            ScrollArea::vertical()
                .max_height(viewport.height() * 0.4)
                .auto_shrink([false, true])
                .show(ui, |ui| show_diagnostic_list(ui, errors));
        });
    });
}

pub fn show_diagnostic_list(ui: &mut Ui, diagnostics: &[Diagnostic]) {
    for (index, diagnostic) in diagnostics.iter().take(MAX_LISTED_COUNT).enumerate() {
        if index > 0 {
            ui.add_space(8.0);
        }
        ui.label(RichText::new(format!("{}: {}", diagnostic.format_label(), diagnostic.message)).strong());
        if let Some(location) = &diagnostic.place {
            ui.label(RichText::new(location.to_string()).monospace().color(Color32::KHAKI));
            Frame::new().fill(Color32::from_black_alpha(150)).inner_margin(4).show(ui, |ui| {
                let excerpt = format!("{} | {}", location.line, location.excerpt.trim());
                ui.label(RichText::new(excerpt).monospace().strong());
            });
        }
        if let Some(help) = &diagnostic.help {
            show_note(ui, help);
        }
        for note in diagnostic.notes() {
            show_note(ui, &note);
        }
    }
    if diagnostics.len() > MAX_LISTED_COUNT {
        ui.label(format!("and {} more", diagnostics.len() - MAX_LISTED_COUNT));
    }
}

fn show_note(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).color(Color32::LIGHT_GRAY)).truncate());
}
