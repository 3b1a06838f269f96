//! Creates contexts through EGL devices, which need no display server.

use std::ffi::{CStr, c_void};
use std::sync::LazyLock;

use glutin::api::egl::config::Config;
use glutin::api::egl::context::{NotCurrentContext, PossiblyCurrentContext};
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentGlContext;
use glutin::display::{DisplayApiPreference, GetGlDisplay, GlDisplay};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasDisplayHandle;
use winit::window::{Window, WindowAttributes};

use crate::gl::{ContextError, WindowError};

/// The config of every headless context. Its EGL display lives until the process exits.
static HEADLESS_CONFIG: LazyLock<Result<Config, ContextError>> = LazyLock::new(choose_headless_config);

/// An OpenGL 4.5 core context without a window, which is not current on any thread.
pub struct HeadlessContext(NotCurrentContext);

/// A [`HeadlessContext`] that is current on this thread.
pub struct CurrentHeadlessContext(PossiblyCurrentContext);

impl HeadlessContext {
    /// Creates a context that shares textures, buffers and programs with `share_context`.
    pub fn new(share_context: Option<&Self>) -> Result<Self, ContextError> {
        let config = HEADLESS_CONFIG.as_ref().map_err(ContextError::clone)?;
        Ok(Self(create_context(config, share_context.map(|context| &context.0))?))
    }

    pub fn make_current(self) -> Result<CurrentHeadlessContext, ContextError> {
        Ok(CurrentHeadlessContext(self.0.make_current_surfaceless()?))
    }
}

impl CurrentHeadlessContext {
    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.0.display().get_proc_address(name)
    }

    pub fn make_not_current(self) -> Result<HeadlessContext, ContextError> {
        Ok(HeadlessContext(self.0.make_not_current()?))
    }
}

/// Chooses a config and then creates a window, because on X11 the config determines the window's visual.
pub fn create_window(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<(Window, glutin::config::Config), WindowError> {
    // SAFETY: the event loop's display outlives the window, and the template refers to no native window.
    let config = unsafe {
        let display = glutin::display::Display::new(event_loop.display_handle()?.as_raw(), DisplayApiPreference::Egl)?;
        super::choose_window_config(&display, ConfigTemplateBuilder::new())?
    };
    Ok((glutin_winit::finalize_window(event_loop, attributes, &config)?, config))
}

/// Returns a config of the first device that can create a context. Hardware devices are tried first, unless
/// `LIBGL_ALWAYS_SOFTWARE` is `1` or `true`.
fn choose_headless_config() -> Result<Config, ContextError> {
    let mut devices: Vec<_> = Device::query_devices().map_err(ContextError::EnumerateDevices)?.collect();
    let prefers_software = std::env::var("LIBGL_ALWAYS_SOFTWARE").is_ok_and(|value| value == "1" || value == "true");
    devices.sort_by_key(|device| is_software(device) != prefers_software);
    log::debug!("EGL devices: {}, software preferred: {prefers_software}", devices.len());
    let mut last_error = ContextError::NoDevices;
    for device in &devices {
        match find_device_config(device) {
            Ok(config) => {
                log::info!("using {} on {}", config.display().version_string(), describe_device(device));
                return Ok(config);
            }
            Err(error) => {
                log::info!("cannot create a 4.5 core context on {}: {error}", describe_device(device));
                last_error = ContextError::NoUsableDevice(error);
            }
        }
    }
    Err(last_error)
}

fn is_software(device: &Device) -> bool {
    device.extensions().contains("EGL_MESA_device_software")
}

fn describe_device(device: &Device) -> String {
    let kind = if is_software(device) { "software" } else { "hardware" };
    format!("the {kind} device `{}`", device.name().unwrap_or("unnamed"))
}

/// Returns a surfaceless config of `device`, after checking that a context can be created with it.
fn find_device_config(device: &Device) -> glutin::error::Result<Config> {
    let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty());
    // SAFETY: neither call receives a native display or window.
    let config = unsafe { Display::with_device(device, None)?.find_configs(template.build())?.next() };
    let config = config.ok_or(glutin::error::ErrorKind::BadConfig)?;
    create_context(&config, None)?;
    Ok(config)
}

fn create_context(
    config: &Config,
    share_context: Option<&NotCurrentContext>,
) -> glutin::error::Result<NotCurrentContext> {
    // SAFETY: there is no window handle, and `share_context` outlives the call.
    unsafe { config.display().create_context(config, &super::get_headless_attributes(share_context).build(None)) }
}
