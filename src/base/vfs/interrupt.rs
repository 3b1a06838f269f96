//! Defers SIGINT and SIGTERM while a file is being written, so that no temporary file remains.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

static WRITER_COUNT: Mutex<usize> = Mutex::new(0);
static IS_IDLE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// The number of the received signal, or 0.
static PENDING_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Installs handlers that defer the default action of SIGINT and SIGTERM until no [`WriteGuard`] exists.
pub fn install_signal_handlers() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, PENDING_SIGNAL.clone(), signal as usize)?;
        flag::register_conditional_default(signal, IS_IDLE.clone())?;
    }
    // With a handler installed, a write that exceeds `ulimit -f` returns an error, as on a full disk.
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
    Ok(())
}

/// Defers termination signals until it is dropped. Hold one while a temporary file exists.
pub struct WriteGuard(());

impl WriteGuard {
    pub fn acquire() -> Self {
        update_writer_count(1);
        Self(())
    }
}

impl Drop for WriteGuard {
    fn drop(&mut self) {
        update_writer_count(-1);
    }
}

fn update_writer_count(delta: isize) {
    let mut writer_count = WRITER_COUNT.lock();
    let previous_count = *writer_count;
    *writer_count = previous_count.saturating_add_signed(delta);
    IS_IDLE.store(*writer_count == 0, SeqCst);
    // Checked after the store: a handler that read the old `IS_IDLE` has already set `PENDING_SIGNAL`.
    let signal = PENDING_SIGNAL.load(SeqCst);
    if signal != 0 && previous_count.min(*writer_count) == 0 {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
}
