//! Creates contexts through WGL. WGL requires a window, so each headless context has a hidden window.

use std::ffi::{CStr, c_void};
use std::num::{NonZeroIsize, NonZeroU32};
use std::sync::mpsc;
use std::{io, mem, ptr, thread};

use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{NotCurrentContext, NotCurrentGlContext, PossiblyCurrentContext, PossiblyCurrentGlContext};
use glutin::display::{Display, DisplayApiPreference, GetGlDisplay, GlDisplay};
use glutin::surface::{Surface, SurfaceAttributesBuilder, WindowSurface};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging as win32;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use winit::window::{Window, WindowAttributes};

use crate::gl::{ContextError, WindowError};

/// An OpenGL 4.5 core context without a visible window, which is not current on any thread.
pub struct HeadlessContext(NotCurrentContext, DummySurface);

/// A [`HeadlessContext`] that is current on this thread.
pub struct CurrentHeadlessContext(PossiblyCurrentContext, DummySurface);

/// The 1×1 surface that a context is made current on. Nothing is drawn to it.
struct DummySurface {
    surface: Surface<WindowSurface>,
    /// Declared last, because `surface` must be dropped first.
    _window: HiddenWindow,
}

impl HeadlessContext {
    /// Creates a context that shares textures, buffers and programs with `share_context`.
    pub fn new(share_context: Option<&Self>) -> Result<Self, ContextError> {
        let window = HiddenWindow::open().map_err(|error| ContextError::HiddenWindow(error.into()))?;
        let handle = RawWindowHandle::Win32(window.0);
        let context_attributes =
            super::get_headless_attributes(share_context.map(|context| &context.0)).build(Some(handle));
        let surface_attributes =
            SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, NonZeroU32::MIN, NonZeroU32::MIN);
        // SAFETY: the window outlives the context and the surface, and `share_context` outlives the call.
        unsafe {
            let config = choose_config(handle)?;
            if share_context.is_none() {
                log::info!("using {} with a hidden window", config.display().version_string());
            }
            let context = config.display().create_context(&config, &context_attributes)?;
            let surface = config.display().create_window_surface(&config, &surface_attributes)?;
            Ok(Self(context, DummySurface { surface, _window: window }))
        }
    }

    pub fn make_current(self) -> Result<CurrentHeadlessContext, ContextError> {
        Ok(CurrentHeadlessContext(self.0.make_current(&self.1.surface)?, self.1))
    }
}

impl CurrentHeadlessContext {
    pub fn get_proc_address(&self, name: &CStr) -> *const c_void {
        self.0.display().get_proc_address(name)
    }

    pub fn make_not_current(self) -> Result<HeadlessContext, ContextError> {
        Ok(HeadlessContext(self.0.make_not_current()?, self.1))
    }
}

/// Creates a window and then chooses a config, because WGL locates the driver through a window.
pub fn create_window(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<(Window, Config), WindowError> {
    let window = event_loop.create_window(attributes)?;
    // SAFETY: `window` is valid.
    let config = unsafe { choose_config(window.window_handle()?.as_raw())? };
    Ok((window, config))
}

/// # Safety
/// `window` must be a valid window handle.
unsafe fn choose_config(window: RawWindowHandle) -> glutin::error::Result<Config> {
    unsafe {
        let display = Display::new(WindowsDisplayHandle::new().into(), DisplayApiPreference::Wgl(Some(window)))?;
        super::choose_window_config(&display, ConfigTemplateBuilder::new().compatible_with_native_window(window))
    }
}

/// A window that is never shown. It has a dedicated thread, because a window is destroyed when its creating thread
/// exits, and a window without a message loop blocks every process that broadcasts a message. It cannot use winit,
/// which allows one event loop per process, and the viewer needs that loop.
struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    fn open() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let window = Self::create_on_current_thread();
            let is_open = window.is_ok();
            if sender.send(window).is_ok() && is_open {
                // SAFETY: a zeroed `MSG` is valid, and `message` outlives the calls that borrow it.
                unsafe {
                    let mut message = mem::zeroed();
                    while win32::GetMessageW(&mut message, ptr::null_mut(), 0, 0) > 0 {
                        win32::DispatchMessageW(&message);
                    }
                }
            }
        })?;
        receiver.recv().map_err(io::Error::other)?
    }

    fn create_on_current_thread() -> io::Result<Self> {
        let name = windows_sys::w!("shadebox");
        // SAFETY: `name` is static and null-terminated, and every zeroed field is optional.
        let (instance, window) = unsafe {
            let instance = GetModuleHandleW(ptr::null());
            // This fails for every window after the first, because the class is already registered.
            win32::RegisterClassW(&win32::WNDCLASSW {
                style: win32::CS_OWNDC,
                lpfnWndProc: Some(Self::handle_message),
                hInstance: instance,
                lpszClassName: name,
                ..mem::zeroed()
            });
            let parent = ptr::null_mut();
            let menu = ptr::null_mut();
            let style = win32::WS_POPUP;
            let window = win32::CreateWindowExW(0, name, name, style, 0, 0, 1, 1, parent, menu, instance, ptr::null());
            (instance as isize, window as isize)
        };
        let mut handle = Win32WindowHandle::new(NonZeroIsize::new(window).ok_or_else(io::Error::last_os_error)?);
        handle.hinstance = NonZeroIsize::new(instance);
        Ok(Self(handle))
    }

    unsafe extern "system" fn handle_message(window: HWND, message: u32, wparam: WPARAM, lparam: LPARAM) -> LRESULT {
        // SAFETY: Windows calls this on the window's thread, and the message is forwarded unchanged.
        unsafe {
            if message == win32::WM_DESTROY {
                win32::PostQuitMessage(0);
            }
            win32::DefWindowProcW(window, message, wparam, lparam)
        }
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: any thread may post a message to a window. The window's thread then destroys the window and exits.
        unsafe { win32::PostMessageW(self.0.hwnd.get() as HWND, win32::WM_CLOSE, 0, 0) };
    }
}
