//! Tests the `profile` command through the binary.

use serde_json::Value as Json;

use super::*;

#[test]
fn profile_lists_passes_and_memory() {
    let workspace = Workspace::new();
    workspace
        .write_file("shaders/composite.fsh", format!("{COMPOSITE_SOURCE}/*\nconst int colortex0Format = RGBA16F;\n*/"));
    let run_profile = |format| {
        common::run_shadebox(
            &workspace.resolve_path(""),
            &["profile", ".", "--size", "8x4", "--frames", "1", "--format", format],
        )
    };
    let report: Json = serde_json::from_str(&run_profile("json").stdout).unwrap();
    let find_entry =
        |key: &str, name: &str| report[key].as_array().unwrap().iter().find(|entry| entry["name"] == name).unwrap();
    let pass_times = ["composite", "final"].map(|name| find_entry("passes", name)["ms"].as_f64().unwrap());
    assert!(pass_times.iter().sum::<f64>() <= report["frame_ms"].as_f64().unwrap() && report["host_ms"].is_f64());
    assert_eq!(find_entry("buffers", "colortex0")["bytes"], 2 * 8 * 4 * 8);
    assert!(run_profile("human").stdout.lines().any(|line| line.starts_with("colortex0") && line.contains("RGBA16F")));
}
