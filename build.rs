//! Triggers a rebuild when an embedded file is added or removed, records the Git URL and commit of the source, and sets
//! the stack size on Windows.

#[path = "build/checkout.rs"]
mod checkout;
#[path = "src/cli/new/git_source.rs"]
mod git_source;

use git_source::GitSource;

fn main() {
    println!("cargo::rerun-if-changed=packs");
    record_source();
    // The nesting limits assume the 8 MiB stack of a Linux main thread. The default on Windows is 1 MiB.
    let target = std::env::var("TARGET").expect("cargo sets TARGET");
    if target.ends_with("-windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    } else if target.contains("-windows-") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608");
    }
}

/// Passes the Git URL and commit to the compiler, for the workflow that `shadebox new` writes. Both values are empty if
/// the source is unknown.
fn record_source() {
    let source = find_source().unwrap_or_else(|message| {
        println!("cargo::error=SHADEBOX_GIT and SHADEBOX_REV are invalid: {message}");
        None
    });
    let (url, commit) = source.map(|source| (source.url, source.commit)).unwrap_or_default();
    println!("cargo::rustc-env=SHADEBOX_RECORDED_GIT={url}");
    println!("cargo::rustc-env=SHADEBOX_RECORDED_REV={commit}");
}

fn find_source() -> Result<Option<GitSource>, &'static str> {
    let [url, commit] = ["SHADEBOX_GIT", "SHADEBOX_REV"].map(|name| {
        println!("cargo::rerun-if-env-changed={name}");
        std::env::var(name).unwrap_or_default()
    });
    if !url.is_empty() || !commit.is_empty() {
        return GitSource::new(&url, &commit).map(Some);
    }
    let package_directory = std::env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets CARGO_MANIFEST_DIR");
    let mut dependencies = Vec::new();
    let source = checkout::detect_source(package_directory.as_ref(), &mut dependencies);
    // Cargo would rerun this script on every build for a missing path.
    for path in dependencies.iter().filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    Ok(source)
}
