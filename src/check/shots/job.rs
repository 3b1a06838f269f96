//! The worker job that renders one shot and compares it with its reference: [`ShotJob`]. It writes no files.

use std::ffi::OsString;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::difference::Difference;
use super::pixels::Pixels;
use super::reference::{self, ReadError, ShotImage};
use crate::base::diagnostic::{Code, Diagnostic, Error, Place, Result, Severity};
use crate::base::progress::Progress;
use crate::base::vfs::{FileError, FileTree};
use crate::check::worker::Job;
use crate::debug::nan;
use crate::gl::Device;
use crate::gpu_types::DriverInfo;
use crate::pack::{self, Choices, OptionValues};
use crate::plan::Plan;
use crate::project::Request;
use crate::project::manifest::Shot;
use crate::reload::Reloader;
use crate::render::CapturePoint;
use crate::scene::{SceneRequest, SceneSource};
use crate::world::generate::Landscape;

#[derive(Serialize, Deserialize)]
pub struct ShotJob {
    /// Not a `PathBuf`, which serializes only if it is valid UTF-8.
    pub pack_path: OsString,
    pub shot: Shot,
    /// Option values that override those of `shot`.
    pub option_overrides: Vec<(String, String)>,
    /// Whether to produce a new reference instead of comparing with the stored reference.
    pub should_update: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ShotOutput {
    /// The shot failed if any diagnostic is an error.
    pub diagnostics: Vec<Diagnostic>,
    /// The RMS difference from the reference, if a comparable reference exists.
    pub difference: Option<f64>,
    /// The file that replaces the stored reference.
    pub updated_reference: Option<EncodedReference>,
    /// Present if the shot rendered an image and failed.
    pub failure_images: Option<FailureImages>,
}

#[derive(Serialize, Deserialize)]
pub struct EncodedReference {
    pub extension: String,
    pub content: Vec<u8>,
}

/// The encoded image files of a failed shot.
#[derive(Serialize, Deserialize)]
pub struct FailureImages {
    /// Present for a full-range buffer, of which `actual_png` is only a preview.
    pub actual_exr: Option<Vec<u8>>,
    pub actual_png: Vec<u8>,
    pub reference_png: Option<Vec<u8>>,
    pub heatmap_png: Option<Vec<u8>>,
}

impl Job for ShotJob {
    const KIND: &'static str = "shot";
    type Output = ShotOutput;

    fn run(self, device: &Arc<Device>, heartbeat: &(dyn Fn(&str) + Sync)) -> ShotOutput {
        let diagnostics = match self.render_and_compare(device, &HeartbeatProgress(heartbeat)) {
            Ok(output) => return output,
            Err(Error::Pack(diagnostics)) => diagnostics,
            Err(Error::Input(diagnostic)) => vec![Diagnostic { code: Some(Code::BadShot), ..*diagnostic }],
            Err(error @ Error::NoGl(_)) => vec![Code::GlError.error(error.to_string())],
        };
        ShotOutput { diagnostics, ..ShotOutput::default() }
    }
}

/// Provides the worker's heartbeat callback, and discards progress reports.
struct HeartbeatProgress<'a>(&'a (dyn Fn(&str) + Sync));

impl Progress for HeartbeatProgress<'_> {
    fn report(&self, _: &'static str, _: usize, _: usize) {}

    fn get_heartbeat_callback(&self) -> Option<&(dyn Fn(&str) + Sync)> {
        Some(self.0)
    }
}

impl ShotJob {
    fn render_and_compare(&self, device: &Arc<Device>, progress: &dyn Progress) -> Result<ShotOutput> {
        let files = pack::open_pack(Path::new(&self.pack_path))?;
        let (reference, read_error) = match ShotImage::read_reference(&files, &self.shot) {
            Ok(reference) => (reference, None),
            Err(error) => (None, Some(error)),
        };
        let reference = reference.as_ref();
        // On another driver the image may converge in a different frame, in which animations have a different phase.
        let stored_frame_count = if self.should_update { None } else { reference.and_then(|image| image.frame_count) };
        let frame_count = self.shot.frames.or(stored_frame_count);
        let (actual, mut diagnostics) = self.render_image(&files, frame_count, device, progress)?;

        let comparison = reference.map(|reference| (reference, compare_images(reference, &actual)));
        let difference = comparison.as_ref().and_then(|(_, difference)| difference.as_ref().ok());
        if !self.should_update {
            if let Some((reference, difference)) = &comparison {
                if let Some(error) = self.check_difference(reference, &actual, difference) {
                    diagnostics.push(error);
                }
            } else {
                let read_error = read_error.unwrap_or_else(|| ReadError {
                    path: reference::get_path(&self.shot, actual.get_extension()),
                    cause: FileError::Missing,
                });
                let error = Code::NoReference.error(read_error.to_string());
                diagnostics.push(error.with_help("run `shadebox test --update` to write the reference"));
            }
        }

        let mut output = ShotOutput { difference: difference.map(Difference::compute_rms), ..ShotOutput::default() };
        let is_reference_current = difference.is_some_and(|difference| difference.is_identical)
            && reference.is_some_and(|reference| {
                reference.frame_count == actual.frame_count && reference.get_extension() == actual.get_extension()
            });
        if diagnostics.iter().any(Diagnostic::is_error) {
            output.failure_images = Some(FailureImages::new(reference, &actual, difference));
        } else if self.should_update && !is_reference_current {
            let extension = actual.get_extension().to_owned();
            output.updated_reference = Some(EncodedReference { extension, content: actual.encode_file() });
        }
        Ok(ShotOutput { diagnostics, ..output })
    }

    /// Renders `frame_count` frames, or frames until the image converges, and returns the last image.
    fn render_image(
        &self,
        files: &FileTree,
        frame_count: Option<NonZeroU32>,
        device: &Arc<Device>,
        progress: &dyn Progress,
    ) -> Result<(ShotImage, Vec<Diagnostic>)> {
        let request = self.build_request(files);
        let mut reloader = Reloader::new(device.clone()).with_float_output();
        let mut renderer = match reloader.load(&request, self.shot.size, None, progress) {
            Ok(loaded) => loaded.renderer,
            Err(error) => {
                let find_location = || self.locate_invalid_value(&request, files, device.driver());
                return Err(attach_location(error, find_location));
            }
        };
        let capture_point = self.resolve_capture_point(renderer.plan())?;
        let mut frame = renderer.render_offline_with(frame_count, progress, |renderer, frame_input| {
            nan::draw_and_search(renderer, frame_input, capture_point, progress)
        })?;
        let pixels = match frame.readback.take() {
            Some(readback) => Pixels::from_readback(readback),
            None => Pixels::from_image(renderer.read_output_image()?),
        };
        let frame_count = if self.shot.frames.is_none() { NonZeroU32::new(renderer.get_frame_count()) } else { None };
        let mut diagnostics = renderer.warnings().to_vec();
        // A GL error is only a warning in `render`, but it makes the image invalid as a reference.
        for diagnostic in diagnostics.iter_mut().filter(|diagnostic| diagnostic.code == Some(Code::GlError)) {
            diagnostic.severity = Severity::Error;
        }
        diagnostics.extend(frame.diagnose_nan(&mut renderer, progress)?);
        let driver_name = Some(reference::format_driver(device.driver()));
        Ok((ShotImage { pixels, frame_count, driver_name }, diagnostics))
    }

    /// Returns the load request of the shot. It omits the game's settings file, which differs between machines.
    fn build_request(&self, files: &FileTree) -> Request {
        let Shot { dimension, time, rain, distance, loader, .. } = self.shot;
        let source = match self.shot.scene.as_ref().map(|scene| scene.value.clone()) {
            None => SceneSource::Default,
            Some(name) if name.parse::<Landscape>().is_ok() => SceneSource::Named(name),
            Some(path) => SceneSource::InPack { files: files.clone(), path },
        };
        let camera = self.shot.camera.clone();
        let scene = SceneRequest { source, dimension, time, rain, camera, distance, ..SceneRequest::default() };
        let shot_values = self.shot.options.iter().map(|(name, option)| (name.clone(), option.value.clone()));
        let values = shot_values.chain(self.option_overrides.clone()).collect();
        let profile = self.shot.profile.as_ref().map(|profile| profile.value.clone());
        let choices = Choices { settings_file: None, profile, values };
        Request { pack: self.pack_path.clone().into(), loader, choices, scene }
    }

    /// Returns the location in `shadebox.toml` of the scene, profile or option for which `request` failed to load.
    ///
    /// Repeats the steps of the load in the same order, so the first step that fails is the one that failed the load.
    fn locate_invalid_value(&self, request: &Request, files: &FileTree, driver: &DriverInfo) -> Option<&Place> {
        let Ok(scene) = request.read_scene(files) else { return Some(&self.shot.scene.as_ref()?.location) };
        let pack = request.load_pack(files.clone(), &scene, driver).ok()?;
        if let Some(profile) = &self.shot.profile
            && pack.resolve_values(&Choices { profile: Some(profile.value.clone()), ..Choices::default() }).is_err()
        {
            return Some(&profile.location);
        }
        for (name, option) in &self.shot.options {
            if pack.options.set_value(&mut OptionValues::new(), name, &option.value).is_err() {
                return Some(&option.location);
            }
        }
        None
    }

    /// Resolves the shot's `buffer` and `after` keys in `plan`. An error has the location of the invalid key.
    fn resolve_capture_point(&self, plan: &Plan) -> Result<Option<CapturePoint>> {
        let Shot { buffer: Some(buffer), after, .. } = &self.shot else { return Ok(None) };
        let find_location = || match after {
            Some(after) if plan.passes.iter().all(|pass| pass.name != after.value) => Some(&after.location),
            _ => Some(&buffer.location),
        };
        let pass_name = after.as_ref().map(|after| after.value.as_str());
        CapturePoint::new(plan, &buffer.value, pass_name)
            .map(Some)
            .map_err(|error| attach_location(error, find_location))
    }

    /// Returns an error if the images cannot be compared, or if `difference` is not within the shot's tolerance.
    fn check_difference(
        &self,
        reference: &ShotImage,
        actual: &ShotImage,
        difference: &Result<Difference<'_>, Mismatch>,
    ) -> Option<Diagnostic> {
        let path = reference::get_path(&self.shot, reference.get_extension());
        let tolerance = self.shot.tolerance;
        let format_size = |image: &ShotImage| {
            let size = image.pixels.get_size();
            format!("{}x{}", size.x, size.y)
        };
        let message = match difference {
            Ok(difference) if difference.is_identical || difference.compute_rms() < tolerance => return None,
            Ok(difference) => {
                let rms = difference.compute_rms();
                format!("the image differs from `{path}` by {rms:.5}; the tolerance is {tolerance}")
            }
            Err(Mismatch::Size) => {
                format!("the image is {}, but `{path}` is {}", format_size(actual), format_size(reference))
            }
            Err(Mismatch::OutOfRange(value)) => {
                format!("the buffer contains the value {value}, which `{path}` cannot store")
            }
            Err(Mismatch::Precision) => {
                format!("the image has 8-bit channels, but `{path}` stores a full-range buffer")
            }
        };
        let mut help = "if the change is intended, run `shadebox test --update` to accept it".to_owned();
        if let Some(reference_driver) = &reference.driver_name
            && let Some(actual_driver) = &actual.driver_name
            && reference_driver != actual_driver
        {
            help += &format!(". The reference was rendered on {reference_driver}, and this image on {actual_driver}");
        }
        Some(Code::PictureDiffers.error(message).with_help(help))
    }
}

impl FailureImages {
    fn new(reference: Option<&ShotImage>, actual: &ShotImage, difference: Option<&Difference<'_>>) -> Self {
        let (actual_png, actual_exr) = match actual.pixels {
            Pixels::Unorm8(_) => (actual.encode_file(), None),
            Pixels::FullRange(_) => (actual.pixels.to_preview().to_opaque_png(), Some(actual.encode_file())),
        };
        Self {
            actual_png,
            actual_exr,
            reference_png: reference.map(|reference| reference.pixels.to_preview().to_opaque_png()),
            heatmap_png: difference.map(|difference| difference.to_heatmap().to_opaque_png()),
        }
    }
}

/// Adds the result of `find_location` to `error`, if `error` is an input error that has no location.
fn attach_location<'a>(mut error: Error, find_location: impl FnOnce() -> Option<&'a Place>) -> Error {
    if let Error::Input(diagnostic) = &mut error
        && diagnostic.place.is_none()
    {
        diagnostic.place = find_location().cloned();
    }
    error
}

/// The reason that an image cannot be compared with its reference.
enum Mismatch {
    Size,
    /// The reference is a PNG, which cannot store this value of the buffer.
    OutOfRange(f32),
    /// The reference has full range, and the image has 8-bit channels.
    Precision,
}

fn compare_images<'a>(reference: &'a ShotImage, actual: &ShotImage) -> Result<Difference<'a>, Mismatch> {
    let difference = match (&reference.pixels, &actual.pixels) {
        (Pixels::FullRange(_), Pixels::Unorm8(_)) => return Err(Mismatch::Precision),
        (Pixels::Unorm8(_), Pixels::FullRange(_)) => {
            Difference::new(&reference.pixels, &actual.pixels.try_to_unorm8().map_err(Mismatch::OutOfRange)?)
        }
        _ => Difference::new(&reference.pixels, &actual.pixels),
    };
    difference.ok_or(Mismatch::Size)
}
