//! Tests the build script's detection of the published commit, in local repositories. No remote is contacted.

#[path = "../build/checkout.rs"]
mod checkout;
#[path = "../src/cli/new/git_source.rs"]
mod git_source;

use std::fs;
use std::path::Path;

use git_source::GitSource;
use tempfile::TempDir;

const URL: &str = "https://example.com/shadebox.git";

#[track_caller]
fn run_git(directory: &Path, arguments: &str) -> String {
    let options = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    checkout::run_git(directory, &options.split(' ').chain(arguments.split(' ')).collect::<Vec<_>>()).expect(arguments)
}

/// Creates a clean repository whose commit is on the remote `origin` at `url`.
fn create_clone(directory: &Path, url: &str) {
    fs::create_dir_all(directory.join("src")).unwrap();
    fs::write(directory.join("src/main.rs"), "").unwrap();
    let add_remote = format!("remote add origin {url}");
    for arguments in ["init", "add .", "commit -m first", &add_remote, "update-ref refs/remotes/origin/main HEAD"] {
        run_git(directory, arguments);
    }
}

fn detect_source(directory: &Path) -> Option<GitSource> {
    checkout::detect_source(directory, &mut Vec::new())
}

fn get_expected_source(directory: &Path) -> Option<GitSource> {
    Some(GitSource { url: URL.to_owned(), commit: run_git(directory, "rev-parse HEAD") })
}

#[test]
fn a_clone_is_recorded_only_while_it_is_clean_and_pushed() {
    let directory = TempDir::new().unwrap();
    let root = directory.path();
    create_clone(root, URL);
    fs::write(root.join("render.png"), "").unwrap();
    assert_eq!(detect_source(root), get_expected_source(root));

    fs::write(root.join("src/new.rs"), "").unwrap();
    assert_eq!(detect_source(root), None);
    run_git(root, "add src");
    run_git(root, "commit -m second");
    let mut dependencies = Vec::new();
    assert_eq!(checkout::detect_source(root, &mut dependencies), None);
    assert!(dependencies.contains(&root.join(".git/refs")), "{dependencies:?}");
    run_git(root, "update-ref refs/remotes/origin/main HEAD");
    assert_eq!(detect_source(root), get_expected_source(root));

    fs::write(root.join("src/main.rs"), "modified").unwrap();
    assert_eq!(detect_source(root), None);
}

#[test]
fn a_local_or_authenticated_remote_is_not_recorded() {
    for url in ["/home/user/shadebox", "file:///shadebox", "git@example.com:a.git", "https://user:token@example.com/a"]
    {
        let directory = TempDir::new().unwrap();
        create_clone(directory.path(), url);
        assert_eq!(detect_source(directory.path()), None, "{url}");
    }
}

#[test]
fn an_enclosing_repository_is_not_recorded() {
    let directory = TempDir::new().unwrap();
    create_clone(directory.path(), URL);
    assert_eq!(detect_source(&directory.path().join("src")), None);
}

#[test]
fn a_cargo_checkout_has_the_url_that_cargo_fetched() {
    let directory = TempDir::new().unwrap();
    let database = directory.path().join("git/db/shadebox-01");
    let checkout = directory.path().join("git/checkouts/shadebox-01/abcdef0");
    create_clone(&checkout, "file:///git/db/shadebox-01");
    fs::create_dir_all(&database).unwrap();
    for (fetch_description, expected) in [
        (URL.to_owned(), get_expected_source(&checkout)),
        (format!("branch 'main' of {URL}"), get_expected_source(&checkout)),
        ("file:///home/user/shadebox".to_owned(), None),
    ] {
        fs::write(database.join("FETCH_HEAD"), format!("abcdef0\t\t{fetch_description}\n")).unwrap();
        assert_eq!(detect_source(&checkout), expected);
    }
}
