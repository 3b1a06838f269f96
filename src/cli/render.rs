//! `shadebox render`, once or after each file change.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::animation::{AnimationOptions, AnimationOutput};
use super::arguments::{OutputFormat, PackArguments, ViewArguments};
use super::output::{self, ProgressReporter};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::vfs::write_atomically;
use crate::gl::Device;
use crate::project::Request;
use crate::reload::{LoadedPack, Reloader};
use crate::render::{CapturePoint, Renderer, TextureReadback};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pack: PackArguments,
    /// The output file: .png, or .exr with --buffer. To save every frame, use .apng or a pattern such as %04d.png
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    view: ViewArguments,
    /// The number of frames to render [default: 24, or more until the image converges; 1 if the pack keeps no data
    /// between frames; for an animation, the camera path or one second]
    #[arg(long, value_name = "N")]
    frames: Option<NonZeroU32>,
    /// The number of static frames to render before an animation; they are not saved
    #[arg(long, value_name = "N", default_value_t = 0)]
    warm_up: u32,
    /// Save this buffer instead of the final image, such as colortex2, depthtex0 or shadowtex0
    #[arg(long, value_name = "NAME")]
    buffer: Option<String>,
    /// Save the buffer's contents after this pass [default: the end of the frame]
    #[arg(long, value_name = "PASS", requires = "buffer")]
    after: Option<String>,
    /// Render again whenever an input file changes, and print one line of JSON for each result
    #[arg(long)]
    watch: bool,
    /// How --watch reports errors: json only in the JSON lines on stdout, human also as text on stderr
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

/// The result of one load with `--watch`.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum WatchEvent<'a> {
    Frame { compiled: &'a [String], ms: u128 },
    Error { diagnostics: &'a [Diagnostic] },
}

pub fn run_command(arguments: Arguments, job_count: usize) -> Result<()> {
    let is_supported_format = arguments.has_output_extension("png")
        || arguments.has_output_extension("apng")
        || arguments.has_output_extension("exr") && arguments.buffer.is_some();
    if !is_supported_format {
        let path = arguments.output.display();
        return Err(Error::input(format!("`{path}` must end in .png or .apng, or with --buffer in .exr")));
    }
    match AnimationOutput::from_path(&arguments.output) {
        Some(AnimationOutput::Sequence { .. }) if arguments.watch => {
            return Err(Error::input("--watch writes one file: use a .png or an .apng, not a numbered sequence"));
        }
        None if arguments.warm_up > 0 => return Err(Error::input("--warm-up needs an .apng or a numbered sequence")),
        _ => {}
    }
    let request = arguments.view.to_request(&arguments.pack);
    if arguments.watch {
        return watch_and_render(&arguments, Reloader::new(Arc::new(Device::open(job_count)?)), &request);
    }
    let open_device = || {
        let device = Arc::new(Device::open(job_count)?);
        // Leak the device: the OS reclaims the driver's memory at exit faster than the driver frees it.
        std::mem::forget(device.clone());
        Ok(device)
    };
    let renderer = Renderer::load(open_device, &request, arguments.view.size)?;
    output::print_diagnostics(renderer.warnings());
    arguments.render_and_report(renderer)
}

/// Renders after each change until the process is terminated. An input error with no location in the first load means
/// that the arguments are invalid, and is returned.
fn watch_and_render(arguments: &Arguments, reloader: Reloader, request: &Request) -> Result<()> {
    let mut printed_warnings = Vec::new();
    let mut is_first_load = true;
    let report_errors = |diagnostics: &[Diagnostic]| {
        if arguments.format == OutputFormat::Human {
            output::print_diagnostics(diagnostics);
        }
        output::print_json(&WatchEvent::Error { diagnostics })
    };
    reloader.run_watch_loop(
        request,
        arguments.view.size,
        &arguments.output,
        ProgressReporter::new,
        |loaded, start_time| {
            let result = loaded.and_then(|LoadedPack { renderer, compiled_labels: compiled, .. }| {
                if printed_warnings != renderer.warnings() {
                    printed_warnings = renderer.warnings().to_vec();
                    output::print_diagnostics(&printed_warnings);
                }
                arguments.render_and_report(renderer)?;
                Ok(compiled)
            });
            match result {
                Ok(compiled) => {
                    output::print_json(&WatchEvent::Frame {
                        compiled: &compiled,
                        ms: start_time.elapsed().as_millis(),
                    })?;
                }
                Err(Error::Pack(diagnostics)) => report_errors(&diagnostics)?,
                Err(Error::Input(diagnostic)) if !is_first_load || diagnostic.place.is_some() => {
                    report_errors(&[*diagnostic])?;
                }
                Err(fatal_error) => return Err(fatal_error),
            }
            is_first_load = false;
            Ok(())
        },
    )
}

impl Arguments {
    fn has_output_extension(&self, expected: &str) -> bool {
        self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(expected))
    }

    /// Writes the output, and prints the warnings that rendering added, such as those of newly loaded chunks.
    fn render_and_report(&self, mut renderer: Renderer) -> Result<()> {
        let load_warnings = renderer.warnings().to_vec();
        self.render_output(&mut renderer)?;
        // The summary of fallback models changes as chunks load, but its help does not. It is printed only once.
        let is_new = |warning: &&Diagnostic| {
            let has_same_help = |printed: &Diagnostic| printed.help.is_some() && printed.help == warning.help;
            !load_warnings.iter().any(|printed| printed == *warning || has_same_help(printed))
        };
        output::print_diagnostics(&Vec::from_iter(renderer.warnings().iter().filter(is_new).cloned()));
        Ok(())
    }

    /// Renders from the initial state of `renderer`, and writes the image or the animation.
    fn render_output(&self, renderer: &mut Renderer) -> Result<()> {
        renderer.is_culling_enabled = !self.view.no_culling;
        let capture_point = match &self.buffer {
            Some(buffer) => Some(CapturePoint::new(renderer.plan(), buffer, self.after.as_deref())?),
            None => None,
        };
        if let Some(animation) = AnimationOutput::from_path(&self.output) {
            let frame_count = self.frames.map(NonZeroU32::get);
            let options = AnimationOptions { frame_count, warmup_frame_count: self.warm_up, capture_point };
            let encode_frame = |renderer: &Renderer, readback| self.encode_frame(renderer, readback);
            return animation.render_animation(renderer, options, &ProgressReporter::new(), encode_frame);
        }
        let readback = renderer.render_offline(self.frames, capture_point, &ProgressReporter::new())?;
        write_atomically(&self.output, &self.encode_frame(renderer, readback)?)
    }

    /// Encodes `readback` in the output format, or the final image of `renderer` if `readback` is `None`.
    fn encode_frame(&self, renderer: &Renderer, readback: Option<TextureReadback>) -> Result<Vec<u8>> {
        Ok(match readback {
            Some(readback) if self.has_output_extension("exr") => readback.to_exr(),
            Some(readback) => readback.to_image().to_opaque_png(),
            None => renderer.read_output_image()?.to_opaque_png(),
        })
    }
}
