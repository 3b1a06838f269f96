//! Ends the process while a frame may still be in the driver: [`exit_immediately`].

use std::io::Write;

/// Exits with `code` without joining threads or running exit handlers.
///
/// A frame cannot be cancelled and may take arbitrarily long, and the driver's exit handlers would free memory that
/// the frame is using.
pub fn exit_immediately(code: u8) -> ! {
    let _ = std::io::stdout().flush();
    signal_hook::low_level::exit(code.into())
}
