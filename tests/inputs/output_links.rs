//! Output paths that are symbolic links.

use std::fs;
use std::os::unix::fs::symlink;

use tempfile::TempDir;

use crate::common::create_temp_directory;
use crate::{GREEN_SHADER, assert_contains, read_png, run_expecting};

const GREEN: [u8; 4] = [0, 255, 0, 255];

/// Creates `pack` with the shots `a` and `b`, the file `outside/file`, and `links`, each a location and a target.
fn create_workspace(links: &[(&str, &str)]) -> TempDir {
    let directory = create_temp_directory(&[
        ("pack/shaders/world0/final.fsh", GREEN_SHADER),
        ("pack/scene.toml", ""),
        ("pack/shadebox.toml", "[defaults]\nsize = '2x2'\n[[shot]]\nname = 'a'\n[[shot]]\nname = 'b'"),
        ("outside/file", "original"),
    ]);
    for (location, target) in links {
        let location = directory.path().join(location);
        fs::create_dir_all(location.parent().unwrap()).unwrap();
        symlink(target, location).unwrap();
    }
    directory
}

#[track_caller]
fn assert_outside_unchanged(directory: &TempDir) {
    assert_eq!(fs::read(directory.path().join("outside/file")).unwrap(), b"original");
    assert_eq!(directory.path().join("outside").read_dir().unwrap().count(), 1);
}

#[test]
fn user_specified_output_is_written_through_links() {
    for (links, target) in [
        (&[("out.png", "outside/file")][..], "outside/file"),
        (&[("out.apng", "outside/new/image.png")], "outside/new/image.png"),
        (&[("out.png", "alias/link"), ("alias", "outside/a"), ("outside/a/link", "../new.png")], "outside/new.png"),
    ] {
        let directory = create_workspace(links);
        run_expecting(0, &directory, &format!("render pack --size 2x2 --frames 1 -o {}", links[0].0));
        assert_eq!(read_png(directory.path().join(target)).pixel(0, 0), GREEN);
        assert!(links.iter().all(|(location, _)| directory.path().join(location).is_symlink()));
    }
}

#[test]
fn link_cycle_is_an_error() {
    let directory = create_workspace(&[("out.png", "other.png"), ("other.png", "out.png")]);
    assert_contains(
        &run_expecting(2, &directory, "render pack --size 2x2 -o out.png").stderr,
        "cannot write `out.png`",
    );
}

#[test]
fn reference_image_is_written_through_a_link_only_inside_the_pack() {
    let directory = create_workspace(&[
        ("pack/shots/a.png", "../art/a.png"),
        ("pack/shots/b.png", "../link"),
        ("pack/link", "../outside/file"),
    ]);
    run_expecting(0, &directory, "test pack --update");
    assert_outside_unchanged(&directory);
    assert_eq!(read_png(directory.path().join("pack/art/a.png")).pixel(0, 0), GREEN);
    run_expecting(0, &directory, "test pack");
}

#[test]
fn report_is_not_written_through_links_that_escape_its_directory() {
    let directory = create_workspace(&[
        ("pack/shadebox-report/a.new.png", "../../outside/missing"),
        ("pack/shadebox-report/a.diff.png", "../../outside/file"),
        ("pack/shadebox-report/report.html", "../../outside/file"),
    ]);
    run_expecting(1, directory.path().join("pack"), "test .");
    assert_outside_unchanged(&directory);
    assert_eq!(read_png(directory.path().join("pack/shadebox-report/a.new.png")).pixel(0, 0), GREEN);
}

#[test]
fn subdirectory_link_that_escapes_the_output_directory_is_an_error() {
    for (link, arguments) in [("out/world0", "expand pack -o out"), ("out/shaders", "new out")] {
        let directory = create_workspace(&[(link, "../outside")]);
        assert_contains(&run_expecting(2, &directory, arguments).stderr, "symbolic link");
        assert_outside_unchanged(&directory);
    }
}
