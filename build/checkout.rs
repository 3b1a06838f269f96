//! Finds the published commit that a checkout of this package is identical to: [`detect_source`].

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::git_source::GitSource;

/// The paths in the package that the binary is built from.
const BUILD_INPUTS: [&str; 7] = ["Cargo.toml", "Cargo.lock", "build.rs", "build", "src", "shaders", "packs"];

/// Returns the URL and the commit of `package_directory` if it is the root of a Git checkout, its build inputs are
/// unmodified, and its commit is on an HTTPS remote. It does not use the network.
///
/// Appends to `dependencies` the paths whose modification can change the result. Some may not exist.
pub fn detect_source(package_directory: &Path, dependencies: &mut Vec<PathBuf>) -> Option<GitSource> {
    let query_git = |arguments: &[&str]| run_git(package_directory, arguments);
    let get_git_path = |name: &str| Some(package_directory.join(query_git(&["rev-parse", "--git-path", name])?));
    // A non-empty path to the root means that Git found an unrelated repository that encloses the package.
    if !query_git(&["rev-parse", "--show-cdup"])?.is_empty() {
        return None;
    }
    if let Some(config_path) = get_git_path("config") {
        dependencies.push(config_path);
    }
    let commit = query_git(&["rev-parse", "HEAD"])?;

    let source = if let Some(url) = read_cargo_fetch_url(package_directory) {
        GitSource::new(&url, &commit).ok()?
    } else {
        let mut remotes = Vec::new();
        for name in query_git(&["remote"])?.lines() {
            let url = query_git(&["config", "--get", &format!("remote.{name}.url")]).unwrap_or_default();
            if let Ok(source) = GitSource::new(&url, &commit) {
                remotes.push((name.to_owned(), source));
            }
        }
        // Without an HTTPS remote, a commit or a fetch need not cause a rebuild.
        if remotes.is_empty() {
            return None;
        }
        dependencies.extend(["HEAD", "refs", "packed-refs", "reftable"].into_iter().filter_map(get_git_path));
        remotes.sort_by_key(|(name, _)| name != "origin");
        let has_commit = |name: &str| {
            let branches = query_git(&["for-each-ref", "--contains", &commit, &format!("refs/remotes/{name}/")]);
            branches.is_some_and(|branches| !branches.is_empty())
        };
        remotes.into_iter().find(|(name, _)| has_commit(name))?.1
    };

    dependencies.extend(BUILD_INPUTS.map(|input| package_directory.join(input)));
    let status_arguments = [&["status", "--porcelain", "--untracked-files=all", "--"], &BUILD_INPUTS[..]].concat();
    let changes = query_git(&status_arguments)?;
    if changes.is_empty() { Some(source) } else { None }
}

/// Returns the URL that `cargo install --git` fetched. Cargo builds in `git/checkouts/NAME/COMMIT`, whose only remote
/// is the local bare repository `git/db/NAME`. Each line of that repository's `FETCH_HEAD` ends with the URL.
fn read_cargo_fetch_url(package_directory: &Path) -> Option<String> {
    let repository_checkouts = package_directory.parent()?;
    let all_checkouts = repository_checkouts.parent()?;
    if !all_checkouts.ends_with("git/checkouts") {
        return None;
    }
    let database = all_checkouts.with_file_name("db").join(repository_checkouts.file_name()?);
    let fetch_head = std::fs::read_to_string(database.join("FETCH_HEAD")).ok()?;
    Some(fetch_head.split_whitespace().next_back()?.to_owned())
}

/// Returns the trimmed output of a successful Git command in `directory`.
pub fn run_git(directory: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    command.current_dir(directory).arg("--no-optional-locks").args(arguments);
    // In a Git hook, these variables refer to another repository.
    for name in ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    let output = command.output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}
