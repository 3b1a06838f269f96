//! Tests that a long loop produces either the correct image or an error at its source line, on any driver.

mod common;

use common::{create_temp_directory, render_image, run_shadebox};

const RENDER_ARGUMENTS: [&str; 7] = [".", "--size", "64x36", "--distance", "1", "--frames", "1"];
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn create_shader(statements: &str) -> String {
    format!("#version 330 compatibility\nuniform float viewWidth, rainStrength;\nvoid main() {{\n{statements}\n}}")
}

#[track_caller]
fn assert_error_at(error: &str, location: &str) {
    assert!(error.contains("exit Some(1)") && error.contains("error[long-loop]"), "{error}");
    assert!(error.contains(location), "{error}");
}

#[test]
fn long_finite_loop_is_never_truncated_silently() {
    for (bound, exit_statement) in [("int(viewWidth) * 5", ""), ("320", ""), ("320", "return;")] {
        let statements = format!(
            "int count = 0;
            for (int i = 0; i < {bound}; i++) for (int j = 0; j < {bound}; j++) count += int(viewWidth);
            gl_FragData[0] = count == 102400 * 64 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); {exit_statement}"
        );
        let pack = create_temp_directory(&[("shaders/final.fsh", create_shader(&statements))]);
        match render_image(pack.path(), &RENDER_ARGUMENTS) {
            Ok(image) => assert_eq!(image.pixel(0, 0), GREEN, "{bound}"),
            Err(error) => assert_error_at(&error, "final.fsh:5"),
        }
    }
}

#[test]
fn small_nested_loops_complete_beyond_the_iteration_limit_of_llvmpipe_22() {
    let statements = "int count = 0, bound = int(viewWidth) * 5;
        for (int i = 0; i < bound; i++) for (int j = 0; j < bound + 1; j++) { if (j == 9) continue; count++; }
        gl_FragData[0] = vec4(0, count == 102400, 0, 1);";
    let pack = create_temp_directory(&[("shaders/final.fsh", create_shader(statements))]);
    assert_eq!(render_image(pack.path(), &RENDER_ARGUMENTS).unwrap().pixel(0, 0), GREEN);
}

#[test]
fn infinite_loop_is_reported_at_its_line_in_each_stage_type() {
    let infinite_loop =
        "float t = 0.0;\nfor (int i = 0; i < int(viewWidth); i++) t -= 0.001;\nwhile (t < 1.0) t += rainStrength;";
    let compute = create_shader(&format!("{infinite_loop}\nimageStore(colorimg0, ivec2(0), vec4(t));"))
        .replace("330 compatibility", "430")
        .replace(
            "rainStrength;\nvoid",
            "rainStrength; layout(local_size_x = 8) in; layout(rgba8) uniform image2D colorimg0;\nvoid",
        );
    for (file_name, source) in [
        ("final.fsh", create_shader(&format!("{infinite_loop}\ngl_FragData[0] = vec4(t);"))),
        ("composite.fsh", create_shader(&format!("{infinite_loop}\nif (t < 1.0) discard;\ngl_FragData[0] = vec4(t);"))),
        ("final.vsh", create_shader(&format!("{infinite_loop}\ngl_Position = ftransform() * t;"))),
        ("composite.csh", compute),
    ] {
        let default_final = ("shaders/final.fsh", create_shader("gl_FragData[0] = vec4(1);"));
        let pack = create_temp_directory(&[default_final, (&format!("shaders/{file_name}"), source)]);
        assert_error_at(&render_image(pack.path(), &RENDER_ARGUMENTS).unwrap_err(), &format!("{file_name}:6"));
    }
}

#[test]
fn terminating_guarded_loop_renders_and_preserves_the_storage_bindings_of_the_pack() {
    let fragment = "#version 430 compatibility
        layout(std430, binding = 0) buffer First { int first; };
        layout(std430, binding = 1) buffer Second { int second; };
        uniform float viewWidth;
        void main() {
            int count = 0;
            do { count++; if (count < 3) continue; } while (count < int(viewWidth) * 100);
            gl_FragData[0] = vec4(0, count == 6400 && first == 0x61616161 && second == 0, 0, 1);
        }";
    let properties = "iris.features.required = SSBO\nbufferObject.0 = 4 data\nbufferObject.1 = 4";
    let pack = create_temp_directory(&[
        ("shaders/final.fsh", fragment),
        ("shaders/shaders.properties", properties),
        ("shaders/data", "aaaa"),
    ]);
    assert_eq!(render_image(pack.path(), &RENDER_ARGUMENTS).unwrap().pixel(0, 0), GREEN);
}

#[test]
fn translator_omits_guards_for_short_loops_and_emits_no_storage_binding() {
    let short_loop = create_shader("for (int i = 0; i < 64; i++) gl_FragData[0] += sin(viewWidth * i);");
    let compute = "#version 430\nlayout(local_size_x = 1) in;\nshared int tile[1 << 20];\nuniform int frameCounter;
        void main() { while (tile[0] < frameCounter) tile[0]++; }";
    let pack = create_temp_directory(&[("shaders/final.fsh", short_loop.as_str()), ("shaders/composite.csh", compute)]);
    assert_eq!(run_shadebox(pack.path(), &["expand", ".", "-o", "glsl"]).exit_code, Some(0));
    let read_output = |name: &str| std::fs::read_to_string(pack.path().join("glsl").join(name)).unwrap();
    assert!(!read_output("final.fsh").contains("sb_LoopStatus"));
    assert!(
        read_output("composite.csh").contains("sb_LoopStatus") && !read_output("composite.csh").contains("binding")
    );
}
