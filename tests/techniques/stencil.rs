//! Table-driven tests of the `stencil.*` keys. Each case is one row of pixels, and each column has one initial stencil
//! value.

use glam::uvec2;

use crate::harness::{COLOR, PROPERTIES_PATH, TestPack};

const INITIAL_STENCIL: [u8; 5] = [0, 4, 5, 6, 255];

/// How the quad of a test case is drawn.
#[derive(Clone, Copy, PartialEq)]
enum QuadKind {
    FrontFacing,
    BackFacing,
    /// Fails the depth test.
    Occluded,
}

/// The result of a test case in each column.
#[derive(Debug, PartialEq)]
struct CaseResult {
    /// 1 where the quad was drawn, and 0 elsewhere.
    coverage: [u8; 5],
    stencil: [u8; 5],
}

/// Renders `cases`. The string of a case holds lines of `shaders.properties` without their `stencil.<program>` prefix.
fn render_cases(cases: &[(String, QuadKind)]) -> Vec<CaseResult> {
    let mut pack = TestPack::from_bundled("points").with_file(PROPERTIES_PATH, "");
    let mut scene = String::new();
    let mut add_quad = |program: &str, reference: u8, [left, right, top, bottom]: [f32; 4], z: f32, red: f32| {
        let corners = [[left, bottom], [right, bottom], [left, top], [right, top]];
        scene += &format!(
            "[[object]]\nprogram = 'gbuffers_{program}'\nstencil_ref = {reference}\norder = {}\n\
             primitive = 'triangle_strip'\nattributes = [3, 3]\nvertices = {:?}\n",
            scene.len(),
            corners.map(|[x, y]| [x, y, z, red, 1.0, 0.0]),
        );
    };
    let mut programs = vec![
        ("store".to_owned(), "= ALWAYS object KEEP KEEP REPLACE", "none"),
        ("read".to_owned(), "= EQUAL object", "R"),
    ];
    for (column, value) in INITIAL_STENCIL.into_iter().enumerate() {
        let left = column as f32 * 0.4 - 1.0;
        add_quad("store", value, [left, left + 0.4, 1.0, -1.0], 0.0, 0.0);
    }
    for (row, (keys, quad_kind)) in cases.iter().enumerate() {
        let [top, bottom] = [row, row + 1].map(|row| 1.0 - 2.0 * row as f32 / cases.len() as f32);
        let left = if *quad_kind == QuadKind::BackFacing { 1.0 } else { -1.0 };
        let z = if *quad_kind == QuadKind::Occluded { 0.5 } else { -0.5 };
        add_quad(&format!("case{row}"), 0, [left, -left, top, bottom], z, 0.0);
        programs.push((format!("case{row}"), keys, "G"));
    }
    for value in 0..=255 {
        add_quad("read", value, [-1.0, 1.0, 1.0, -1.0], -0.9, f32::from(value) / 255.0);
    }
    for (name, keys, color_mask) in programs {
        for extension in ["vsh", "fsh"] {
            let source = format!("#include \"gbuffers_fill.{extension}\"");
            pack = pack.with_file(&format!("shaders/gbuffers_{name}.{extension}"), &source);
        }
        let keys: String = keys.lines().map(|key| format!("stencil.gbuffers_{name}{key}\n")).collect();
        pack = pack.with_appended_line(PROPERTIES_PATH, &format!("{keys}colorMask.gbuffers_{name} = {color_mask}"));
    }
    let frame = pack.with_file("scene.toml", &scene).capture_frame(uvec2(5, cases.len() as u32));
    let results = frame.get_final_buffers()[COLOR].as_chunks::<5>().0.iter().map(|row| CaseResult {
        coverage: row.map(|texel| u8::from(texel[1] == 1.0)),
        stencil: row.map(|texel| (texel[0] * 255.0).round() as u8),
    });
    results.collect()
}

/// Checks each row of `table`: the keys, the kind of quad, the expected coverage and the expected stencil values.
fn check_cases(table: impl IntoIterator<Item = (String, QuadKind, [u8; 5], [u8; 5])>) {
    let (cases, expected_results): (Vec<_>, Vec<_>) = table
        .into_iter()
        .map(|(keys, quad_kind, coverage, stencil)| ((keys, quad_kind), CaseResult { coverage, stencil }))
        .unzip();
    for ((actual, expected), (keys, _)) in render_cases(&cases).iter().zip(&expected_results).zip(&cases) {
        assert_eq!(actual, expected, "stencil {keys}");
    }
}

#[test]
fn each_comparison_function_has_the_reference_as_its_left_operand() {
    let table = [
        ("NEVER", [0, 0, 0, 0, 0]),
        ("LESS", [0, 0, 0, 1, 1]),
        ("LEQUAL", [0, 0, 1, 1, 1]),
        ("EQUAL", [0, 0, 1, 0, 0]),
        ("NOTEQUAL", [1, 1, 0, 1, 1]),
        ("GEQUAL", [1, 1, 1, 0, 0]),
        ("GREATER", [1, 1, 0, 0, 0]),
        ("ALWAYS", [1, 1, 1, 1, 1]),
    ];
    check_cases(
        table.map(|(function, coverage)| (format!("= {function} 5"), QuadKind::FrontFacing, coverage, INITIAL_STENCIL)),
    );
}

#[test]
fn each_operation_applies_on_stencil_fail_depth_fail_and_pass() {
    let table = [
        ("KEEP", [0, 4, 5, 6, 255]),
        ("ZERO", [0, 0, 0, 0, 0]),
        ("REPLACE", [9, 9, 9, 9, 9]),
        ("INCR", [1, 5, 6, 7, 255]),
        ("INCR_WRAP", [1, 5, 6, 7, 0]),
        ("DECR", [0, 3, 4, 5, 254]),
        ("DECR_WRAP", [255, 3, 4, 5, 254]),
        ("INVERT", [255, 251, 250, 249, 0]),
    ];
    check_cases(table.into_iter().flat_map(|(operation, stencil)| {
        [
            (format!("= NEVER 9 {operation} KEEP KEEP"), QuadKind::FrontFacing, [0; 5], stencil),
            (format!("= ALWAYS 9 KEEP {operation} KEEP"), QuadKind::Occluded, [0; 5], stencil),
            (format!("= ALWAYS 9 KEEP KEEP {operation}"), QuadKind::FrontFacing, [1; 5], stencil),
        ]
    }));
}

#[test]
fn the_read_and_write_masks_select_bits() {
    let table = [
        // The low two bits of 12 and 4 are equal.
        ("= EQUAL 12 KEEP KEEP KEEP 3 255", [1, 1, 0, 0, 0], INITIAL_STENCIL),
        ("= ALWAYS 0xA9 KEEP KEEP REPLACE 255 0x0C", [1; 5], [8, 8, 9, 10, 251]),
    ];
    check_cases(table.map(|(keys, coverage, stencil)| (keys.to_owned(), QuadKind::FrontFacing, coverage, stencil)));
}

#[test]
fn back_faces_use_the_back_key_and_fall_back_to_the_front_key() {
    const FRONT_KEY: &str = "= LESS 5 KEEP KEEP ZERO";
    let both_keys = format!("{FRONT_KEY}\n.back = GREATER 5 KEEP KEEP INCR");
    check_cases([
        (both_keys.clone(), QuadKind::FrontFacing, [0, 0, 0, 1, 1], [0, 4, 5, 0, 0]),
        (both_keys, QuadKind::BackFacing, [1, 1, 0, 0, 0], [1, 5, 5, 6, 255]),
        (FRONT_KEY.to_owned(), QuadKind::BackFacing, [0, 0, 0, 1, 1], [0, 4, 5, 0, 0]),
    ]);
}
