//! `shadebox view`.

use std::io::Write;
use std::sync::Arc;

use super::arguments::{PackArguments, ViewArguments};
use super::{output, report_error};
use crate::base::diagnostic::Result;
use crate::gl::Device;
use crate::pack;
use crate::viewer::{RENDER_SCALE_RANGE, TerminalOutput, Viewer, ViewerOptions, exit_immediately};

#[derive(clap::Args)]
#[command(mut_arg("pack", |pack| pack.required(false).default_value("deferred")))]
#[command(mut_arg("size", |size| size.help("The window size in logical pixels")))]
pub struct Arguments {
    #[command(flatten)]
    pack: PackArguments,
    #[command(flatten)]
    view: ViewArguments,
    /// The render resolution as a factor of the window's width and height [default: 1, or 0.5 on a software driver]
    #[arg(long, value_name = "0.1..2", value_parser = parse_render_scale)]
    scale: Option<f32>,
}

pub fn run_command(arguments: Arguments, job_count: usize) -> Result<()> {
    let Arguments { pack, view, scale } = arguments;
    let viewer = Viewer::connect()?;
    let request = view.to_request(&pack);
    // The window shows the errors that editing a file can fix. An invalid pack path is fatal instead.
    pack::open_pack(&request.pack)?;
    let device = Arc::new(Device::open(job_count)?);
    let terminal = TerminalOutput {
        print_error: output::print_error,
        print_result: |text| {
            let _ = output::print_result(&(output::sanitize_text(text) + "\n"));
        },
        print_status: |text| {
            let _ = writeln!(std::io::stderr(), "{}", output::sanitize_text(text));
        },
    };
    let options = ViewerOptions {
        request,
        window_size: view.size,
        render_scale: scale.unwrap_or(if device.is_software() { 0.5 } else { 1.0 }),
        is_culling_enabled: !view.no_culling,
        terminal,
    };
    let exit_code = match viewer.run_event_loop(device, options) {
        Ok(()) => 0,
        Err(error) => report_error(&error),
    };
    exit_immediately(exit_code)
}

fn parse_render_scale(text: &str) -> Result<f32, String> {
    let scale = text.parse().ok().filter(|scale| RENDER_SCALE_RANGE.contains(scale));
    scale.ok_or(format!("expected a number from {} to {}", RENDER_SCALE_RANGE.start(), RENDER_SCALE_RANGE.end()))
}
