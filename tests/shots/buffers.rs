//! Tests shots of buffers that a PNG cannot store, and the detection of NaN that a normalized buffer masks.

use shadebox::base::image::Image;
use tempfile::TempDir;

use crate::{assert_contains_all, assert_exit_code, create_pack, run_json};

/// Creates a pack whose shot `a` captures a `colortex1` with `format`. The expression `output` fills the buffer, and
/// may use the option `LEVEL`.
fn create_buffer_pack(format: &str, output_type: &str, output: &str, shot_keys: &str) -> TempDir {
    let composite = format!(
        "#version 330 compatibility\n#define LEVEL 0 // [0 1 2]\n/*\nconst int colortex1Format = {format};\n*/
        /* DRAWBUFFERS:1 */\nlayout(location = 0) out {output_type} color;\nvoid main() {{ color = {output}; }}"
    );
    create_pack(
        &format!("[[shot]]\nname = 'a'\nbuffer = 'colortex1'\n{shot_keys}"),
        &[("shaders/composite.fsh", &composite)],
    )
}

#[test]
fn wide_buffers_are_stored_and_compared_at_full_range() {
    for (format, output_type, output) in [
        ("RGBA16F", "vec4", "vec4(2 + 498 * LEVEL)"),
        ("RGBA32F", "vec4", "vec4(0, 0, 0, LEVEL)"),
        ("RGBA8_SNORM", "vec4", "vec4(-0.5 - 0.25 * LEVEL)"),
        ("RGBA16", "vec4", "vec4(0.001 * LEVEL)"),
        ("R32UI", "uvec4", "uvec4(0xf0000000u + uint(LEVEL))"),
        ("RG32I", "ivec4", "ivec4(-0x70000000 - LEVEL)"),
    ] {
        let directory = create_buffer_pack(format, output_type, output, "tolerance = 0");
        assert_exit_code(0, &directory, "test pack --update");
        assert_contains_all(&assert_exit_code(0, &directory, "test pack --update").stdout, &["1 passed"]);
        assert_exit_code(0, &directory, "test pack");
        assert_contains_all(
            &assert_exit_code(1, &directory, "test pack --set LEVEL=1").stderr,
            &["picture-differs", "shots/a.exr"],
        );
        assert!(directory.path().join("shadebox-report/a.new.exr").exists(), "{format}");
    }
}

#[test]
fn differences_above_one_are_relative() {
    let directory = create_buffer_pack("RGBA32F", "vec4", "vec4(float[](1000, 1001, 4000)[LEVEL])", "");
    assert_exit_code(0, &directory, "test pack --update");
    assert_exit_code(0, &directory, "test pack --set LEVEL=1");
    assert_eq!(run_json(1, &directory, "test pack --set LEVEL=2 --format json")["shots"][0]["difference"], 0.75);
}

#[test]
fn png_reference_of_a_float_buffer_is_valid_until_a_value_is_out_of_range() {
    let directory = create_buffer_pack("RGBA16F", "vec4", "vec4(0.2, 1 + LEVEL, 0, 7)", "tolerance = 0");
    let png_path = directory.path().join("pack/shots/a.png");
    let stored = Image::from_fn(16, 8, |_, _| [51, 255, 0, 255]).to_opaque_png();
    shadebox::base::vfs::write_atomically(&png_path, &stored).unwrap();
    assert_exit_code(0, &directory, "test pack");
    assert_contains_all(
        &assert_exit_code(1, &directory, "test pack --set LEVEL=1").stderr,
        &["value 2", "cannot store", "--update"],
    );

    assert_exit_code(0, &directory, "test pack --update");
    assert!(!png_path.exists() && png_path.with_extension("exr").exists());
    std::fs::write(png_path.with_extension("exr"), "corrupt").unwrap();
    assert_contains_all(&assert_exit_code(1, &directory, "test pack").stderr, &["no-reference", "shots/a.exr"]);
}

const HEADER: &str = "#version 430 compatibility\nuniform float viewWidth;\nuniform sampler2D colortex0, colortex4;
    #define NAN vec4(sqrt(-viewWidth))\n#define READ(buffer) texelFetch(buffer, ivec2(gl_FragCoord.xy), 0)
    /*\nconst int colortex4Format = RGBA16F;\n*/\n";

fn create_fragment(draw_buffers: &str, statements: &str) -> String {
    format!("{HEADER}/* DRAWBUFFERS:{draw_buffers} */\nvoid main() {{ {statements} }}")
}

/// Runs `test --update` on a pack of `files` whose `final` reads `colortex0`, and returns the program that wrote NaN.
fn find_nan_source(files: &[(&str, String)]) -> Option<String> {
    let final_shader = create_fragment("0", "gl_FragData[0] = READ(colortex0);");
    let files = files.iter().map(|(path, text)| (*path, text.as_str()));
    let files: Vec<_> = files.chain([("shaders/final.fsh", final_shader.as_str())]).collect();
    let directory = create_pack("[[shot]]\nname = 'a'\nscene = 'valley'\ndistance = 1\nframes = 2", &files);
    let run = crate::run_shadebox(directory.path(), &["test", "pack", "--update", "--format", "json"]);
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let error = report["shots"][0]["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .find(|diagnostic| diagnostic["severity"] == "error")?;
    assert_eq!((run.exit_code, error["code"].as_str()), (Some(1), Some("nan")), "{error}");
    Some(error["programs"][0].as_str().unwrap().to_owned())
}

#[test]
fn nan_is_found_before_a_normalized_buffer_converts_it() {
    let to_float = ("shaders/composite.fsh", create_fragment("4", "gl_FragData[0] = NAN;"));
    let tone_map = ("shaders/composite1.fsh", create_fragment("0", "gl_FragData[0] = READ(colortex4);"));
    assert_eq!(find_nan_source(&[to_float, tone_map]).as_deref(), Some("composite"));

    let terrain = ("shaders/gbuffers_terrain_solid.fsh", create_fragment("0", "gl_FragData[0] = vec4(NAN.rgb, 1);"));
    assert_eq!(find_nan_source(&[terrain]).as_deref(), Some("gbuffers_terrain_solid"));

    let compute_shader = "layout(local_size_x = 1) in; layout(rgba8) uniform writeonly image2D colorimg0;
        void main() { imageStore(colorimg0, ivec2(1), NAN); }";
    assert_eq!(
        find_nan_source(&[("shaders/composite.csh", format!("{HEADER}{compute_shader}"))]).as_deref(),
        Some("composite")
    );
}

#[test]
fn overwritten_nan_and_clamped_infinity_are_not_errors() {
    let sky = ("shaders/gbuffers_skybasic.fsh", create_fragment("0", "gl_FragData[0] = vec4(NAN.rgb, 1);"));
    let create_composite = |statements| ("shaders/composite.fsh", create_fragment("0", statements));
    assert_eq!(find_nan_source(&[sky, create_composite("gl_FragData[0] = vec4(0.5);")]), None);

    let blend = "blend.composite = SRC_ALPHA ONE_MINUS_SRC_ALPHA ONE ZERO".to_owned();
    let infinite = create_composite("gl_FragData[0] = vec4(vec3(exp(viewWidth * 99.0)), 0);");
    assert_eq!(find_nan_source(&[infinite, ("shaders/shaders.properties", blend)]), None);
}

#[test]
fn nan_search_does_not_repeat_side_effects() {
    let declarations = "layout(std430, binding = 0) buffer Counter { int count; };\n\
        layout(r32i) uniform iimage2D counterImage;\nvoid main";
    let create_storage_shader = |statements| create_fragment("0", statements).replace("void main", declarations);
    let composite = create_storage_shader(
        "atomicAdd(count, 1); imageAtomicAdd(counterImage, ivec2(0), 1); gl_FragData[0] = vec4(0);",
    );
    let final_shader = create_storage_shader(
        "gl_FragData[0] = vec4(count, imageLoad(counterImage, ivec2(0)).x, READ(colortex0).x, 0) / 255.0;",
    );
    let properties = "iris.features.required = SSBO CUSTOM_IMAGES\nbufferObject.0 = 4
        image.counterImage = none RED_INTEGER R32I INT false false 1 1";
    let files = [
        ("shaders/composite.fsh", &*composite),
        ("shaders/final.fsh", &final_shader),
        ("shaders/shaders.properties", properties),
    ];
    let directory = create_pack("[[shot]]\nname = 'a'\nframes = 1", &files);
    assert_exit_code(0, &directory, "test pack --update");
    assert_eq!(crate::read_png(&directory, "pack/shots/a.png").pixel(0, 0), [128, 128, 0, 255]);
}

#[test]
fn a_shot_name_may_have_decomposed_accents() {
    let directory = create_pack("[[shot]]\nname = 'cre\u{301}puscule'", &[]);
    assert_exit_code(0, &directory, "test pack --update");
    assert_contains_all(&assert_exit_code(0, &directory, "test pack cr\u{e9}puscule").stdout, &["1 passed"]);
}
