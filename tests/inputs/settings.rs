//! Manually edited entries in the game's `<pack>.txt`.

use tempfile::TempDir;

use crate::common::create_temp_directory;
use crate::{assert_contains, read_png, run_expecting};

const FINAL_SHADER: &str = "#version 120
//#define BLOOM
#define GAIN 0.2 // [0.2 0.4]
void main() {
    gl_FragColor = vec4(0.0, GAIN, 0.0, 1.0);
#ifdef BLOOM
    gl_FragColor.r = 1.0;
#endif
}";
const RENDER_ARGUMENTS: &str = "render pack --size 2x2 -o out.png";

/// Creates a pack whose settings file has `entries` from line 2 on, with a byte-order mark and CRLF line endings.
fn create_pack(entries: &str) -> TempDir {
    let settings = format!("\u{feff}#Monday\n{entries}\n").replace('\n', "\r\n");
    create_temp_directory(&[("pack/shaders/final.fsh", FINAL_SHADER), ("pack/scene.toml", ""), ("pack.txt", &settings)])
}

#[test]
fn entry_that_is_not_applied_as_written_gets_a_warning_at_its_line() {
    for (entries, [red, green], expected_message) in [
        ("BLOOM=True", [255, 51], "write `BLOOM=true`, because Iris ignores"),
        ("BLOOM = ON # comment", [255, 51], "is read as `true`"),
        ("BLOOM=maybe", [0, 51], "so its default `false` is used"),
        ("GAIN=0,75", [0, 191], "is read as `0.75`"),
        ("GAIN=\"0.4\"; // comment", [0, 102], "is read as `0.4`"),
        ("gain=0.4", [0, 51], "did you mean `GAIN`?"),
        ("GAIN=0.4\nGAIN=0.6", [0, 153], "set again on line 3"),
    ] {
        let directory = create_pack(entries);
        let stderr = run_expecting(0, &directory, RENDER_ARGUMENTS).stderr;
        assert_eq!(read_png(directory.path().join("out.png")).pixel(0, 0), [red, green, 0, 255], "{entries}");
        assert_contains(&stderr, "pack.txt:2");
        assert_contains(&stderr, expected_message);
    }
}

#[test]
fn value_that_cannot_be_interpreted_is_an_error_at_its_line() {
    for (entry, expected_message) in
        [("GAIN=", "one number"), ("GAIN=0.2 0.4", "one number"), ("GAIN=1,024", "write `1.024` or `1024`")]
    {
        let stderr = run_expecting(2, create_pack(entry), RENDER_ARGUMENTS).stderr;
        assert_contains(&stderr, "pack.txt:2");
        assert_contains(&stderr, expected_message);
    }
}

#[test]
fn valid_entries_get_no_warning() {
    let directory = create_pack("! comment \\\nBLOOM : true\n\nGAIN=\\\n  0.6 ");
    assert_eq!(run_expecting(0, &directory, RENDER_ARGUMENTS).stderr, "");
    assert_eq!(read_png(directory.path().join("out.png")).pixel(0, 0), [255, 153, 0, 255]);
}
