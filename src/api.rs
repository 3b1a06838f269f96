//! The library's entry point: [`Studio`].

use std::num::NonZeroUsize;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::image::{Image, MAX_IMAGE_DIMENSION};
use crate::gl::Device;
use crate::project::Request;
use crate::reload::Reloader;

/// Renders packs, with no display.
///
/// It caches the last world and its compiled programs, so a request that differs only in camera, time or a few options
/// renders much faster than the first.
pub struct Studio(Reloader);

/// The output of [`Studio::render`].
#[derive(Clone, Debug)]
pub struct Picture {
    /// The last frame.
    pub image: Image,
    /// The problems in the pack or the scene that did not prevent rendering.
    pub warnings: Vec<Diagnostic>,
}

impl Studio {
    /// Opens the best available OpenGL 4.5 driver, or fails with [`Error::NoGl`].
    pub fn open() -> Result<Self> {
        let core_count = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Ok(Self(Reloader::new(Arc::new(Device::open(core_count)?))))
    }

    /// Reads the pack's current files, and renders frames until the image converges, as `shadebox render` does.
    ///
    /// # Errors
    /// [`Error::Pack`] if the pack has errors, and [`Error::Input`] if `request` or the size is invalid or a file
    /// cannot be read. The `Studio` remains usable after an error.
    pub fn render(&mut self, request: &Request, width: u32, height: u32) -> Result<Picture> {
        if ![width, height].iter().all(|dimension| (1..=MAX_IMAGE_DIMENSION).contains(dimension)) {
            let message =
                format!("`width` and `height` must each be from 1 to {MAX_IMAGE_DIMENSION}, found {width}x{height}");
            return Err(Error::input(message));
        }
        let mut renderer = self.0.load(request, (width, height).into(), None, &())?.renderer;
        renderer.render_offline(None, None, &())?;
        Ok(Picture { image: renderer.read_output_image()?, warnings: renderer.warnings().to_vec() })
    }
}
