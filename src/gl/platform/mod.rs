//! Platform-specific context creation: WGL on Windows, and EGL elsewhere.
//!
//! Both backends provide [`HeadlessContext`], which any thread may make current, and [`create_window`], which returns a
//! window and its pixel format.

#[cfg(target_vendor = "apple")]
compile_error!("shadebox requires OpenGL 4.5, but macOS supports only 4.1");

#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(not(windows), path = "egl.rs")]
mod backend;

use glutin::config::{Api, Config, ConfigTemplateBuilder, GlConfig};
use glutin::context::{AsRawContext, ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::{Display, GlDisplay};
use glutin::error::{ErrorKind, Result};

pub use self::backend::{CurrentHeadlessContext, HeadlessContext, create_window};

/// Returns the attributes of an OpenGL 4.5 core context that shares textures, buffers and programs with
/// `share_context`.
fn get_headless_attributes(share_context: Option<&impl AsRawContext>) -> ContextAttributesBuilder {
    let api = ContextApi::OpenGl(Some(Version::new(4, 5)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).with_profile(GlProfile::Core);
    match share_context {
        Some(context) => attributes.with_sharing(context),
        None => attributes,
    }
}

/// Returns the pixel format with the fewest samples and alpha bits, preferring sRGB. The window only presents images.
///
/// # Safety
/// If `template` refers to a native window, that window must be valid.
unsafe fn choose_window_config(display: &Display, template: ConfigTemplateBuilder) -> Result<Config> {
    let template = template.with_api(Api::OPENGL).with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    let configs = unsafe { display.find_configs(template.build())? };
    let config = configs.min_by_key(|config| (config.num_samples(), config.alpha_size(), !config.srgb_capable()));
    config.ok_or_else(|| ErrorKind::NotSupported("the driver has no pixel format for a window").into())
}
