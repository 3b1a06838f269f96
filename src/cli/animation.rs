//! `shadebox render` to an APNG or an image sequence, which saves every frame: [`AnimationOutput`].

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::diagnostic::{Error, Result};
use crate::base::image::Image;
use crate::base::progress::Progress;
use crate::base::vfs::{write_atomically, write_streamed};
use crate::render::{CapturePoint, FRAME_RATE, Renderer, TextureReadback};

pub enum AnimationOutput<'a> {
    Apng(&'a Path),
    /// One file for each frame, named `prefix`, the zero-padded frame index, and `suffix`.
    Sequence {
        path: &'a Path,
        prefix: &'a str,
        digit_count: usize,
        suffix: &'a str,
    },
}

pub struct AnimationOptions {
    /// `None` selects the duration of the camera path, or one second if the scene has no path.
    pub frame_count: Option<u32>,
    /// The number of frames that are rendered before the animation, and not saved.
    pub warmup_frame_count: u32,
    /// The buffer to save instead of the final image.
    pub capture_point: Option<CapturePoint>,
}

impl<'a> AnimationOutput<'a> {
    /// Returns `None` if `path` names a single image.
    pub fn from_path(path: &'a Path) -> Option<Self> {
        static SEQUENCE_PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("^(.*)%(?:0([1-9]))?d(.*)$").expect("the pattern is valid"));
        if path.extension()?.eq_ignore_ascii_case("apng") {
            return Some(Self::Apng(path));
        }
        let captures = SEQUENCE_PATTERN.captures(path.file_name()?.to_str()?)?;
        let [prefix, width, suffix] = [1, 2, 3].map(|index| captures.get(index).map_or("", |group| group.as_str()));
        Some(Self::Sequence { path, prefix, digit_count: width.parse().unwrap_or(1), suffix })
    }

    /// Renders and writes the animation, starting from the initial state of `renderer`.
    ///
    /// For a sequence, `encode_frame` returns the file content for the last rendered frame and its buffer readback.
    pub fn render_animation(
        &self,
        renderer: &mut Renderer,
        AnimationOptions { frame_count, warmup_frame_count, capture_point }: AnimationOptions,
        progress: &dyn Progress,
        encode_frame: impl Fn(&Renderer, Option<TextureReadback>) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let path_duration = renderer.world().scene().motion.get_duration();
        let path_frame_count = path_duration.map(|seconds| (seconds * f64::from(FRAME_RATE)).ceil() as u32 + 1);
        let frame_count = frame_count.or(path_frame_count).unwrap_or(FRAME_RATE.into());
        renderer.render_warmup_frames(warmup_frame_count, progress)?;
        let render_frame = |renderer: &mut Renderer, frame_index: u32| {
            progress.report("drawing", frame_index as usize, frame_count as usize);
            renderer.render_scene_frame(frame_index, capture_point, progress)
        };
        match *self {
            Self::Sequence { path, prefix, digit_count, suffix } => {
                for frame_index in 0..frame_count {
                    let readback = render_frame(renderer, frame_index)?;
                    let frame_path = path.with_file_name(format!("{prefix}{frame_index:0digit_count$}{suffix}"));
                    write_atomically(&frame_path, &encode_frame(renderer, readback)?)?;
                }
                Ok(())
            }
            Self::Apng(path) => {
                let frames = (0..frame_count).map(|frame_index| match render_frame(renderer, frame_index)? {
                    Some(readback) => Ok(readback.to_image()),
                    None => renderer.read_output_image(),
                });
                let mut temporary_file = write_temporary_apng(frames)?;
                write_streamed(path, |output_file| {
                    temporary_file.rewind()?;
                    io::copy(&mut temporary_file, output_file)?;
                    Ok(())
                })
            }
        }
    }
}

/// Encodes `frames` as an opaque, looping APNG. The file is anonymous, so an interrupted run leaves no file behind.
fn write_temporary_apng(mut frames: impl ExactSizeIterator<Item = Result<Image>>) -> Result<File> {
    let convert_error = |cause: png::EncodingError| Error::input(format!("cannot write a temporary file: {cause}"));
    let file = tempfile::tempfile().map_err(|cause| convert_error(cause.into()))?;
    let frame_count = frames.len() as u32;
    let first_frame = frames.next().ok_or_else(|| Error::input("an animation needs at least 1 frame"))??;
    let mut encoder = png::Encoder::new(&file, first_frame.width, first_frame.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_animated(frame_count, 0).map_err(convert_error)?;
    encoder.set_frame_delay(1, FRAME_RATE).map_err(convert_error)?;
    let mut writer = encoder.write_header().map_err(convert_error)?;
    for frame in [Ok(first_frame)].into_iter().chain(frames) {
        writer.write_image_data(&frame?.opaque_samples()).map_err(convert_error)?;
    }
    writer.finish().map_err(convert_error)?;
    Ok(file)
}
