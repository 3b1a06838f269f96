//! The pass list, the contents of any buffer after any pass, and the pixel probe: [`InspectorPanel::show`].

use egui::{Button, Color32, ComboBox, DragValue, Label, Rect, Response, RichText, Slider, Stroke, Ui, vec2};
use glam::{UVec2, Vec2};

use super::{format_floats, show_placeholder, show_scroll_area};
use crate::debug::display_transform::{DisplayTransform, INFINITY_COLOR, NAN_COLOR};
use crate::debug::trace::{DisplayedBuffer, InspectionRequest, PassSample, to_texel_position};
use crate::minecraft::RenderTarget;
use crate::plan::{PassGroup, PingPongSlot, Plan, TextureKey};
use crate::viewer::render_thread::CaptureResult;
use crate::viewer::session::Session;

const CHANNEL_LABELS: [(Option<usize>, &str); 5] =
    [(None, "RGB"), (Some(0), "R"), (Some(1), "G"), (Some(2), "B"), (Some(3), "A")];
const NAN_UI_COLOR: Color32 = Color32::from_rgb(NAN_COLOR[0], NAN_COLOR[1], NAN_COLOR[2]);
const INFINITY_UI_COLOR: Color32 = Color32::from_rgb(INFINITY_COLOR[0], INFINITY_COLOR[1], INFINITY_COLOR[2]);

#[derive(Default)]
pub struct InspectorPanel {
    pub inspection: InspectionRequest,
    /// Whether the probe keeps its position instead of following the cursor.
    is_probe_pinned: bool,
}

impl InspectorPanel {
    pub fn show(&mut self, ui: &mut Ui, session: &Session) {
        let (Some(load), Some((frame, _))) = (&session.active_load, &session.displayed_frame) else {
            return show_placeholder(ui);
        };
        let CaptureResult::Buffers(trace) = &frame.capture_result else { return show_placeholder(ui) };
        self.show_buffer_selector(ui, &load.plan);
        if let Some(buffer_info) = &trace.displayed_buffer {
            show_display_controls(ui, &mut self.inspection.display_transform, buffer_info);
        } else {
            ui.weak("Click a buffer below to view it after that pass.");
        }
        ui.separator();
        ui.horizontal(|ui| self.show_nan_search(ui, &trace.samples));
        ui.label(self.format_probe_status(UVec2::new(frame.image.width, frame.image.height)));
        ui.separator();
        let (active_groups, empty_groups): (Vec<_>, Vec<_>) =
            load.pass_groups.iter().partition(|group| trace.executed_groups.contains(&group.id));
        show_scroll_area(ui, "passes", |ui| {
            for group in active_groups {
                self.show_pass_group(ui, group, &trace.samples);
            }
            if !empty_groups.is_empty() {
                let names: Vec<_> = empty_groups.iter().map(|group| group.id.name.as_str()).collect();
                ui.weak(format!("Passes that drew nothing: {}", names.len())).on_hover_text(names.join(", "));
            }
        });
    }

    /// Moves the probe to the cursor unless it is pinned, and paints it. `image_rect` is the area of the image.
    pub fn update_probe(&mut self, ui: &Ui, viewport: &Response, image_rect: Rect) {
        self.is_probe_pinned ^= viewport.clicked();
        if let Some(cursor) = viewport.hover_pos()
            && image_rect.contains(cursor)
            && (!self.is_probe_pinned || viewport.clicked())
        {
            let uv = (cursor - image_rect.min) / image_rect.size();
            self.inspection.probe_position = Some(Vec2::new(uv.x, uv.y));
        }
        if let Some(uv) = self.inspection.probe_position {
            let center = image_rect.lerp_inside(vec2(uv.x, uv.y));
            for (radius, color) in [(5.0, Color32::WHITE), (6.5, Color32::BLACK)] {
                ui.painter().circle_stroke(center, radius, Stroke::new(1.5, color));
            }
        }
    }

    fn format_probe_status(&self, image_size: UVec2) -> String {
        let Some(uv) = self.inspection.probe_position else {
            return "Hover over the image to read pixel values.".to_owned();
        };
        let texel = to_texel_position(uv, image_size);
        let action = if self.is_probe_pinned { "unpin" } else { "pin" };
        format!("Probe at {}, {} from bottom left. Click the image to {action}.", texel.x, image_size.y - 1 - texel.y)
    }

    fn show_buffer_selector(&mut self, ui: &mut Ui, plan: &Plan) {
        let InspectionRequest { buffer, after_pass_group: after, .. } = &mut self.inspection;
        let get_label = |buffer: Option<TextureKey>| buffer.map_or("final image".to_owned(), TextureKey::to_base_name);
        ui.horizontal(|ui| {
            ui.label("Show");
            ComboBox::from_id_salt("buffer").height(400.0).selected_text(get_label(*buffer)).show_ui(ui, |ui| {
                let keys = plan.textures.keys().filter(|key| **key != TextureKey::Screen);
                for key in [None].into_iter().chain(deduplicate_buffers(keys).into_iter().map(Some)) {
                    ui.selectable_value(buffer, key, get_label(key));
                }
            });
            if buffer.is_some() && ui.small_button("×").on_hover_text("Show the final image").clicked() {
                *buffer = None;
            }
            if buffer.is_none() {
                *after = None;
            } else if let Some(group_id) = after {
                ui.add(Label::new(format!("after {}", group_id.name)).truncate());
            } else {
                ui.label("at the end of the frame");
            }
        });
    }

    /// Shows the toggle of the NaN search, and a button that selects the first pass that wrote a non-finite value.
    fn show_nan_search(&mut self, ui: &mut Ui, samples: &[PassSample]) {
        let mut is_enabled = !self.inspection.skips_nan_search;
        ui.checkbox(&mut is_enabled, "Find NaN and infinity")
            .on_hover_text("Reads back each floating-point buffer after each pass that writes it");
        self.inspection.skips_nan_search = !is_enabled;
        let Some(sample) = samples.iter().find(|sample| sample.non_finite_count > 0) else {
            ui.weak(if is_enabled { "none in this frame" } else { "" });
            return;
        };
        let label = format!("First in {} after {}", sample.texture.to_base_name(), sample.pass_group.name);
        if ui.add(Button::new(RichText::new(label).color(NAN_UI_COLOR)).truncate()).clicked() {
            self.inspection.buffer = Some(to_main_texture(sample.texture));
            self.inspection.after_pass_group = Some(sample.pass_group.clone());
        }
    }

    fn show_pass_group(&mut self, ui: &mut Ui, group: &PassGroup, samples: &[PassSample]) {
        let InspectionRequest { buffer, after_pass_group: after, .. } = &mut self.inspection;
        let is_selected = after.as_ref() == Some(&group.id);
        if ui.selectable_label(is_selected, RichText::new(&group.id.name).strong()).clicked() {
            *after = if is_selected { None } else { Some(group.id.clone()) };
            *buffer = buffer.or(group.output_textures.first().copied().map(to_main_texture));
        }
        ui.indent((&group.id.name, group.id.occurrence_index), |ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 1.0);
            ui.spacing_mut().interact_size.y = 0.0;
            for (label, keys) in [("reads", &group.input_textures), ("writes", &group.output_textures)] {
                if keys.is_empty() {
                    continue;
                }
                ui.horizontal_wrapped(|ui| {
                    ui.weak(label);
                    for key in deduplicate_buffers(keys) {
                        if ui.link(key.to_base_name()).clicked() {
                            *buffer = Some(key);
                            *after = Some(group.id.clone());
                        }
                    }
                });
            }
            for sample in samples.iter().filter(|sample| sample.pass_group == group.id) {
                show_sample(ui, sample);
            }
        });
    }
}

/// Shows the probed texel of `sample`, and its number of non-finite texels.
fn show_sample(ui: &mut Ui, sample: &PassSample) {
    let texture = sample.texture;
    if let Some(texel) = &sample.texel {
        let is_depth = matches!(texture, TextureKey::Buffer(RenderTarget::Depth(_) | RenderTarget::ShadowDepth(_), _));
        let channel_count = if is_depth { 1 } else { 4 };
        let text = format!("{:11}{}", texture.to_base_name(), format_floats(&texel[..channel_count]));
        ui.label(RichText::new(text).monospace().size(10.5).color(Color32::KHAKI));
    }
    let non_finite_count = sample.non_finite_count;
    if non_finite_count > 0 {
        let noun = if non_finite_count == 1 { "texel" } else { "texels" };
        ui.colored_label(
            NAN_UI_COLOR,
            format!("{}: NaN or infinity in {non_finite_count} {noun}", texture.to_base_name()),
        );
    }
}

/// Shows the channel, exposure and range controls of `transform`, and the format and size in `buffer_info`.
fn show_display_controls(ui: &mut Ui, transform: &mut DisplayTransform, buffer_info: &DisplayedBuffer) {
    ui.horizontal(|ui| {
        for (channel, label) in CHANNEL_LABELS {
            ui.selectable_value(&mut transform.channel, channel, label);
        }
        ui.add(Slider::new(&mut transform.exposure, -16.0..=16.0).max_decimals(1).suffix(" EV"));
    });
    ui.horizontal(|ui| {
        ui.label("Range");
        let drag_speed = (transform.range[1] - transform.range[0]).abs().max(1e-4) / 200.0;
        for bound in &mut transform.range {
            ui.add(DragValue::new(bound).speed(drag_speed).max_decimals(5));
        }
        let finite_range = buffer_info.finite_range.filter(|[min, max]| min < max);
        if ui.add_enabled(finite_range.is_some(), Button::new("Fit")).clicked()
            && let Some(range) = finite_range
        {
            transform.range = range;
            transform.exposure = 0.0;
        }
        if ui.button("Reset").clicked() {
            *transform = DisplayTransform::default();
        }
    });
    ui.horizontal(|ui| {
        ui.weak(format!("{} {}×{}", buffer_info.format, buffer_info.size.x, buffer_info.size.y));
        if buffer_info.format.can_store_nan() {
            for (color, label) in [(NAN_UI_COLOR, "NaN"), (INFINITY_UI_COLOR, "infinity")] {
                egui::color_picker::show_color(ui, color, vec2(10.0, 10.0));
                ui.weak(label);
            }
        }
    });
}

/// Maps the main and alt textures of a buffer to the same key.
fn to_main_texture(key: TextureKey) -> TextureKey {
    if let TextureKey::Buffer(buffer, _) = key { TextureKey::Buffer(buffer, PingPongSlot::Main) } else { key }
}

/// Returns one key for each buffer or other texture in `sorted_keys`.
fn deduplicate_buffers<'a>(sorted_keys: impl IntoIterator<Item = &'a TextureKey>) -> Vec<TextureKey> {
    let mut keys: Vec<_> = sorted_keys.into_iter().copied().map(to_main_texture).collect();
    keys.dedup();
    keys
}
