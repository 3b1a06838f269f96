//! The pack's option screens, with search, reset and save: [`OptionsPanel::show`].

use egui::{Align, Button, ComboBox, Label, Layout, Response, RichText, Slider, Ui, vec2};

use super::{SearchField, show_scroll_area};
use crate::pack::{self, LabelKind, MenuItem, OptionValues, PackOption};
use crate::viewer::session::{ActiveLoad, Session};

/// The width of the label column, as a fraction of the panel's width.
const LABEL_WIDTH_FRACTION: f32 = 0.45;

#[derive(Default)]
pub struct OptionsPanel {
    search: SearchField,
    /// The names of the open subscreens, outermost first. Empty on the main screen.
    screen_stack: Vec<String>,
}

impl OptionsPanel {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let (Some(load), Some(old_values)) = (&session.active_load, session.get_option_values()) else { return };
        let mut form = OptionsForm { load, values: old_values.clone() };
        let save_message = ui.horizontal(|ui| form.show_buttons(ui, session)).inner;
        self.search.show(ui);
        ui.separator();
        if self.search.is_empty() {
            self.show_screen(ui, &mut form);
        } else {
            show_scroll_area(ui, "search results", |ui| {
                for (name, _) in load.pack.options.iter() {
                    if self.search.is_match(&format!("{name} {}", load.translations.get_label(LabelKind::Option, name)))
                    {
                        form.show_option(ui, name);
                    }
                }
            });
        }
        if form.values != *old_values {
            session.set_option_values(form.values);
        }
        if let Some(message) = save_message {
            session.post_notification(message);
        }
    }

    fn show_screen(&mut self, ui: &mut Ui, form: &mut OptionsForm<'_>) {
        let ActiveLoad { menu, translations, .. } = form.load;
        if let Some(name) = self.screen_stack.last().cloned() {
            ui.horizontal(|ui| {
                if ui.button("Back").clicked() {
                    self.screen_stack.pop();
                }
                ui.add(Label::new(RichText::new(translations.get_label(LabelKind::Screen, &name)).strong()).truncate());
            });
        }
        let screen_name = self.screen_stack.last().cloned();
        show_scroll_area(ui, &format!("screen {screen_name:?}"), |ui| {
            for item in menu.get_screen(screen_name.as_deref()) {
                match item {
                    MenuItem::Option(name) => form.show_option(ui, name),
                    MenuItem::Wildcard => {
                        for name in menu.unlisted_options() {
                            form.show_option(ui, name);
                        }
                    }
                    MenuItem::Profile => form.show_profile_selector(ui),
                    MenuItem::Link(name) => {
                        let button =
                            Button::new(translations.get_label(LabelKind::Screen, name)).right_text("›").truncate();
                        let response = ui.add(button.min_size(vec2(ui.available_width(), 22.0)));
                        if attach_tooltip(response, || translations.get_tooltip(LabelKind::Screen, name, None))
                            .clicked()
                        {
                            self.screen_stack.push(name.clone());
                        }
                    }
                }
            }
        });
    }
}

/// Shows the option controls for one UI frame, and applies their edits to `values`.
struct OptionsForm<'a> {
    load: &'a ActiveLoad,
    values: OptionValues,
}

impl OptionsForm<'_> {
    /// Shows the Save and Reset buttons. Returns the result message of Save, if it was clicked.
    fn show_buttons(&mut self, ui: &mut Ui, session: &Session) -> Option<String> {
        let settings_path = pack::get_settings_path(&session.request.pack);
        let save_button = ui
            .add_enabled(settings_path.is_some(), Button::new("Save"))
            .on_disabled_hover_text("A bundled pack has no settings file");
        if ui.add_enabled(!self.values.is_empty(), Button::new("Reset all")).clicked() {
            self.values.clear();
        }
        ui.weak(format!("{} changed", self.values.len()));
        let settings_path = settings_path?;
        if !save_button.on_hover_text(format!("Writes the option values to {}", settings_path.display())).clicked() {
            return None;
        }
        Some(match pack::save_settings(&settings_path, &self.load.pack.options, &self.values) {
            Ok(()) => format!("Saved {}", settings_path.display()),
            Err(error) => error.to_string(),
        })
    }

    fn show_profile_selector(&mut self, ui: &mut Ui) {
        let ActiveLoad { pack, translations, .. } = self.load;
        if pack.profiles.is_empty() {
            return;
        }
        let selected_name = pack.find_matching_profile(&self.values).map(|(name, _)| name.as_str());
        let selected_text =
            selected_name.map_or("Custom".to_owned(), |name| translations.get_label(LabelKind::Profile, name));
        ui.horizontal(|ui| {
            let response = show_label_cell(ui, "Profile".into());
            attach_tooltip(response, || {
                translations.get_tooltip(LabelKind::Profile, selected_name.unwrap_or(""), None)
            });
            show_reset_button(ui, false);
            show_combo_box(ui, "<profile>", selected_text, |ui| {
                for (name, profile) in &pack.profiles {
                    let label = translations.get_label(LabelKind::Profile, name);
                    let response = ui.selectable_label(selected_name == Some(name), label);
                    if attach_tooltip(response, || translations.get_tooltip(LabelKind::Profile, name, None)).clicked() {
                        for (option_name, value) in &profile.values {
                            self.set_option(option_name, value);
                        }
                    }
                }
            });
        });
    }

    fn show_option(&mut self, ui: &mut Ui, name: &str) {
        let ActiveLoad { pack, translations, .. } = self.load;
        let Some(option) = pack.options.get(name) else { return };
        let label = RichText::new(translations.get_label(LabelKind::Option, name));
        let is_changed = self.values.contains_key(name);
        ui.horizontal(|ui| {
            let response =
                show_label_cell(ui, if is_changed { label.color(ui.visuals().warn_fg_color) } else { label });
            attach_tooltip(response, || {
                let declaration = &option.declarations[0];
                let default = translations.format_value(name, &option.default);
                let details =
                    format!("{name}, declared at {}:{}. Default: {default}", declaration.path, declaration.line);
                [translations.get_tooltip(LabelKind::Option, name, Some(option)), vec![details]].concat()
            });
            if show_reset_button(ui, is_changed) {
                self.values.remove(name);
            }
            ui.push_id(name, |ui| self.show_value_control(ui, name, option));
        });
    }

    /// Shows the checkbox, slider or combo box of `option`.
    fn show_value_control(&mut self, ui: &mut Ui, name: &str, option: &PackOption) {
        let ActiveLoad { menu, translations, .. } = self.load;
        let current_value = self.values.get(name).unwrap_or(&option.default).clone();
        if option.is_boolean() {
            let mut is_enabled = current_value == "true";
            if ui.checkbox(&mut is_enabled, "").changed() {
                self.set_option(name, &is_enabled.to_string());
            }
        } else if menu.is_slider(name) && option.values.len() > 1 {
            let mut value_index = option.values.iter().position(|value| *value == current_value).unwrap_or(0);
            ui.spacing_mut().slider_width = ui.available_width() * 0.55;
            let slider = Slider::new(&mut value_index, 0..=option.values.len() - 1).show_value(false).smart_aim(false);
            if ui.add(slider).changed() {
                self.set_option(name, &option.values[value_index]);
            }
            ui.add(Label::new(translations.format_value(name, &current_value)).truncate());
        } else {
            show_combo_box(ui, name, translations.format_value(name, &current_value), |ui| {
                for value in &option.values {
                    if ui.selectable_label(*value == current_value, translations.format_value(name, value)).clicked() {
                        self.set_option(name, value);
                    }
                }
            });
        }
    }

    fn set_option(&mut self, name: &str, value: &str) {
        let result = self.load.pack.options.set_value(&mut self.values, name, value);
        result.expect("the panel lists only options and values that the pack declares");
    }
}

fn show_label_cell(ui: &mut Ui, text: RichText) -> Response {
    let size = vec2(ui.available_width() * LABEL_WIDTH_FRACTION, ui.spacing().interact_size.y);
    let cell = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(text).wrap().selectable(false))
    });
    cell.inner
}

/// Returns whether the button was clicked. It occupies space even when invisible, which keeps the controls aligned.
fn show_reset_button(ui: &mut Ui, is_visible: bool) -> bool {
    ui.add_visible(is_visible, Button::new("×").small()).on_hover_text("Reset to the default").clicked()
}

fn show_combo_box(ui: &mut Ui, id: &str, selected_text: String, add_items: impl FnOnce(&mut Ui)) {
    let combo_box = ComboBox::from_id_salt(id).width(ui.available_width()).truncate();
    combo_box.selected_text(selected_text).show_ui(ui, add_items);
}

/// Shows the result of `get_sentences` while `response` is hovered. As in the game, a sentence that ends in `!` is red.
fn attach_tooltip(response: Response, get_sentences: impl FnOnce() -> Vec<String>) -> Response {
    let sentences = if response.hovered() { get_sentences() } else { Vec::new() };
    if sentences.is_empty() {
        return response;
    }
    response.on_hover_ui(|ui| {
        for sentence in sentences {
            let color = if sentence.ends_with('!') { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
            ui.colored_label(color, sentence);
        }
    })
}
