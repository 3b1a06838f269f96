//! The time of each pass, and the memory of each buffer: [`ProfilerPanel::show`].

use std::collections::VecDeque;

use egui::{Align2, Sense, TextStyle, Ui, vec2};

use super::{show_placeholder, show_scroll_area};
use crate::render::{FrameProfile, MemoryUsage};
use crate::viewer::render_thread::{CaptureResult, RenderedFrame};

/// The maximum number of frames from which the medians are computed.
const MAX_FRAME_COUNT: usize = 15;
const BYTES_PER_MIB: f64 = (1 << 20) as f64;

#[derive(Default)]
pub struct ProfilerPanel {
    /// Newest first.
    frame_profiles: VecDeque<FrameProfile>,
    buffers: Vec<MemoryUsage>,
}

impl ProfilerPanel {
    pub fn record_frame(&mut self, frame: &RenderedFrame) {
        if frame.is_first {
            self.frame_profiles.clear();
        }
        if let CaptureResult::Timings(profile, buffers) = &frame.capture_result {
            self.frame_profiles.push_front(profile.clone());
            self.frame_profiles.truncate(MAX_FRAME_COUNT);
            self.buffers.clone_from(buffers);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let sample_description = match self.frame_profiles.len() {
            0 => return show_placeholder(ui),
            1 => "1 frame".to_owned(),
            frame_count => format!("Median of {frame_count} frames"),
        };
        let FrameProfile { frame_ms, host_ms, passes } =
            FrameProfile::compute_median(self.frame_profiles.make_contiguous());
        ui.strong(format!("{frame_ms:.1} ms per frame, including {host_ms:.1} ms of shadebox overhead"));
        ui.weak(format!("{sample_description}, with a GPU sync after each pass."));
        ui.separator();
        show_scroll_area(ui, "profile", |ui| {
            show_bar_chart(ui, "ms", passes.into_iter().map(|pass| (pass.name, pass.ms)).collect());
            ui.separator();
            let total_bytes: u64 = self.buffers.iter().map(|buffer| buffer.bytes).sum();
            ui.strong(format!("{:.1} MiB of buffer memory", total_bytes as f64 / BYTES_PER_MIB));
            let create_row = |buffer: &MemoryUsage| {
                let label = format!("{:14} {}", buffer.name, buffer.format.as_deref().unwrap_or(""));
                (label, buffer.bytes as f64 / BYTES_PER_MIB)
            };
            show_bar_chart(ui, "MiB", self.buffers.iter().map(create_row).collect());
        });
    }
}

/// Shows one bar for each label and value in `rows`. The bar of the largest value fills the panel's width.
fn show_bar_chart(ui: &mut Ui, unit: &str, rows: Vec<(String, f64)>) {
    let max_value = rows.iter().map(|(_, value)| *value).fold(f64::MIN_POSITIVE, f64::max);
    let font = TextStyle::Monospace.resolve(ui.style());
    let color = ui.visuals().strong_text_color();
    for (label, value) in rows {
        let (row_rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
        let bar_rect = row_rect.with_max_x(row_rect.left() + row_rect.width() * (value / max_value) as f32);
        let text_rect = row_rect.shrink2(vec2(4.0, 0.0));
        let painter = ui.painter();
        painter.rect_filled(bar_rect, 2, ui.visuals().selection.bg_fill);
        painter.text(text_rect.left_center(), Align2::LEFT_CENTER, label, font.clone(), color);
        painter.text(text_rect.right_center(), Align2::RIGHT_CENTER, format!("{value:.2} {unit}"), font.clone(), color);
    }
}
