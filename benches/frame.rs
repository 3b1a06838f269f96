//! Measures the frame time with and without culling, and the fraction spent in shadebox itself:
//! `scripts/bench frame [PACK...]`.

mod common;

use common::{Result, create_shadebox_command, measure_medians, run_command, run_json_command};

const SCENE_ARGUMENTS: [&str; 8] = ["--scene", "valley", "--size", "640x360", "--distance", "12", "--frames", "5"];
const NO_CULLING: &[&str] = &["--no-culling"];

fn main() -> Result<()> {
    common::print_table_header(&[
        "Pack",
        "`--no-culling`",
        "Frame time",
        "Identical pixels",
        "Geometry and shadows",
        "Maximum speedup",
        "Time in shadebox",
    ]);
    for pack_path in common::get_arguments() {
        let temp_directory = tempfile::tempdir()?;
        let create_command = |subcommand: &str, extra_arguments: &[&str]| {
            let arguments = [&[subcommand, &pack_path], &SCENE_ARGUMENTS[..], extra_arguments].concat();
            common::with_shader_cache(create_shadebox_command(&arguments), temp_directory.path())
        };
        let render_png = |extra_arguments: &[&str]| -> Result<_> {
            let image_path = temp_directory.path().join("out.png");
            run_command(create_command("render", extra_arguments).arg("-o").arg(&image_path), false)?;
            Ok(std::fs::read(image_path)?)
        };
        let is_identical = render_png(NO_CULLING)? == render_png(&[])?;
        let [unculled_ms, unculled_geometry_ms, frame_ms, geometry_ms, host_ms] = measure_medians(|| {
            let [unculled_ms, unculled_geometry_ms, _] =
                parse_timings(&run_json_command(&mut create_command("profile", NO_CULLING), false)?);
            let [frame_ms, geometry_ms, host_ms] =
                parse_timings(&run_json_command(&mut create_command("profile", &[]), false)?);
            Ok([unculled_ms, unculled_geometry_ms, frame_ms, geometry_ms, host_ms])
        })?;
        println!(
            "| {} | {unculled_ms:.0} ms | {frame_ms:.0} ms ({:.2}× faster) | {} \
             | {geometry_ms:.0} ms, from {unculled_geometry_ms:.0} | {:.1}× | {:.2} % |",
            common::get_pack_name(&pack_path),
            unculled_ms / frame_ms,
            if is_identical { "yes" } else { "no" },
            unculled_ms / (unculled_ms - unculled_geometry_ms),
            100.0 * host_ms / frame_ms,
        );
    }
    Ok(())
}

/// Returns the milliseconds that `profile` reports for the frame, for its geometry and shadow passes, and for shadebox.
fn parse_timings(profile: &serde_json::Value) -> [f64; 3] {
    let to_ms = |value: &serde_json::Value| value.as_f64().unwrap_or(f64::NAN);
    let is_geometry_pass = |pass: &&serde_json::Value| {
        let name = pass["name"].as_str().unwrap_or_default();
        name.starts_with("gbuffers_") || name == "shadow" || name.starts_with("shadow_")
    };
    let passes = profile["passes"].as_array().map(Vec::as_slice).unwrap_or_default();
    let geometry_ms = passes.iter().filter(is_geometry_pass).map(|pass| to_ms(&pass["ms"])).sum();
    [to_ms(&profile["frame_ms"]), geometry_ms, to_ms(&profile["host_ms"])]
}
