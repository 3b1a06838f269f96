//! Tests the HTML report in Chromium.

use std::fs;
use std::process::Command;

use crate::common::run_command;
use crate::{FINAL_SHADER, assert_contains_all, assert_exit_code, create_pack, read_png};

const MARKUP: &str = "</pre><b>bold</b><script>document.body.remove()</script>";

/// Moves the slider, and writes the element counts of the page to its title.
const TEST_SCRIPT: &str = r#"<script>
    const slider = document.querySelector("input");
    slider.value = 25;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    const count = selector => document.querySelectorAll(selector).length;
    document.title = `${count("section")} sections, ${count("b")} bold, ${count("script")} scripts`;
</script>"#;

#[test]
fn slider_moves_the_image_split_and_pack_text_is_escaped() {
    let shader = format!("{FINAL_SHADER}//#define BROKEN\n#ifdef BROKEN\nbroken; // {MARKUP}\n#endif\n");
    let shots = "[[shot]]\nname = 'red'\n[[shot]]\nname = 'broken'\noptions.BROKEN = true\n";
    let directory = create_pack(shots, &[("shaders/final.fsh", &shader)]);
    assert_exit_code(0, &directory, "test pack red --update");
    assert_exit_code(1, &directory, "test pack --set RED=255");

    // The page is copied to an empty directory, to show that it is self-contained.
    let page_directory = tempfile::tempdir().unwrap();
    let page = fs::read_to_string(directory.path().join("shadebox-report/report.html")).unwrap();
    fs::write(page_directory.path().join("page.html"), page + TEST_SCRIPT).unwrap();
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir=profile --force-color-profile=srgb \
        --window-size=1200,900 --screenshot=page.png --dump-dom page.html";
    let is_root = run_command(Command::new("id").arg("-u")).stdout.trim() == "0";
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    if is_root {
        chromium.arg("--no-sandbox");
    }
    let dom = run_command(chromium.current_dir(&page_directory).args(flags.split(' '))).stdout;
    assert_contains_all(
        &dom,
        &["<title>2 sections, 0 bold, 2 scripts</title>", &MARKUP.replace('<', "&lt;").replace('>', "&gt;")],
    );

    let pixels = read_png(&page_directory, "page.png").pixels;
    let [reference_area, actual_area, heatmap_area] = [[0, 0, 255, 255], [255, 0, 0, 255], [255, 255, 0, 255]]
        .map(|color| pixels.iter().filter(|pixel| **pixel == color).count() as f64);
    let fractions = [reference_area / heatmap_area, actual_area / heatmap_area];
    assert!((fractions[0] - 0.25).abs() < 0.03 && (fractions[1] - 0.75).abs() < 0.03, "{fractions:?}");
}
