//! Runs the fuzz target that `$TARGET` names. libFuzzer supplies `main`.

#![no_main]

mod targets;

use std::sync::LazyLock;

static TARGET: LazyLock<targets::Target> =
    LazyLock::new(|| targets::find_target(&std::env::var("TARGET").unwrap_or_default()));

/// A panic cannot unwind out of this function, so it aborts the process, which libFuzzer records as a crash.
#[unsafe(export_name = "LLVMFuzzerTestOneInput")]
unsafe extern "C" fn test_one_input(data: *const u8, length: usize) -> i32 {
    // SAFETY: libFuzzer passes a valid buffer of `length` bytes.
    TARGET(unsafe { std::slice::from_raw_parts(data, length) });
    0
}
