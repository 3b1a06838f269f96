//! The errors of GL calls, of context creation and of window creation.

use std::sync::Arc;

use crate::base::diagnostic::Error;

/// A GL operation that failed in a current context.
#[derive(Debug, thiserror::Error)]
pub enum GlError {
    /// `glGetError` returned `code`. `message` is the first entry of the debug log, if there is one.
    #[error("{}", .message.clone().unwrap_or_else(|| format!("GL error {code:#06x}")))]
    Driver { code: u32, message: Option<String> },
    /// A `glCreate*` function returned no object. The text is glow's.
    #[error("{0}")]
    CreateObject(String),
    #[error("a buffer size of {size_bytes} bytes exceeds the limit of {max_bytes}")]
    BufferTooLarge { size_bytes: u64, max_bytes: u64 },
    #[error("mip level {level} needs {expected_bytes} bytes, but the pixel data has {actual_bytes}")]
    PixelDataTooShort { level: u32, expected_bytes: u64, actual_bytes: u64 },
    #[error("cannot link the mipmap program: {0}")]
    MipmapProgram(LinkError),
}

/// A program that the driver failed to compile or link.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize, thiserror::Error)]
#[error("{log}")]
pub struct LinkError {
    /// The index of the stage that failed to compile, or `None` if linking failed.
    pub stage_index: Option<usize>,
    pub log: String,
}

/// A failure to create a headless context or to make it current.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ContextError {
    #[error("cannot enumerate the EGL devices ({0})")]
    EnumerateDevices(glutin::error::Error),
    #[error("EGL has no devices")]
    NoDevices,
    /// Holds the error of the last device that was tried.
    #[error("no EGL device can create a 4.5 core context ({0})")]
    NoUsableDevice(glutin::error::Error),
    #[error("cannot create the hidden window that WGL requires ({0})")]
    HiddenWindow(Arc<std::io::Error>),
    #[error("the driver does not provide all OpenGL 4.5 functions")]
    MissingFunctions,
    #[error("the context was lost")]
    ContextLost,
    #[error(transparent)]
    Glutin(#[from] glutin::error::Error),
}

impl From<ContextError> for Error {
    fn from(error: ContextError) -> Self {
        Self::NoGl(error.to_string())
    }
}

/// A failure to open a window or to create its context.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(transparent)]
    Os(#[from] winit::error::OsError),
    #[error(transparent)]
    Handle(#[from] winit::raw_window_handle::HandleError),
    #[error(transparent)]
    Glutin(#[from] glutin::error::Error),
    #[error(transparent)]
    Painter(#[from] egui_glow::PainterError),
}
