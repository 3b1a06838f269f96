//! Reports the operation in progress if the driver crashes this process: [`with_crash_message`] and [`FrameGuard`].

use std::cell::Cell;
use std::io::Write;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGABRT, SIGILL, SIGSEGV};
use signal_hook::low_level;

use crate::base::diagnostic::{Code, Diagnostic};

thread_local! {
    static CRASH_MESSAGE: Cell<Option<NonNull<str>>> = const { Cell::new(None) };
}

/// The number of live [`FrameGuard`]s.
static ACTIVE_FRAME_COUNT: AtomicUsize = AtomicUsize::new(0);

/// Installs signal handlers that print an error and exit with `exit_code` after a crash inside [`with_crash_message`]
/// or while a [`FrameGuard`] exists. Any other crash gets the signal's default action.
pub fn install_handlers(exit_code: u8) -> std::io::Result<()> {
    let frame_error = Code::DriverCrash
        .error("the driver crashed while drawing a frame")
        .with_help("a shot in `shadebox test` runs in a separate process, and reports which program crashed");
    let frame_message = format_crash_message(&frame_error);
    for signal in [SIGABRT, SIGILL, SIGSEGV] {
        let frame_message = frame_message.clone();
        let handler = move || {
            let message = match CRASH_MESSAGE.get() {
                // SAFETY: the pointer is set only while `with_crash_message` runs on this thread and owns the string.
                Some(message) => unsafe { message.as_ref() },
                None if ACTIVE_FRAME_COUNT.load(Ordering::Relaxed) > 0 => frame_message.as_str(),
                None => {
                    _ = low_level::emulate_default_handler(signal);
                    return;
                }
            };
            _ = std::io::stderr().write_all(message.as_bytes());
            low_level::exit(exit_code.into())
        };
        // SAFETY: the handler does not allocate and never returns to the faulting code. It locks stderr, and a thread
        // inside the driver does not hold that lock.
        unsafe { signal_hook_registry::register_signal_unchecked(signal, handler) }?;
    }
    Ok(())
}

/// Runs `operation`. If this thread crashes during the call, the signal handler prints `error`.
pub fn with_crash_message<T>(error: &Diagnostic, operation: impl FnOnce() -> T) -> T {
    struct RestoreGuard(Option<NonNull<str>>);
    impl Drop for RestoreGuard {
        fn drop(&mut self) {
            CRASH_MESSAGE.set(self.0);
        }
    }
    let message = format_crash_message(error);
    let _restore_guard = RestoreGuard(CRASH_MESSAGE.replace(Some(message.as_str().into())));
    operation()
}

/// Marks a frame as in progress. Drivers have their own threads, so a crash on any thread is attributed to the frame.
pub struct FrameGuard(());

impl FrameGuard {
    pub fn begin_frame() -> Self {
        ACTIVE_FRAME_COUNT.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for FrameGuard {
    fn drop(&mut self) {
        ACTIVE_FRAME_COUNT.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Formats `error` with a leading newline, because a progress bar may occupy the current line.
fn format_crash_message(error: &Diagnostic) -> String {
    format!("\n{}\n", error.plain())
}
