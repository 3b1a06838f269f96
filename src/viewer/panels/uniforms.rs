//! The values of the uniforms in the last frame: [`UniformsPanel::show`].

use egui::{Align, Color32, Frame, Label, Layout, RichText, Sides, Ui};

use super::{SearchField, format_floats, show_heading, show_placeholder, show_scroll_area};
use crate::gpu_types::{Type, Value};
use crate::minecraft::uniforms::FRAME_UNIFORMS;
use crate::viewer::session::Session;

#[derive(Default)]
pub struct UniformsPanel {
    search: SearchField,
}

impl UniformsPanel {
    pub fn show(&mut self, ui: &mut Ui, session: &Session) {
        self.search.show(ui);
        ui.separator();
        let Some((frame, _)) = &session.displayed_frame else { return show_placeholder(ui) };
        let (built_in, custom) = frame.uniforms.split_at(FRAME_UNIFORMS.len().min(frame.uniforms.len()));
        show_scroll_area(ui, "uniforms", |ui| {
            for (title, values) in [("Custom", custom), ("Built-in", built_in)] {
                for (index, (name, value)) in values.iter().filter(|(name, _)| self.search.is_match(name)).enumerate() {
                    if index == 0 {
                        show_heading(ui, title);
                    }
                    let background = if index % 2 == 0 { Color32::from_white_alpha(3) } else { Color32::TRANSPARENT };
                    Frame::new().fill(background).show(ui, |ui| show_uniform(ui, name, value));
                }
            }
        });
    }
}

fn show_uniform(ui: &mut Ui, name: &str, value: &Value) {
    /// A value with more characters is shown below its name instead of on the same line.
    const MAX_INLINE_LENGTH: usize = 20;
    let text = format_value(value);
    let is_inline = text.len() <= MAX_INLINE_LENGTH;
    let text = RichText::new(text).monospace().color(Color32::KHAKI);
    let show_name = |ui: &mut Ui| {
        ui.label(RichText::new(format!("{:5}", Type::from(value).to_string())).monospace().weak());
        ui.add(Label::new(name).truncate());
    };
    Sides::new().shrink_left().show(ui, show_name, |ui| {
        if is_inline {
            ui.label(text.clone());
        }
    });
    if !is_inline {
        ui.with_layout(Layout::top_down(Align::Max), |ui| ui.label(text));
    }
}

/// Formats `value` with a fixed width. A matrix has one line for each row.
fn format_value(value: &Value) -> String {
    let format_integers =
        |values: &[i32]| values.iter().map(|value| format!("{value:9}")).collect::<Vec<_>>().join(" ");
    match value {
        Value::Bool(value) => format!("{value:>9}"),
        Value::Int(value) => format_integers(&[*value]),
        Value::Float(value) => format_floats(&[*value]),
        Value::Vec2(value) => format_floats(value.as_ref()),
        Value::Vec3(value) => format_floats(value.as_ref()),
        Value::Vec4(value) => format_floats(value.as_ref()),
        Value::IVec2(value) => format_integers(value.as_ref()),
        Value::IVec3(value) => format_integers(value.as_ref()),
        Value::IVec4(value) => format_integers(value.as_ref()),
        Value::Mat3(value) => value.transpose().to_cols_array_2d().map(|row| format_floats(&row)).join("\n"),
        Value::Mat4(value) => value.transpose().to_cols_array_2d().map(|row| format_floats(&row)).join("\n"),
    }
}
