//! Exits cleanly when another X11 client destroys the window: [`install_panic_hook`].
//!
//! winit panics if a request names a destroyed window. That can happen at any time before the `Destroyed` event is
//! delivered, including in winit's own event handling, so no check before a call can prevent it.

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

use super::exit_immediately;

/// Returns the X11 id of `window`, or `None` on another window system.
pub fn get_x11_id(window: &Window) -> Option<u32> {
    match window.window_handle().ok()?.as_raw() {
        RawWindowHandle::Xlib(handle) => Some(handle.window as u32),
        RawWindowHandle::Xcb(handle) => Some(handle.window.get()),
        _ => None,
    }
}

/// Makes a panic on this thread exit with code 0 and no message if the window `x11_id` no longer exists.
pub fn install_panic_hook(x11_id: u32) {
    let previous_hook = std::panic::take_hook();
    let window_thread = std::thread::current().id();
    std::panic::set_hook(Box::new(move |info| {
        if std::thread::current().id() == window_thread && is_destroyed(x11_id) {
            exit_immediately(0);
        }
        previous_hook(info);
    }));
}

/// Queries the X server for the window `x11_id`. Uses a new connection, since the existing one may be closed or locked.
#[cfg(unix)]
pub fn is_destroyed(x11_id: u32) -> bool {
    use x11rb::errors::ReplyError;
    use x11rb::protocol::xproto::ConnectionExt;

    let Ok((connection, _)) = x11rb::connect(None) else { return false };
    let reply = connection.get_window_attributes(x11_id).map(|request| request.reply());
    matches!(reply, Ok(Err(ReplyError::X11Error(_))))
}

#[cfg(not(unix))]
pub fn is_destroyed(_: u32) -> bool {
    false
}
