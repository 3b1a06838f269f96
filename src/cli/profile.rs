//! `shadebox profile`.

use std::fmt::Write;
use std::num::NonZeroU32;
use std::sync::Arc;

use serde::Serialize;

use super::arguments::{OutputFormat, PackArguments, ViewArguments};
use super::output::{self, ProgressReporter, sanitize_text};
use crate::base::diagnostic::Result;
use crate::base::progress::Progress;
use crate::gl::Device;
use crate::render::{FrameProfile, MemoryUsage, Renderer};
use crate::scene::FrameState;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pack: PackArguments,
    #[command(flatten)]
    view: ViewArguments,
    /// The number of frames to time, after one warm-up frame; each reported time is the median
    #[arg(long, value_name = "N", default_value = "9")]
    frames: NonZeroU32,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

#[derive(Serialize)]
struct ProfileReport {
    renderer: String,
    size: [u32; 2],
    frames: NonZeroU32,
    #[serde(flatten)]
    times: FrameProfile,
    buffers: Vec<MemoryUsage>,
    buffer_bytes: u64,
}

pub fn run_command(arguments: Arguments, job_count: usize) -> Result<()> {
    let report = profile_pack(&arguments, Arc::new(Device::open(job_count)?))?;
    match arguments.format {
        OutputFormat::Json => output::print_json(&report),
        OutputFormat::Human => output::print_result(&report.to_text()),
    }
}

fn profile_pack(arguments: &Arguments, device: Arc<Device>) -> Result<ProfileReport> {
    let Arguments { pack, view, frames, .. } = arguments;
    let mut renderer = Renderer::load(|| Ok(device.clone()), &view.to_request(pack), view.size)?;
    renderer.is_culling_enabled = !view.no_culling;
    let progress = ProgressReporter::new();
    let warmup_result = renderer.render_frames(1, None, &progress);
    output::print_diagnostics(renderer.warnings());
    warmup_result?;
    let frame_input = renderer.world().get_initial_input();
    let frame_count = frames.get() as usize;
    let time_frame = |frame_index| {
        progress.report("timing", frame_index, frame_count);
        renderer.profile_frame(&frame_input, FrameState::HEADLESS_FRAME_TIME)
    };
    let times = FrameProfile::compute_median(&(0..frame_count).map(time_frame).collect::<Result<Vec<_>>>()?);
    let buffers = renderer.get_memory_usage();
    Ok(ProfileReport {
        renderer: device.driver().renderer.clone(),
        size: view.size.to_array(),
        frames: *frames,
        times,
        buffer_bytes: buffers.iter().map(|buffer| buffer.bytes).sum(),
        buffers,
    })
}

impl ProfileReport {
    fn to_text(&self) -> String {
        /// The length in characters of the slowest pass's bar.
        const MAX_BAR_LENGTH: f64 = 24.0;
        let Self { renderer, size: [width, height], frames, times, buffers, buffer_bytes } = self;
        let names = times.passes.iter().map(|pass| &pass.name).chain(buffers.iter().map(|buffer| &buffer.name));
        let name_width = names.map(|name| sanitize_text(name).chars().count()).fold("shadebox".len(), usize::max);
        let mut text = format!("{width}×{height} on {renderer}, median of {frames}\n");
        let mut write_row = |name: &str, value: &str, details: &str| {
            _ = writeln!(text, "{}", format!("{:name_width$} {value:>9}  {details}", sanitize_text(name)).trim_end());
        };

        write_row("", "", "");
        write_row("pass", "ms", "share");
        let max_ms = times.passes.iter().map(|pass| pass.ms).fold(times.host_ms, f64::max);
        for (name, ms) in times.passes.iter().map(|pass| (&*pass.name, pass.ms)).chain([("shadebox", times.host_ms)]) {
            let bar = "█".repeat((MAX_BAR_LENGTH * ms / max_ms).round() as usize);
            write_row(name, &format!("{ms:.2}"), &format!("{:4.0}%  {bar}", 100.0 * ms / times.frame_ms));
        }
        write_row("frame", &format!("{:.2}", times.frame_ms), "");

        write_row("", "", "");
        write_row("buffer", "MiB", "format");
        let format_mebibytes = |bytes: u64| format!("{:.2}", bytes as f64 / f64::from(1 << 20));
        for MemoryUsage { name, format, size, bytes } in buffers {
            let size = size.map_or_else(String::new, |size| match size {
                [x, y, 1] => format!("{x}×{y}"),
                [x, y, z] => format!("{x}×{y}×{z}"),
            });
            let format = format.as_deref().unwrap_or("storage");
            write_row(name, &format_mebibytes(*bytes), &format!("{format:18} {size}"));
        }
        write_row("all", &format_mebibytes(*buffer_bytes), "");
        text
    }
}
