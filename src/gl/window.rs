//! A window with a separate context, which only egui uses: [`Window::open`].

use std::num::NonZeroU32;
use std::sync::Arc;

use egui::{ClippedPrimitive, TexturesDelta};
use egui_glow::Painter;
use glow::HasContext;
use glutin::config::GlConfig;
use glutin::context::{ContextAttributesBuilder, NotCurrentGlContext, PossiblyCurrentContext};
use glutin::display::{GetGlDisplay, GlDisplay};
use glutin::surface::{GlSurface, Surface, SwapInterval, WindowSurface};
use glutin_winit::GlWindow;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::WindowAttributes;

use super::WindowError;

/// The window's context stays current on the thread that opened it, so that thread must not make a context of a
/// [`Device`](super::Device) current.
pub struct Window {
    painter: Painter,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    /// Declared last, because `surface` must be dropped first.
    pub native: winit::window::Window,
}

impl Window {
    /// Opens a window. Calls `on_create` as soon as the native window exists, before its context is created.
    pub fn open(
        event_loop: &ActiveEventLoop,
        attributes: WindowAttributes,
        on_create: impl FnOnce(&winit::window::Window),
    ) -> Result<Self, WindowError> {
        let (native, config) = super::platform::create_window(event_loop, attributes)?;
        on_create(&native);
        let display = config.display();
        log::info!(
            "window display: {} (samples: {}, alpha bits: {}, sRGB: {})",
            display.version_string(),
            config.num_samples(),
            config.alpha_size(),
            config.srgb_capable()
        );
        let context_attributes = ContextAttributesBuilder::new().build(Some(native.window_handle()?.as_raw()));
        // SAFETY: `native` outlives the context and the surface.
        let context = unsafe { display.create_context(&config, &context_attributes)? };
        let surface =
            unsafe { display.create_window_surface(&config, &native.build_surface_attributes(Default::default())?)? };
        let context = context.make_current(&surface)?;
        if let Err(error) = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN)) {
            log::info!("cannot enable vsync, continuing without it: {error}");
        }
        // SAFETY: the context is current.
        let gl = unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
        log::info!("window context: {} ({:?})", unsafe { gl.get_parameter_string(glow::RENDERER) }, gl.version());
        Ok(Self { painter: Painter::new(Arc::new(gl), "", None, false)?, surface, context, native })
    }

    pub fn get_max_texture_size(&self) -> usize {
        self.painter.max_texture_side()
    }

    pub fn paint(
        &mut self,
        primitives: &[ClippedPrimitive],
        textures_delta: &mut TexturesDelta,
        pixels_per_point: f32,
    ) -> Result<(), glutin::error::Error> {
        let size = self.native.inner_size().into();
        self.native.resize_surface(&self.surface, &self.context);
        self.painter.clear(size, [0.0, 0.0, 0.0, 1.0]);
        self.painter.paint_and_update_textures(size, pixels_per_point, primitives, textures_delta);
        self.native.pre_present_notify();
        self.surface.swap_buffers(&self.context)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
