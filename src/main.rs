//! The `shadebox` command.

/// mimalloc also overrides the C library's `malloc`. Without it, meshing, the GLSL front end and Mesa's compiler spend
/// a quarter of their time on page faults and allocation.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    shadebox::cli::main()
}
